// When MPI starts and ends, if the program leaves that to us.
#pragma once

#include <memory>

#include "post.hpp"

namespace kernport::mpi {

bool has_started();
bool has_ended();

// A share in an MPI that we have started, which ends with the last share. It is empty if the
// program has started MPI, and so will end it.
using Share = std::shared_ptr<void>;

Share current_share();
Result<Share> start_if_needed();

}  // namespace kernport::mpi
