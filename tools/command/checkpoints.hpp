// What --checkpoint, --checkpoint-every and --resume ask for.
#pragma once

#include <kernport/checkpoint.hpp>
#include <optional>

#include "commands.hpp"

namespace kernport::command {

class Checkpoints {
 public:
  [[nodiscard]] static Result<Checkpoints> parse(const RunFlags& flags);

  // Does nothing without --checkpoint. It must follow any restoring.
  [[nodiscard]] Result<> open(const Simulation& simulation);

  bool are_on() const { return directory_.has_value(); }
  // 0 if there is only the last.
  std::uint64_t interval() const { return interval_; }
  // Unless this step has been saved.
  [[nodiscard]] Result<> save(std::uint64_t step);
  // The same for a run that a signal has stopped. It always fails, if only to say so.
  [[nodiscard]] Result<> save_and_stop(std::uint64_t step);

 private:
  std::optional<std::string> directory_;
  std::uint64_t interval_ = 0;
  Checkpointer checkpointer_;
  std::optional<std::uint64_t> saved_;
};

// The shape of the checkpoint that --resume names. Refuses flags that contradict it.
[[nodiscard]] Result<Shape> shape_to_resume(const RunFlags& flags, const Program& program,
                                            std::uint64_t steps);

}  // namespace kernport::command
