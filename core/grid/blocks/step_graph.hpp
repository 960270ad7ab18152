// Replays short steps as a graph, since launching them one by one would take longer than they do.
#pragma once

#include <functional>

#include "grid/blocks/records.hpp"
#include "grid/blocks/rehearsal.hpp"

namespace kernport::grid {

class StepGraph {
 public:
  // Enqueues these actions as one step, and counts it.
  using Step = std::function<Result<>(codegen::Actions)>;

  StepGraph(const codegen::Program& program, const Site& site, const Executor& executor,
            Records& records)
      : program_(program), site_(site), executor_(executor), records_(records) {}

  // Enqueues the steps, as many of them by replay as pays. Their kernels must be prepared.
  [[nodiscard]] Result<> advance(std::uint64_t steps, const Fields& fields, Scalars& scalars,
                                 const Step& step);
  // The graph holds parameters and arrays, so this must follow a change to either.
  void forget() {
    graph_ = {};
    length_.reset();
  }

 private:
  std::uint64_t choose_length(const Scalars& scalars);
  [[nodiscard]] Result<> record(const Fields& fields, Scalars& scalars, const Step& step);
  [[nodiscard]] Result<> replay(Scalars& scalars);

  const codegen::Program& program_;
  const Site& site_;
  const Executor& executor_;
  Records& records_;
  codegen::Block unrolled_;  // a step with no loops
  // Steps in the graph: whole periods of the swaps. 0 if none would pay.
  std::optional<std::uint64_t> length_;
  Graph graph_;
  Tape tape_;
  std::vector<const Array*> start_;  // the holders of the fields at the graph's start and end
  std::uint64_t lead_ = 0;           // how far its first step is ahead of the clock
};

}  // namespace kernport::grid
