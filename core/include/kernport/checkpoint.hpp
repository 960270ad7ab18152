// Checkpoints in C++. checkpoint.h gives the rules.
#pragma once

#include <kernport/checkpoint.h>

#include <kernport/simulation.hpp>
#include <string>

namespace kernport {

struct CheckpointerOptions {
  bool replace = false;  // the first save may replace any checkpoint that the directory holds
};

class Checkpointer : public Handle<Checkpointer, kernport_checkpointer,
                                   kernport_checkpointer_retain, kernport_checkpointer_release> {
 public:
  [[nodiscard]] static Result<Checkpointer> open(const Simulation& simulation,
                                                 const std::string& directory,
                                                 const CheckpointerOptions& options = {}) {
    const kernport_checkpointer_options c_options{sizeof c_options, options.replace ? 1U : 0U};
    return detail::create<Checkpointer>(kernport_checkpointer_open, simulation.get(),
                                        directory.c_str(), &c_options);
  }

  [[nodiscard]] Result<> save() const { return check(kernport_checkpointer_save(get())); }
};

struct CheckpointInfo {
  Shape shape;
  std::uint64_t iteration = 0;
};

// With a program, it refuses a checkpoint of any other.
[[nodiscard]] inline Result<CheckpointInfo> checkpoint_info(const std::string& directory,
                                                            const Program& program = {}) {
  kernport_checkpoint_info info{};
  info.struct_size = sizeof info;
  KERNPORT_TRY(check(kernport_checkpoint_describe(program.get(), directory.c_str(), &info)));
  return CheckpointInfo{Shape(info.shape, info.shape + info.rank), info.iteration};
}

// Into a simulation that has the checkpoint's program and shape.
[[nodiscard]] inline Result<> restore(const Simulation& simulation, const std::string& directory) {
  return check(kernport_checkpoint_restore(simulation.get(), directory.c_str()));
}

// A new simulation that stands where the checkpoint's did.
[[nodiscard]] inline Result<Simulation> resume(const Program& program, const std::string& directory,
                                               const SimulationOptions& options = {}) {
  KERNPORT_LET(info, checkpoint_info(directory, program));
  KERNPORT_LET(simulation, Simulation::create(program, info.shape, options));
  KERNPORT_TRY(restore(simulation, directory));
  return simulation;
}

}  // namespace kernport
