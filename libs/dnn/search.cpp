#include "search.hpp"

#include <chrono>
#include <limits>

#include "vendor.hpp"

namespace kernport::dnn {
namespace {

// Repeated, this is a small normal number in both types. Zeros would run faster than real data.
constexpr std::uint8_t ordinary_byte = 0x35;

struct Trial {
  // The seconds that one run takes, of this many in a row.
  Result<double> time(int runs) const {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < runs; ++run)
      KERNPORT_TRY(enqueue(queue, work, algorithm, workspace.get()));
    KERNPORT_TRY(queue.finish());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
  }

  const Queue& queue;
  const Work& work;
  std::uint32_t algorithm;
  Buffer workspace = {};
};

Result<double> measure(const Device& device, const Queue& queue, const Work& work,
                       const kernport_dnn_algorithm& algorithm, double to_beat) {
  constexpr double batch_seconds = 2e-3;
  constexpr int batches = 3;
  Trial trial{queue, work, algorithm.id};
  if (algorithm.workspace_bytes != 0) {
    KERNPORT_LET(workspace, device.allocate(algorithm.workspace_bytes));
    trial.workspace = workspace;
  }
  KERNPORT_TRY(trial.time(1));  // loads or generates its code
  KERNPORT_LET(best, trial.time(1));
  if (best > 3 * to_beat + batch_seconds) return best;
  const int runs = static_cast<int>(std::clamp(batch_seconds / best, 1.0, 32.0));
  for (int batch = 0; batch < batches; ++batch) {
    KERNPORT_LET(seconds, trial.time(runs));
    best = std::min(best, seconds);
  }
  return best;
}

}  // namespace

Result<Choice> search(const Device& device, const Queue& queue, Work work,
                      const std::vector<kernport_dnn_algorithm>& algorithms) {
  std::vector<Buffer> stand_ins;
  for (Place& place : work.places) {
    if (place.buffer == nullptr) continue;
    KERNPORT_LET(buffer, device.allocate(place.bytes));
    KERNPORT_TRY(queue.fill(buffer, ordinary_byte));
    place = {buffer.get(), 0, place.bytes};
    stand_ins.push_back(buffer);
  }

  Choice choice{};
  double best = std::numeric_limits<double>::infinity();
  Error failure;
  for (const kernport_dnn_algorithm& algorithm : algorithms) {
    const Result<double> seconds = measure(device, queue, work, algorithm, best);
    if (!seconds) {
      failure = seconds.error();
      continue;
    }
    ++choice.timed;
    if (*seconds < best) choice.algorithm = algorithm;
    best = std::min(best, *seconds);
  }
  if (choice.timed == 0) return Failure(failure);
  return choice;
}

}  // namespace kernport::dnn
