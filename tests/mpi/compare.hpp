// Runs one program whole and split, from the same data.
#pragma once

#include "kernels/harness.hpp"
#include "mpi/threads.hpp"

namespace kernport::test {

using Parts = std::array<std::uint32_t, KERNPORT_MAX_RANK>;

struct Split {
  int members = 2;
  Parts parts = {};
  std::uint32_t fuse = 1;  // if it is more, some steps must run fused
};

struct Scenario {
  std::string text;
  Shape shape;
  std::vector<Split> splits;
  // Gets the simulation with modest random numbers in its fields, on each member.
  std::function<void(const Simulation&)> script;
};

inline auto steps(std::uint64_t count) {
  return [count](const Simulation& simulation) { unwrap(simulation.run(count)); };
}

Result<Simulation> join(const Device& device, const kernport_team* team, std::string_view text,
                        const Shape& shape, const Split& split = {});

// Expects the same bits in all fields, arrays, scalars and records, on every member. Gives the
// traffic of the last split.
Traffic expect_same_bits(const Device& device, const Scenario& scenario,
                         const char* device_backend = nullptr);

}  // namespace kernport::test
