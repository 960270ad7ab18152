// Plans for code that is compiled before the shape and the arrays are known.
#pragma once

#include "codegen/schedule/plan.hpp"

namespace kernport::codegen {

// The same schedule through the caches, for any extents that exceed the kernel's reach.
Plan for_ragged_shapes(Plan plan);

// A plan that suits all shapes and arrays, given the steps of the kernel's `over`.
Plan for_anything(const Plan& plan);

// Whether all that the plan relies on is true of the task.
bool suits(const Plan& plan, const Task& task, const Machine& machine);

// Each of the plan's numbers in turn, to save or restore it.
void for_each_number(Plan& plan, const auto& visit) {
  Schedule& schedule = plan.schedule;
  for (int axis = 0; axis < max_rank; ++axis)
    visit(schedule.tile[axis], schedule.group[axis], plan.steps[axis], plan.far[axis]);
  visit(schedule.lanes, schedule.resident, schedule.prefetch, schedule.stream, schedule.split,
        plan.index, plan.contiguous, plan.alike, plan.aliased, plan.zero_row, plan.partial_tiles,
        plan.steps_back, plan.partial_vectors, plan.remainder);
}

}  // namespace kernport::codegen
