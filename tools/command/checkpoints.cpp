#include "checkpoints.hpp"

#include "console.hpp"
#include "values.hpp"

namespace kernport::command {

Result<Checkpoints> Checkpoints::parse(const RunFlags& flags) {
  Checkpoints checkpoints;
  checkpoints.directory_ = flags.checkpoint;
  if (!flags.checkpoint_every) return checkpoints;
  KERNPORT_LET(interval, parse_interval(*flags.checkpoint_every, "--checkpoint-every"));
  if (!flags.checkpoint)
    return refuse("--checkpoint-every has nowhere to save: name a directory with --checkpoint");
  checkpoints.interval_ = interval;
  return checkpoints;
}

Result<> Checkpoints::open(const Simulation& simulation) {
  if (!are_on()) return {};
  KERNPORT_LET(opened, Checkpointer::open(simulation, *directory_));
  checkpointer_ = std::move(opened);
  return {};
}

Result<> Checkpoints::save(std::uint64_t step) {
  if (!are_on() || saved_ == step) return {};
  KERNPORT_TRY(checkpointer_.save());
  saved_ = step;
  return {};
}

Result<> Checkpoints::save_and_stop(std::uint64_t step) {
  KERNPORT_TRY(save(step));
  return fail(Status::cancelled, "interrupted after step {}, whose checkpoint is in '{}'", step,
              *directory_);
}

Result<Shape> shape_to_resume(const RunFlags& flags, const Program& program, std::uint64_t steps) {
  KERNPORT_LET(info, checkpoint_info(*flags.resume, program));
  if (steps < info.iteration)
    return refuse(
        "cannot resume from '{0}': the checkpoint is at step {1}, and --steps counts from the "
        "first run: give {1} or more",
        *flags.resume, info.iteration);
  // Restoring refuses one that differs, and names both.
  return flags.shape ? parse_shape(*flags.shape) : info.shape;
}

}  // namespace kernport::command
