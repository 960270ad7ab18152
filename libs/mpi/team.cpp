// kernport/mpi.h and kernport/mpi_world.h
#include <kernport/mpi.h>

#include <atomic>
#include <memory>

#include "device_memory.hpp"
#include "lifetime.hpp"
#include "post.hpp"
#include "shared/abi.hpp"

using namespace kernport;
using namespace kernport::libs;
using namespace kernport::mpi;

namespace {

Result<int> rank_on_host(MPI_Comm communicator) {
  MPI_Comm host = MPI_COMM_NULL;
  KERNPORT_TRY(
      check_mpi(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host)));
  int rank = 0;
  MPI_Comm_rank(host, &rank);
  MPI_Comm_free(&host);
  return rank;
}

Result<> broadcast_text(std::string& text, int from, MPI_Comm communicator) {
  auto size = static_cast<int>(text.size());
  KERNPORT_TRY(check_mpi(MPI_Bcast(&size, 1, MPI_INT, from, communicator)));
  text.resize(size);
  return check_mpi(MPI_Bcast(text.data(), size, MPI_CHAR, from, communicator));
}

}  // namespace

struct kernport_mpi_team {
 public:
  explicit kernport_mpi_team(Share share) : share_(std::move(share)) {}
  kernport_mpi_team(const kernport_mpi_team&) = delete;
  kernport_mpi_team& operator=(const kernport_mpi_team&) = delete;
  ~kernport_mpi_team() {
    if (!has_ended()) post_.close();
  }

  static Result<> create(MPI_Comm communicator, Share share, kernport_mpi_team** out_team) {
    auto team = std::make_unique<kernport_mpi_team>(std::move(share));
    KERNPORT_TRY(team->post_.open(communicator));
    KERNPORT_LET(on_host, rank_on_host(team->post_.communicator()));
    Result<std::string> backend = backend_within_reach();
    KERNPORT_TRY(team->conclude(backend ? std::nullopt : std::optional(backend.error())));
    team->device_backend_ = std::move(*backend);
    team->fill_table(on_host);
    *out_team = team.release();
    return {};
  }

  const kernport_team& table() const { return table_; }
  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) delete this;
  }

  Result<> conclude(std::optional<Error> own) {
    if (own) post_.abandon(*own);
    // A cause counts for more than the errors that it has led to. Of equals, the first rank's wins.
    std::array<int, 2> best = {0, post_.rank()};
    if (own)
      best[0] = 1 + (post_.was_alarmed() ? 0 : 1) + (own->status == Status::cancelled ? 0 : 2);
    MPI_Comm all = post_.communicator();
    KERNPORT_TRY(check_mpi(MPI_Allreduce(MPI_IN_PLACE, best.data(), 1, MPI_2INT, MPI_MAXLOC, all)));
    if (best[0] == 0) return {};

    Error error = std::move(own).value_or(Error());
    std::array<std::int64_t, 2> codes = {static_cast<std::int64_t>(error.status),
                                         error.vendor_code};
    KERNPORT_TRY(check_mpi(MPI_Bcast(codes.data(), 2, MPI_INT64_T, best[1], all)));
    KERNPORT_TRY(broadcast_text(error.message, best[1], all));
    KERNPORT_TRY(broadcast_text(error.log, best[1], all));
    return Failure(Error{static_cast<Status>(codes[0]), error.message, codes[1], error.log});
  }

 private:
  static kernport_mpi_team& of(void* context) { return *static_cast<kernport_mpi_team*>(context); }

  kernport_status attempt(const auto& work) {
    const kernport_status status = guard(work);
    if (status != KERNPORT_OK) failure_ = kernport_last_error()->message;
    return status;
  }

  void fill_table(int on_host) {
    table_.member = post_.rank();
    table_.members = post_.ranks();
    table_.member_on_host = on_host;
    table_.device_backend = device_backend_.empty() ? nullptr : device_backend_.c_str();
    table_.context = this;
    table_.start = [](void* context, const kernport_message* sends, uint32_t send_count,
                      const kernport_message* receives, uint32_t receive_count) {
      return of(context).attempt([&] {
        return of(context).post_.start({sends, send_count}, {receives, receive_count});
      });
    };
    table_.wait = [](void* context) {
      return of(context).attempt([&] { return of(context).post_.wait(); });
    };
    table_.abandon = [](void* context, kernport_status status, const char* message) {
      of(context).post_.abandon({Status{status}, message});
    };
    table_.failure = [](void* context) { return of(context).failure_.c_str(); };
    table_.retain = [](void* context) { of(context).retain(); };
    table_.release = [](void* context) { of(context).release(); };
  }

  std::atomic<int> references_ = 1;
  Share share_;
  Post post_;
  std::string device_backend_;
  std::string failure_;
  kernport_team table_ = {sizeof table_};
};

kernport_status kernport_mpi_team_create(MPI_Comm communicator, kernport_mpi_team** out_team) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(out_team, "out_team"));
    if (!has_started() || has_ended())
      return refuse("a team can be made only between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL) return refuse("the communicator is MPI_COMM_NULL");
    return kernport_mpi_team::create(communicator, current_share(), out_team);
  });
}

kernport_status kernport_mpi_team_world(kernport_mpi_team** out_team) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(out_team, "out_team"));
    if (has_ended()) return refuse("MPI has ended, and cannot be started again");
    KERNPORT_LET(share, start_if_needed());
    return kernport_mpi_team::create(MPI_COMM_WORLD, share, out_team);
  });
}

void kernport_mpi_team_retain(kernport_mpi_team* team) {
  if (team != nullptr) team->retain();
}

void kernport_mpi_team_release(kernport_mpi_team* team) {
  if (team != nullptr) team->release();
}

const kernport_team* kernport_mpi_team_table(kernport_mpi_team* team) {
  return team != nullptr ? &team->table() : nullptr;
}

kernport_status kernport_mpi_team_conclude(kernport_mpi_team* team, const kernport_error* error) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(team, "team"));
    if (error == nullptr) return team->conclude(std::nullopt);
    KERNPORT_LET(own, read_struct(error));
    if (own.status == KERNPORT_OK) return team->conclude(std::nullopt);
    const auto text = [](const char* letters) { return letters == nullptr ? "" : letters; };
    return team->conclude(
        Error{Status{own.status}, text(own.message), own.vendor_code, text(own.log)});
  });
}
