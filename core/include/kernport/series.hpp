// Numbered files that are written while a simulation goes on, in C++. series.h gives the rules.
#pragma once

#include <kernport/series.h>

#include <kernport/files.hpp>

namespace kernport {

class Series
    : public Handle<Series, kernport_series, kernport_series_retain, kernport_series_release> {
 public:
  [[nodiscard]] static Result<Series> create(const Simulation& simulation,
                                             const std::vector<Output>& outputs,
                                             std::uint64_t last_step = 0) {
    kernport_series* made = nullptr;
    KERNPORT_TRY(detail::with_outputs(
        [&](auto... arguments) { return kernport_series_create(arguments..., last_step, &made); },
        simulation, outputs));
    return adopt(made);
  }

  // Each index keeps the frames that an earlier run listed, up to that step.
  [[nodiscard]] Result<> resume(std::uint64_t step) const {
    return check(kernport_series_resume(get(), step));
  }
  // Takes a frame of the fields as they are. By default its time is its step.
  [[nodiscard]] Result<> add(std::uint64_t step, double time) const {
    return check(kernport_series_add(get(), step, time));
  }
  [[nodiscard]] Result<> add(std::uint64_t step) const {
    return add(step, static_cast<double>(step));
  }
  // Only this tells whether the last frame was written.
  [[nodiscard]] Result<> wait() const { return check(kernport_series_wait(get())); }
};

}  // namespace kernport
