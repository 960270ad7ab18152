#include "grid/blocks/rehearsal.hpp"

#include <algorithm>

namespace kernport::grid {

Rehearsal::~Rehearsal() {
  for (; !swaps_.empty(); swaps_.pop_back())
    fields_.swap(swaps_.back().first, swaps_.back().second);
}

Result<> Rehearsal::play(codegen::Actions block, std::uint64_t times) {
  actions_ = 0;
  return repeat(block, times, longest_period);
}

// Once the fields are back in their arrays, only the rounds beyond whole periods matter.
Result<> Rehearsal::repeat(codegen::Actions body, std::uint64_t times, std::uint64_t most) {
  const std::vector start(fields_.arrays().begin(), fields_.arrays().end());
  for (std::uint64_t done = 1; done <= std::min(times, most); ++done) {
    KERNPORT_TRY(play_once(body));
    if (actions_ > longest_period * longest_step) break;
    if (std::ranges::equal(start, fields_.arrays())) times = done + times % done;
  }
  return {};
}

Result<> Rehearsal::play_once(codegen::Actions actions) {
  for (; !actions.empty(); ++actions_) {
    const codegen::Action& action = actions.front();
    const codegen::Actions body = codegen::take_first(actions);
    if (const auto* called = std::get_if<codegen::Call>(&action)) {
      KERNPORT_TRY(call(called->kernel));
    } else if (const auto* swap = std::get_if<codegen::Swap>(&action)) {
      fields_.swap(swap->first, swap->second);
      swaps_.push_back(*swap);
    } else if (const auto* loop = std::get_if<codegen::Loop>(&action)) {
      KERNPORT_TRY(repeat(body, scalars_.rounds_of(*loop).value_or(UINT64_MAX), longest_step));
    }
  }
  return {};
}

Result<> Rehearsal::call(int kernel) {
  KERNPORT_TRY(known_totals_.check_reads_of(kernel));
  known_totals_.note_run(kernel);
  KERNPORT_TRY(fields_.require_all(executor_.footprint(kernel)));
  return member_ != nullptr ? member_->prepare(kernel)
                            : executor_.prepare(kernel, fields_.arrays());
}

}  // namespace kernport::grid
