// The numbered outputs that --out-every asks for: u.npy gives u_000100.npy, u_000200.npy and so on.
#pragma once

#include <kernport/files.hpp>
#include <optional>

namespace kernport::command {

class Series {
 public:
  // With no `interval` it is empty.
  [[nodiscard]] static Result<Series> parse(const std::optional<std::string>& interval,
                                            std::vector<Output> outputs, std::uint64_t steps);

  // Fails as saving the first of its files would.
  [[nodiscard]] Result<> check(const Simulation& simulation) const;
  // As Simulation::run, which it does in parts, with the files saved after each.
  [[nodiscard]] Result<> run(const Simulation& simulation, std::uint64_t steps,
                             const Progress& progress) const;

 private:
  std::vector<Output> outputs_at(std::uint64_t step) const;

  std::vector<Output> outputs_;
  std::uint64_t interval_ = 0;
  std::size_t digits_ = 0;  // the same for all, so that their names sort
};

}  // namespace kernport::command
