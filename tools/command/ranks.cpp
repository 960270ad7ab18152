#include "ranks.hpp"

#include <kernport/mpi_world.h>

#include <charconv>
#include <kernport/handle.hpp>

#include "console.hpp"
#include "platform/library.hpp"
#include "support/fail.hpp"

namespace kernport::command {
namespace {

struct Launcher {
  const char* variable = nullptr;
  std::uint32_t ranks = 1;
};

// Open MPI's, that of MPICH and its kin, and srun's. A batch script has SLURM_NTASKS without srun.
Launcher find_launcher() {
  if (platform::environment("KERNPORT_MPI") == "0") return {};
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const std::string text = platform::environment(variable);
    Launcher launcher{variable};
    if (std::from_chars(text.data(), text.data() + text.size(), launcher.ranks).ec == std::errc())
      return launcher;
  }
  return {};
}

// It lies beside libkernport, wherever that is.
Result<platform::Library> open_mpi_library() {
  const std::string ending = platform::on_windows ? ".dll" : ".so.1";
  KERNPORT_LET(core, platform::open_library("libkernport" + ending));
  KERNPORT_LET(library, platform::open_library(platform::location_of(core).parent_path() /
                                               ("libkernport_mpi" + ending)));
  platform::keep_loaded(library);
  return library;
}

struct Joined {
  kernport_mpi_team* team = nullptr;
  decltype(kernport_mpi_team_conclude)* conclude = nullptr;
  decltype(kernport_mpi_team_release)* release = nullptr;
};

Joined joined_ranks;

template <class Function>
Result<> look_up(const platform::Library& library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(platform::find_symbol(library, name));
  if (function != nullptr) return {};
  return fail(Status::not_found, "libkernport_mpi has no function {}", name);
}

}  // namespace

Result<const kernport_team*> join_ranks() {
  const auto [variable, ranks] = find_launcher();
  if (ranks < 2) return nullptr;
  const Result<platform::Library> library = open_mpi_library();
  if (!library)
    return fail(
        Status::not_found,
        "{} says that this is one of {} ranks, but libkernport_mpi cannot be loaded: {}. "
        "Build kernport with MPI installed, or set KERNPORT_MPI=0 to run each rank by itself",
        variable, ranks, library.error().message);
  decltype(kernport_mpi_team_world)* world = nullptr;
  decltype(kernport_mpi_team_table)* table_of = nullptr;
  KERNPORT_TRY(look_up(*library, "kernport_mpi_team_world", world));
  KERNPORT_TRY(look_up(*library, "kernport_mpi_team_table", table_of));
  KERNPORT_TRY(look_up(*library, "kernport_mpi_team_conclude", joined_ranks.conclude));
  KERNPORT_TRY(look_up(*library, "kernport_mpi_team_release", joined_ranks.release));
  KERNPORT_TRY(check(world(&joined_ranks.team)));

  const kernport_team* const table = table_of(joined_ranks.team);
  if (table->member != 0) fall_silent();
  if (table->members == ranks) return table;
  return fail(Status::not_found,
              "{} says that there are {} ranks, but MPI finds {}: use the launcher of the MPI that "
              "kernport was built with",
              variable, ranks, table->members);
}

Result<> conclude_with_ranks(Result<> own) {
  if (joined_ranks.team == nullptr) return own;
  if (own) return check(joined_ranks.conclude(joined_ranks.team, nullptr));
  const Error& failed = own.error();
  const kernport_error error = {sizeof error, static_cast<kernport_status>(failed.status),
                                failed.vendor_code, failed.message.c_str(), failed.log.c_str()};
  return check(joined_ranks.conclude(joined_ranks.team, &error));
}

void leave_ranks() {
  if (joined_ranks.team != nullptr) joined_ranks.release(std::exchange(joined_ranks.team, nullptr));
}

}  // namespace kernport::command
