// Whether a run's steps are fused, and under which schedule.
#pragma once

#include <limits>

#include "codegen/fuse/choose.hpp"
#include "grid/fused/sweeper.hpp"

namespace kernport::grid {

struct RunLength {
  static constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t steps = endless;
  std::uint64_t with_earlier = endless;  // the steps of the simulation's other runs count too
};

struct Decision {
  std::string reason;
  RunLength expires = {};  // a run that reaches either length may be decided otherwise
  std::shared_ptr<Sweeper> sweeper = {};  // none: the steps stay plain
  bool is_a_guess = false;                // nobody asked for it, and no clock has confirmed it

  bool holds_for(RunLength run) const {
    return run.steps < expires.steps && run.with_earlier < expires.with_earlier;
  }
};

// Compiles the sweep, and allocates nothing. A request that names its steps is followed, or is an
// error.
[[nodiscard]] Result<Decision> decide(const codegen::FusedTask& task, const Site& site,
                                      const Fields& fields, RunLength run);

// Work items on a CPU have no registers of their own to keep time levels in.
inline bool fusing_can_pay(const codegen::FusedTask& task) {
  return task.machine.is_gpu || !task.has_groups();
}

// The first of the candidates. Registers are only estimated, so one that spills or does not fit
// gives way to a leaner one.
[[nodiscard]] Result<std::shared_ptr<Sweeper>> compile_best(
    const codegen::FusedTask& task, std::span<const codegen::Candidate> candidates,
    const Site& site);

// Into a run of so many steps, which may have to end on a plain one.
bool sweep_fits(const codegen::TimeLoop& loop, int depth, std::uint64_t steps);

// The fields of which a sweep needs a second array.
std::vector<int> doubled_fields(const codegen::TimeLoop& loop, const codegen::Chain& chain);

}  // namespace kernport::grid
