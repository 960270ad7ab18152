// Asks the MPI in use whose device memory it can send from and receive into.
#pragma once

#include <kernport/result.hpp>
#include <string>

namespace kernport::mpi {

// A backend's name, or empty. KERNPORT_MPI_DEVICE_MEMORY overrules MPI.
Result<std::string> backend_within_reach();

}  // namespace kernport::mpi
