#include "lifetime.hpp"

namespace kernport::mpi {
namespace {

bool is_so(int (*question)(int*)) {
  int answer = 0;
  question(&answer);
  return answer != 0;
}

void end_mpi(void* /*nothing*/) {
  if (has_ended()) return;
  // A launcher kills the other ranks as soon as one exits with an error.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

Share::weak_type& shares() {
  static Share::weak_type all;
  return all;
}

}  // namespace

bool has_started() { return is_so(MPI_Initialized); }
bool has_ended() { return is_so(MPI_Finalized); }

Share current_share() { return shares().lock(); }

Result<Share> start_if_needed() {
  if (has_started()) return current_share();
  int threading = 0;
  KERNPORT_TRY(check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading)));
  const Share first(nullptr, end_mpi);
  shares() = first;
  return first;
}

}  // namespace kernport::mpi
