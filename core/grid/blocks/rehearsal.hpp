// Walks through blocks without launching anything, so that whatever would be refused is refused
// before a field changes, and all kernels compile as one module.
#pragma once

#include "grid/kernels/known_totals.hpp"
#include "grid/split/member.hpp"

namespace kernport::grid {

// Swaps that take more steps than this to come round are followed only as they are met.
inline constexpr std::uint64_t longest_period = 64;
// So are those of a step whose loops come to more actions than this.
inline constexpr std::uint64_t longest_step = 8192;

class Rehearsal {
 public:
  // `member` is null unless the grid is split.
  Rehearsal(Fields& fields, Executor& executor, Member* member, const Scalars& scalars,
            KnownTotals known_totals)
      : fields_(fields),
        executor_(executor),
        member_(member),
        scalars_(scalars),
        known_totals_(std::move(known_totals)) {}
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  // Undoes its swaps.
  ~Rehearsal();

  [[nodiscard]] Result<> play(codegen::Actions block, std::uint64_t times = 1);

 private:
  [[nodiscard]] Result<> repeat(codegen::Actions body, std::uint64_t times, std::uint64_t most);
  [[nodiscard]] Result<> play_once(codegen::Actions actions);
  [[nodiscard]] Result<> call(int kernel);

  Fields& fields_;
  Executor& executor_;
  Member* member_;
  const Scalars& scalars_;
  KnownTotals known_totals_;
  std::vector<codegen::Swap> swaps_;
  std::uint64_t actions_ = 0;  // of this `play`
};

}  // namespace kernport::grid
