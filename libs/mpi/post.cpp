#include "post.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace kernport::mpi {
namespace {

constexpr int data_tag = 1;
constexpr int alarm_tag = 2;
// MPI counts in int.
constexpr std::uint64_t most_bytes_at_once = 1 << 30;

// Calls `begin` with the address, the size and a request for each piece of each message.
Result<> begin_each(std::span<const kernport_message> messages, std::vector<MPI_Request>& requests,
                    const auto& begin) {
  for (const kernport_message& message : messages)
    for (std::uint64_t done = 0; done < message.size; done += most_bytes_at_once)
      KERNPORT_TRY(check_mpi(
          begin(static_cast<char*>(message.data) + done,
                static_cast<int>(std::min(message.size - done, most_bytes_at_once)),
                static_cast<int>(message.member), &requests.emplace_back(MPI_REQUEST_NULL))));
  return {};
}

// Empties the list once they have.
Result<bool> have_ended(std::vector<MPI_Request>& requests) {
  int ended = 0;
  KERNPORT_TRY(check_mpi(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &ended,
                                     MPI_STATUSES_IGNORE)));
  if (ended != 0) requests.clear();
  return ended != 0;
}

void stop_receiving(MPI_Request& request) {
  if (request == MPI_REQUEST_NULL) return;
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
}

}  // namespace

Result<> check_mpi(int code) {
  if (code == MPI_SUCCESS) return {};
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return Failure(Error{Status::vendor_failed, std::string("MPI failed: ") + text.data(), code});
}

Result<> Post::open(MPI_Comm communicator) {
  KERNPORT_TRY(check_mpi(MPI_Comm_dup(communicator, &communicator_)));
  KERNPORT_TRY(check_mpi(MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_RETURN)));
  KERNPORT_TRY(check_mpi(MPI_Comm_rank(communicator_, &rank_)));
  KERNPORT_TRY(check_mpi(MPI_Comm_size(communicator_, &ranks_)));
  return check_mpi(MPI_Irecv(&heard_, sizeof heard_, MPI_BYTE, MPI_ANY_SOURCE, alarm_tag,
                             communicator_, &listening_));
}

void Post::close() {
  stop_receiving(listening_);
  MPI_Waitall(static_cast<int>(raising_.size()), raising_.data(), MPI_STATUSES_IGNORE);
  // Messages that were never received would turn up in the next communicator with its number.
  if (!breakdown_ && heard_.status == KERNPORT_OK && communicator_ != MPI_COMM_NULL)
    MPI_Comm_free(&communicator_);
}

Result<> Post::start(std::span<const kernport_message> sends,
                     std::span<const kernport_message> receives) {
  if (breakdown_) return Failure(*breakdown_);
  KERNPORT_TRY(
      begin_each(receives, receives_, [this](char* data, int size, int from, auto* request) {
        return MPI_Irecv(data, size, MPI_BYTE, from, data_tag, communicator_, request);
      }));
  KERNPORT_TRY(begin_each(sends, sends_, [this](char* data, int size, int to, auto* request) {
    return MPI_Isend(data, size, MPI_BYTE, to, data_tag, communicator_, request);
  }));
  // Takes in what has been waiting, so that a rank that is ahead need not wait for our next call.
  return have_ended(receives_).map([](bool) {});
}

Result<> Post::wait() {
  Result<> waited = breakdown_ ? Failure(*breakdown_) : poll_until_done();
  if (!waited) drop_requests();
  return waited;
}

void Post::abandon(const Error& error) {
  if (breakdown_) return;
  breakdown_ = error;
  raised_.status = static_cast<kernport_status>(error.status);
  error.message.copy(raised_.message.data(), raised_.message.size() - 1);
  for (int other = 0; other < ranks_; ++other)
    if (other != rank_)
      MPI_Isend(&raised_, sizeof raised_, MPI_BYTE, other, alarm_tag, communicator_,
                &raising_.emplace_back(MPI_REQUEST_NULL));
}

// MPI's own wait would keep the core from the threads that are computing the inner cells.
Result<> Post::poll_until_done() {
  using namespace std::chrono_literals;
  const auto begun = std::chrono::steady_clock::now();
  while (true) {
    KERNPORT_LET(has_received, have_ended(receives_));
    KERNPORT_LET(has_sent, have_ended(sends_));
    if (has_received && has_sent) return {};
    int is_alarmed = 0;
    KERNPORT_TRY(check_mpi(MPI_Test(&listening_, &is_alarmed, MPI_STATUS_IGNORE)));
    if (is_alarmed != 0) {
      was_alarmed_ = true;
      return Failure(breakdown_.emplace(Error{Status{heard_.status}, heard_.message.data()}));
    }
    if (std::chrono::steady_clock::now() - begun < 10ms)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(50us);
  }
}

void Post::drop_requests() {
  for (MPI_Request& request : receives_) stop_receiving(request);
  for (MPI_Request& request : sends_)
    if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
  receives_.clear();
  sends_.clear();
}

}  // namespace kernport::mpi
