#include "codegen/schedule/any_shape.hpp"

namespace kernport::codegen {

Plan for_ragged_shapes(Plan plan) {
  plan.schedule.stream = false;
  plan.schedule.split = false;
  plan.alike = false;
  plan.zero_row = false;
  plan.steps_back = false;
  plan.whole_rows = false;
  plan.partial_tiles = true;
  plan.partial_vectors = plan.schedule.lanes > 1;
  plan.remainder = any_remainder;
  return plan;
}

Plan for_anything(const Plan& plan) {
  return {.schedule = {.group = plan.schedule.group},
          .steps = plan.steps,
          .far = {true, true, true, true},
          .aliased = true};
}

bool suits(const Plan& plan, const Task& task, const Machine& machine) {
  const Schedule& schedule = plan.schedule;
  const Schedule possible = choose_schedule(task, machine, {.lanes = schedule.lanes});
  if (possible.lanes != schedule.lanes || (schedule.stream && !possible.stream)) return false;

  const Plan facts = make_plan(task, schedule);
  for (int axis = 0; axis < task.program.rank; ++axis) {
    if (facts.far[axis] && !plan.far[axis]) return false;
    if (facts.steps[axis] != plan.steps[axis] && task.geometry.box[axis].count() > 1) return false;
  }
  const auto implies = [](bool a, bool b) { return !a || b; };
  return implies(plan.index == Type::i32, facts.index == Type::i32) &&
         implies(plan.contiguous, facts.contiguous) && implies(plan.alike, facts.alike) &&
         implies(plan.zero_row, facts.zero_row) && implies(plan.steps_back, facts.steps_back) &&
         implies(plan.whole_rows, facts.whole_rows) && implies(facts.aliased, plan.aliased) &&
         implies(facts.partial_tiles, plan.partial_tiles) &&
         implies(facts.partial_vectors, plan.partial_vectors) &&
         implies(plan.remainder != any_remainder, plan.remainder == facts.remainder);
}

}  // namespace kernport::codegen
