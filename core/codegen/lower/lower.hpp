// Applies a plan to a kernel, or to a chain of steps.
#pragma once

#include "codegen/fuse/sweep.hpp"
#include "codegen/ir/function.hpp"
#include "codegen/schedule/plan.hpp"

namespace kernport::codegen {

// The sweep over the box and, for a kernel with reductions, the function that gathers them. Of the
// task's geometry only what the plan says is used.
std::vector<Function> lower(const Task& task, const Plan& plan);

Function lower(const FusedTask& task, const Sweep& sweep);

// A function that stores these words in its one buffer. It is how a binary of any backend can
// describe itself.
Function lower_table(Name name, std::span<const std::int64_t> words, const Dialect& dialect);

}  // namespace kernport::codegen
