// Schedules, as users give them and as the tuner stores its winners.
#include "codegen/schedule/schedule.hpp"

#include "fuzz/target.hpp"

namespace kernport::fuzz {
namespace {

// With the defaults for what is not named.
codegen::Schedule schedule_of(const codegen::ScheduleParts& parts) {
  require(
      std::ssize(parts.tile) <= codegen::max_rank && std::ssize(parts.group) <= codegen::max_rank,
      "a list has at most a size for each axis");
  codegen::Schedule schedule{.lanes = parts.lanes.value_or(1),
                             .resident = parts.resident.value_or(0),
                             .prefetch = parts.prefetch.value_or(0),
                             .stream = parts.stream.value_or(false),
                             .split = parts.split.value_or(false)};
  std::ranges::copy(parts.tile, schedule.tile.begin());
  std::ranges::copy(parts.group, schedule.group.begin());
  schedule.tile.back() = 1;  // the last axis has lanes instead
  require(schedule.lanes > 0 && schedule.lanes <= codegen::max_lanes &&
              std::ranges::min(schedule.tile) > 0 && std::ranges::min(schedule.group) > 0,
          "sizes are in range");
  return schedule;
}

void fuzz_schedule(std::string_view input) {
  const Result<codegen::ScheduleRequest> request = codegen::parse_schedule(input);
  if (!request) return require_refusal(request.error());

  const codegen::Schedule plain = schedule_of(request->plain);
  const auto& [steps, parts, march] = request->fusion;
  const codegen::Fusion fusion{steps.value_or(1), schedule_of(parts), march.value_or(0)};

  const std::string printed =
      to_string(plain, codegen::max_rank) + "," + to_string(fusion, codegen::max_rank);
  const Result<codegen::ScheduleRequest> again = codegen::parse_schedule(printed);
  require(again && schedule_of(again->plain) == plain && again->fusion.steps == fusion.steps &&
              again->fusion.march == march,
          "a schedule reads back", printed);
}

}  // namespace
}  // namespace kernport::fuzz

KERNPORT_FUZZ(kernport::fuzz::fuzz_schedule)
