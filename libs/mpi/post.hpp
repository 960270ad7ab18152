// Carries a team's messages over a communicator.
//
// A rank that cannot go on sends an alarm to all others. Each listens for one whenever it waits, so
// none waits for ever for a rank that has failed.
#pragma once

#include <kernport/team.h>
#include <mpi.h>

#include <array>
#include <kernport/result.hpp>
#include <optional>
#include <span>
#include <vector>

namespace kernport::mpi {

// The result of an MPI function.
[[nodiscard]] Result<> check_mpi(int code);

class Post {
 public:
  Post() = default;
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post() = default;

  // All ranks call it.
  [[nodiscard]] Result<> open(MPI_Comm communicator);
  // Before MPI ends.
  void close();

  MPI_Comm communicator() const { return communicator_; }
  int rank() const { return rank_; }
  int ranks() const { return ranks_; }

  [[nodiscard]] Result<> start(std::span<const kernport_message> sends,
                               std::span<const kernport_message> receives);
  [[nodiscard]] Result<> wait();
  void abandon(const Error& error);
  // Whether another rank's alarm is what stopped this one.
  bool was_alarmed() const { return was_alarmed_; }

 private:
  // Short enough for any MPI to send before it is asked for.
  struct Alarm {
    kernport_status status = KERNPORT_OK;
    std::array<char, 1020> message{};
  };

  [[nodiscard]] Result<> poll_until_done();
  void drop_requests();

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int ranks_ = 1;
  std::vector<MPI_Request> sends_;
  std::vector<MPI_Request> receives_;
  MPI_Request listening_ = MPI_REQUEST_NULL;
  Alarm heard_;
  Alarm raised_;
  std::vector<MPI_Request> raising_;
  std::optional<Error> breakdown_;
  bool was_alarmed_ = false;
};

}  // namespace kernport::mpi
