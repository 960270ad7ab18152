// Times work by the host's clock, which every device can be held to.
#pragma once

#include <chrono>
#include <kernport/runtime.hpp>

namespace kernport::grid {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - begun_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point begun_ = Clock::now();
};

// How long the queue takes over what `enqueue()` gives it.
template <class Enqueue>
[[nodiscard]] Result<double> seconds_of(const Queue& queue, const Enqueue& enqueue) {
  KERNPORT_TRY(queue.finish());
  const Stopwatch watch;
  KERNPORT_TRY(enqueue());
  KERNPORT_TRY(queue.finish());
  return watch.seconds();
}

}  // namespace kernport::grid
