// The numbered outputs that --out-every asks for: u.npy gives u_000100.npy, u_000200.npy and so on.
// A record holds the whole run, so its one file is replaced instead.
#pragma once

#include <kernport/files.hpp>
#include <optional>

#include "checkpoints.hpp"

namespace kernport::command {

class Series {
 public:
  // With no `interval` it is empty. An output named u.pvd is changed to u.vti, which has that
  // index.
  [[nodiscard]] static Result<Series> parse(const std::optional<std::string>& interval,
                                            const Program& program, std::vector<Output>& outputs,
                                            std::uint64_t steps);

  // Fails as saving the first of its files would.
  [[nodiscard]] Result<> check(const Simulation& simulation) const;
  // As Simulation::run up to that step, which it does in parts that end at frames and checkpoints.
  // The frame of one is written during the next.
  [[nodiscard]] Result<> run(const Simulation& simulation, std::uint64_t last_step,
                             Checkpoints& checkpoints, const Progress& progress) const;

 private:
  std::vector<Output> fields_;
  std::vector<Output> records_;
  std::uint64_t interval_ = 0;
  std::uint64_t last_step_ = 0;
};

}  // namespace kernport::command
