/* Splits simulations among the ranks of an MPI communicator. See docs/mpi.md. */
#ifndef KERNPORT_MPI_H
#define KERNPORT_MPI_H

#include <kernport/mpi_world.h>
#include <mpi.h>

/* All its ranks call it, once MPI has started. The team has a duplicate of the communicator, so its
 * messages never meet the caller's. */
KERNPORT_MPI_FALLIBLE kernport_status kernport_mpi_team_create(MPI_Comm communicator,
                                                               kernport_mpi_team** out_team);

#endif
