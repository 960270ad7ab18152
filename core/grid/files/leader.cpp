#include "grid/files/leader.hpp"

#include "grid/simulation/simulation.hpp"

namespace kernport::files {
namespace {

struct ChunkRequest {
  std::int64_t field = -1;  // none: the files are written
  std::int64_t first = 0;
  std::int64_t count = 0;
};

// Gives the leader's.
Result<ChunkRequest> announce_chunk(const grid::Team& team, ChunkRequest request = {}) {
  KERNPORT_LET(bytes, team.broadcast(std::as_bytes(std::span(&request, 1))));
  std::memcpy(&request, bytes.data(), sizeof request);
  return request;
}

Result<> serve_chunks(kernport_simulation& simulation) {
  while (true) {
    KERNPORT_LET(request, announce_chunk(simulation.team()));
    if (request.field < 0) return {};
    KERNPORT_TRY(
        simulation.collect(static_cast<int>(request.field), request.first, request.count, nullptr));
  }
}

}  // namespace

Result<> write_on_leader(kernport_simulation& simulation, std::vector<Job> jobs,
                         const std::function<Result<>(const std::vector<Job>&)>& write) {
  const grid::Team& team = simulation.team();
  if (team.is_alone() || jobs.empty()) return team.leads() ? write(jobs) : Result<>();
  return team.together([&]() -> Result<> {
    if (!team.leads()) return team.agree(serve_chunks(simulation));
    for (Job& job : jobs) {
      KERNPORT_LET(at, grid::find_named("field", simulation.program().ir.fields, job.field.name));
      if (!simulation.is_split(at)) continue;
      job.field.read = [&, field = at](std::uint64_t first, Cells to) -> Result<> {
        KERNPORT_LET(request, announce_chunk(team, {field, static_cast<std::int64_t>(first),
                                                    static_cast<std::int64_t>(to.count)}));
        return simulation.collect(field, request.first, request.count,
                                  static_cast<std::byte*>(to.data));
      };
    }
    Result<> written = write(jobs);
    KERNPORT_TRY(announce_chunk(team));
    return team.agree(std::move(written));
  });
}

Result<> run_on_leader(kernport_simulation& simulation, const std::function<Result<>()>& work) {
  const grid::Team& team = simulation.team();
  return team.together([&] { return team.agree(team.leads() ? work() : Result<>()); });
}

}  // namespace kernport::files
