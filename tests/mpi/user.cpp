// A program with an MPI of its own: it runs a lattice Boltzmann flow whole on each rank and split
// among all, and then lets its last rank fail. Prints what differs, and the failure.
// With an argument, it has two teams and no MPI of its own.
#include <cmath>
#include <iostream>
#include <kernport/lbm.hpp>
#include <kernport/mpi.hpp>

using namespace kernport;

namespace {

Result<lbm::Flow> flow_past_a_disc(const SimulationOptions& options) {
  const lbm::Problem problem{
      .viscosity = 0.05,
      .body_force = "[1e-5, 1e-4]",
      .boundaries = {{.distance = "norm(x - [8.3, 9.6]) - 3.2"},
                     {.where = "x(0) == 0 and x(1) > 4", .velocity = "[0, 0.02]"}}};
  KERNPORT_LET(flow, lbm::Flow::create(problem, {17, 21}, options));
  KERNPORT_TRY(flow.run(25));
  return flow;
}

Result<> compare_flows(const mpi::Team& team) {
  KERNPORT_LET(whole, flow_past_a_disc({}));
  KERNPORT_LET(split, flow_past_a_disc({.team = team.table(), .parts = {2, 2}}));
  KERNPORT_LET(expected, whole.simulation().read<float>("velocity"));
  KERNPORT_LET(found, split.simulation().read<float>("velocity"));
  KERNPORT_LET(expected_force, whole.force(1));
  KERNPORT_LET(found_force, split.force(1));
  if (expected_force[1] <= 0) std::cout << "there is no drag\n";
  if (found != expected) std::cout << "the velocities differ\n";
  if (std::abs(found_force[1] / expected_force[1] - 1) > 1e-5) std::cout << "the drags differ\n";

  if (team.table()->member == 3) return Failure(Error{Status::io_failed, "rank 3 gives up"});
  return split.run(1);
}

// Here the library starts MPI.
Result<> outlive_the_first_team() {
  KERNPORT_LET(first, mpi::Team::world());
  KERNPORT_LET(second, mpi::Team::world());
  first = {};
  return second.conclude({});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) return outlive_the_first_team() ? 0 : 1;
  MPI_Init(&argc, &argv);
  {
    const Result<mpi::Team> team = mpi::Team::create(MPI_COMM_WORLD);
    const Result<> result =
        team.and_then([](const mpi::Team& ranks) { return ranks.conclude(compare_flows(ranks)); });
    std::cout << (result ? "nothing failed\n" : result.error().message + "\n") << std::flush;
  }
  return MPI_Finalize();
}
