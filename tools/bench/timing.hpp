// Medians of timed work, after a warm-up.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <kernport/runtime.hpp>
#include <optional>

namespace kernport::bench {

inline bool is_gpu(const Device& device) { return device.info().kind == KERNPORT_DEVICE_GPU; }

// Where things are measured, and for how long.
struct Rig {
  Device device = {};
  double sample_seconds = 0;
  std::optional<double> tuning_seconds = {};  // as in Options
};

// What a row measured.
struct Figure {
  double value = 0;                 // in the row's unit
  std::uint64_t steps_a_sweep = 0;  // these two only where fusing was allowed
  std::uint64_t steps_a_run = 0;
};

// How long `work()` takes. What it returns is destroyed after the clock has stopped.
template <class Work>
Result<double> seconds_of(Work work) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const auto outcome = work();
  const std::chrono::duration<double> taken = Clock::now() - start;
  if (!outcome) return Failure(outcome.error());
  return taken.count();
}

template <class Work>
Result<double> median_seconds_of(Work work) {
  std::array<double, 5> samples{};
  for (double& sample : samples) {
    KERNPORT_LET(seconds, seconds_of(work));
    sample = seconds;
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

// The time of one repetition, where `work(count)` does `count` of them and waits for the device.
// Each timed call has enough repetitions to hide that wait.
template <class Work>
Result<double> seconds_each(const Rig& rig, Work work) {
  const double goal = rig.sample_seconds;
  std::uint64_t count = 1;
  const auto repeat = [&] { return work(count); };
  KERNPORT_TRY(repeat());
  for (bool calibrated = false; !calibrated;) {
    KERNPORT_LET(seconds, seconds_of(repeat));
    calibrated = seconds >= goal / 8;
    const double growth = calibrated ? goal / seconds : 8;
    count = static_cast<std::uint64_t>(std::ceil(static_cast<double>(count) * growth));
  }
  KERNPORT_LET(median, median_seconds_of(repeat));
  return median / static_cast<double>(count);
}

}  // namespace kernport::bench
