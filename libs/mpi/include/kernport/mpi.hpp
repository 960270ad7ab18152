// Teams of MPI ranks in C++. mpi.h and mpi_world.h give the rules.
#pragma once

#include <kernport/mpi.h>

#include <kernport/simulation.hpp>

namespace kernport::mpi {

class Team
    : public Handle<Team, kernport_mpi_team, kernport_mpi_team_retain, kernport_mpi_team_release> {
 public:
  // Starts MPI if it has not been started.
  [[nodiscard]] static Result<Team> world() {
    return kernport::detail::create<Team>(kernport_mpi_team_world);
  }
  [[nodiscard]] static Result<Team> create(MPI_Comm communicator) {
    return kernport::detail::create<Team>(kernport_mpi_team_create, communicator);
  }

  // For SimulationOptions::team.
  [[nodiscard]] const kernport_team* table() const { return kernport_mpi_team_table(get()); }

  // Gives all ranks one result of their work, even if one failed while others waited for it.
  [[nodiscard]] Result<> conclude(const Result<>& own) const {
    if (own) return check(kernport_mpi_team_conclude(get(), nullptr));
    const Error& failed = own.error();
    const kernport_error error = {sizeof error, static_cast<kernport_status>(failed.status),
                                  failed.vendor_code, failed.message.c_str(), failed.log.c_str()};
    return check(kernport_mpi_team_conclude(get(), &error));
  }
};

}  // namespace kernport::mpi
