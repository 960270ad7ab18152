// Runs kernels and sweeps as one member of a team: each gets the ghost layers that it needs, and
// what it finds is shared with the others. All members make the same calls.
#pragma once

#include "grid/split/halo.hpp"
#include "grid/split/replicas.hpp"

namespace kernport::grid {

class Member {
 public:
  // The site has a share.
  Member(const Site& site, Fields& fields, Executor& executor);

  // As those of the executor.
  [[nodiscard]] Result<> prepare(int kernel);
  [[nodiscard]] Result<> enqueue(int kernel, const Scalars& scalars);
  // Both come before the thing itself.
  [[nodiscard]] Result<> announce(const codegen::Swap& swap);
  [[nodiscard]] Result<> announce_sweep(int steps);

  // This member alone may have written the field. The others learn of it when a run begins.
  void note_write(int field) { was_written_[field] = 1; }
  [[nodiscard]] Result<> begin_run();
  // Abandons the team, if the run has failed on this member alone.
  [[nodiscard]] Result<> end_run(Result<> outcome);

 private:
  [[nodiscard]] Result<> enqueue_with_ghosts(int kernel, const Scalars& scalars);

  const Site& site_;
  const codegen::Share& share_;
  Fields& fields_;
  Executor& executor_;
  codegen::Freshness freshness_;
  HaloExchange exchange_;
  Replicas replicas_;
  std::vector<std::uint8_t> was_written_;  // by field
};

}  // namespace kernport::grid
