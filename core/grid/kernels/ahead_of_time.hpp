// Source that is generated with no shape at hand, and the binaries made from it.
//
// Such a binary is the vendor's own, with nothing around it. It holds each kernel under a few
// plans, from the fastest to one that suits anything, and a function that reports those plans.
#pragma once

#include "codegen/ir/function.hpp"
#include "codegen/schedule/plan.hpp"
#include "grid/site/target.hpp"

namespace kernport::grid {

// Each kernel as it would be for a large grid of our own arrays: for people to read. If the
// request names steps, their fused sweep follows.
[[nodiscard]] Result<std::string> emit(const codegen::Program& program, const Target& target);

// All the code that any simulation of the program can need.
[[nodiscard]] Result<std::string> emit_for_any_shape(const codegen::Program& program,
                                                     Target target);

// One program's part of a module that was compiled from that.
class Prebuilt {
 public:
  // Refuses a module of another program or release. Waits for the queue.
  [[nodiscard]] static Result<Prebuilt> open(const codegen::Program& program, const Module& module,
                                             const Device& device, const Queue& queue);

  [[nodiscard]] Result<codegen::Plan> plan_for(int kernel, const codegen::Task& task,
                                               const codegen::Machine& machine) const;
  [[nodiscard]] Result<Kernel> kernel_for(int kernel, const codegen::Plan& plan,
                                          const codegen::Function& function) const;

 private:
  Module module_;
  std::string stamp_;
  std::vector<std::vector<codegen::Plan>> plans_;  // by kernel
};

}  // namespace kernport::grid
