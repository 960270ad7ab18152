// The other copies of the command that a launcher such as mpirun has started.
#pragma once

#include <kernport/team.h>

#include <kernport/result.hpp>

namespace kernport::command {

// Loads libkernport_mpi if there are several ranks, and silences all but the first. Else null.
[[nodiscard]] Result<const kernport_team*> join_ranks();
// The result of all that have joined, given this one's.
[[nodiscard]] Result<> conclude_with_ranks(Result<> own);
// Waits for the others, and ends MPI.
void leave_ranks();

}  // namespace kernport::command
