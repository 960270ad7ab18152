/* Teams of MPI ranks, as far as they need no <mpi.h>. Link libkernport_mpi. See docs/mpi.md.
 *
 * One thread at a time may use a team and all its simulations. Their calls, and the last release,
 * are calls of MPI: they count against its level of threading, and may wait for other ranks. */
#ifndef KERNPORT_MPI_WORLD_H
#define KERNPORT_MPI_WORLD_H

#include <kernport/runtime.h>
#include <kernport/team.h>

#ifdef KERNPORT_BUILDING_MPI
#define KERNPORT_MPI_VISIBLE KERNPORT_EXPORT
#else
#define KERNPORT_MPI_VISIBLE
#endif
#define KERNPORT_MPI_API KERNPORT_EXTERN KERNPORT_MPI_VISIBLE
#define KERNPORT_MPI_FALLIBLE KERNPORT_EXTERN KERNPORT_NODISCARD KERNPORT_MPI_VISIBLE

typedef struct kernport_mpi_team kernport_mpi_team;

/* All ranks of MPI_COMM_WORLD call it. If MPI has not been started it starts it, asking for
 * MPI_THREAD_SERIALIZED, and then the last release of the last team ends it. */
KERNPORT_MPI_FALLIBLE kernport_status kernport_mpi_team_world(kernport_mpi_team** out_team);
KERNPORT_MPI_API void kernport_mpi_team_retain(kernport_mpi_team* team);
KERNPORT_MPI_API void kernport_mpi_team_release(kernport_mpi_team* team);

/* For kernport_simulation_options. It lives as long as the team, which a simulation retains. */
KERNPORT_MPI_API const kernport_team* kernport_mpi_team_table(kernport_mpi_team* team);

/* Each rank calls it when its work has ended, with the error that ended it or NULL. An error makes
 * the calls fail in which other ranks wait for this one, and so brings them here too. All then get
 * the same result: KERNPORT_OK, or the error of a rank that failed by itself. */
KERNPORT_MPI_FALLIBLE kernport_status kernport_mpi_team_conclude(kernport_mpi_team* team,
                                                                 const kernport_error* error);

#endif
