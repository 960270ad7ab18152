#include "codegen/fuse/choose.hpp"

#include "codegen/schedule/choices.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

// Compilers need minutes for more.
constexpr std::int64_t most_fused_code = 100'000;
// For one cell. A longer chain is bound by its arithmetic, and not worth the search.
constexpr std::int64_t most_unasked_chain = 2000;

// On a small grid, short code is worth more than the last bit of speed.
constexpr double usual_steps = 1e5;

Failure too_long() { return refuse("their code would be too long to compile"); }

int widest_of(const TimeLoop& loop) {
  int widest = 4;
  for (const int kernel : loop.kernels) widest = std::max(widest, loop.footprints[kernel].widest);
  return widest;
}

// Without barriers only a long run of loads keeps the memory busy. A pass of three rounds turns the
// planes of the narrowest stencils through their registers with no moves.
Schedule item_schedule(const TimeLoop& loop, int lanes, int rows, int height, int width) {
  constexpr std::array rounds = {1, 3, 2};
  constexpr std::array prefetch = {0, 4, 2};
  Schedule schedule{.lanes = lanes, .prefetch = prefetch[loop.program.rank - 1]};
  schedule.tile[loop.axes.z] = rounds[loop.program.rank - 1];
  schedule.tile[loop.axes.y] = rows;
  schedule.group[loop.axes.y] = height;
  schedule.group[loop.axes.x] = width;
  // A choice between two f64 values is two instructions.
  schedule.split = loop.program.rank == 2 && loop.has_edges() && widest_of(loop) == 8;
  return schedule;
}

std::vector<Schedule> schedules_for_groups(const FusedTask& task) {
  const TimeLoop& loop = task.loop;
  std::vector<Schedule> schedules;
  if (loop.program.rank < 3) {
    for (const int lanes : {1, 2, 3, 4, 6, 8, 16})
      for (const int width : {32, 64, 128, 256})
        schedules.push_back(item_schedule(loop, lanes, 1, 1, width));
    return schedules;
  }
  // Every GPU takes 256 items, whatever the kernel. More only pay with much shared memory.
  const int most_items = !task.dialect.find("shared.carve").empty() ? 512 : 256;
  for (const int lanes : {1, 2, 4, 8})
    for (const int rows : {1, 2, 3, 4, 8})
      for (const int width : {8, 16, 32})
        for (const int items : {64, 128, 256, 384, 512})
          if (lanes * rows <= 32 && items <= most_items)
            schedules.push_back(item_schedule(loop, lanes, rows, items / width, width));
  return schedules;
}

// Blocks divide the grid evenly.
std::vector<Schedule> schedules_for_loops(const FusedTask& task) {
  const TimeLoop& loop = task.loop;
  const auto [z, y, x] = loop.axes;
  const int lanes = std::clamp(task.dialect.vector_bytes() / widest_of(loop), 1, max_lanes);
  const auto fit = [&](int axis, int most, int unit) {
    const std::int64_t side = divide_up(loop.shape[axis], divide_up(loop.shape[axis], most));
    return static_cast<int>(divide_up(side, unit)) * unit;
  };
  // Rows that are computed together share their loads, as far as the registers go.
  int size = 0;
  int bytes = 0;
  for (const int kernel : loop.kernels) {
    size = std::max(size, loop.footprints[kernel].code_size);
    bytes += loop.footprints[kernel].bytes;
  }
  Schedule common{.lanes = lanes};
  const std::int64_t cells = loop.shape[0] * loop.shape[1] * loop.shape[2];
  const bool is_lean = size > 200 || cells <= 8 * few_cells;
  const bool has_room = size <= 48 && (loop.program.rank == 2 || task.dialect.vector_bytes() >= 64);
  if (!is_lean && loop.program.rank > 1) {
    common.tile[z] = 2;
    common.tile[loop.program.rank - 2] = has_room ? 4 : 2;
  }
  common.stream = cells > task.machine.cache_bytes / std::max(bytes, 1);
  common.prefetch = common.stream && loop.program.rank > 1 ? 1 : 0;

  std::vector<Schedule> schedules;
  for (const int rows : {8, 12, 16, 24, 32, 48, 64, 96}) {
    for (const int columns : {128, 256, 512, 1024, 2048, 4096}) {
      Schedule& schedule = schedules.emplace_back(common);
      schedule.group[y] = fit(y, rows, common.tile[y]);
      schedule.group[x] = fit(x, columns, lanes);
    }
  }
  return schedules;
}

Schedule follow(const FusedTask& task, const ScheduleParts& parts, Schedule schedule) {
  const int last = task.loop.program.rank - 1;
  if (task.has_groups() || task.dialect.vector_bytes() > 0)
    schedule.lanes = parts.lanes.value_or(schedule.lanes);
  if (!task.has_groups()) schedule.lanes = power_of_two_below(schedule.lanes);
  overlay(parts.tile, last - 1, schedule.tile);
  overlay(parts.group, last, schedule.group);
  schedule.group[task.loop.axes.z] = 1;
  schedule.resident = parts.resident.value_or(schedule.resident);
  schedule.stream = parts.stream.value_or(schedule.stream);
  schedule.split = parts.split.value_or(schedule.split) && task.has_groups();
  schedule.prefetch = parts.prefetch.value_or(schedule.prefetch);
  if (task.has_groups()) schedule.prefetch = last == 0 ? 0 : std::min(schedule.prefetch, 8);
  return schedule;
}

}  // namespace

Result<std::vector<Candidate>> rank_fusions(const FusedTask& task, const FusionRequest& request) {
  std::set<Schedule> schedules;
  for (const Schedule& schedule :
       task.has_groups() ? schedules_for_groups(task) : schedules_for_loops(task))
    schedules.insert(follow(task, request.parts, schedule));

  std::vector<Candidate> candidates;
  Error obstacle;
  for (const int steps :
       request.steps ? std::vector{*request.steps} : std::vector{2, 3, 4, 5, 6, 8, 10, 12, 16}) {
    if (steps > task.most_steps) {
      if (obstacle.message.empty())
        obstacle = refuse("the ghost layers of the split grid last for {} step{}", task.most_steps,
                          task.most_steps == 1 ? "" : "s")
                       .value();
      break;
    }
    if (task.loop.code_size * steps > (request.steps ? most_fused_code : most_unasked_chain)) {
      if (obstacle.message.empty()) obstacle = too_long().value();
      break;
    }
    const Chain chain =
        make_chain(task.loop, steps, task.has_groups() ? schedules.begin()->prefetch : 0);
    for (const Schedule& schedule : schedules) {
      const Fusion fusion{steps, schedule, request.march.value_or(0)};
      Result<Sweep> sweep = make_sweep(task, fusion, chain);
      const Estimate cost = sweep ? estimate(task, *sweep) : Estimate();
      if (cost.code_size > most_fused_code) sweep = too_long();
      if (sweep)
        candidates.push_back({fusion, cost});
      else if (obstacle.message.empty())
        obstacle = std::move(sweep.error());
    }
  }
  if (candidates.empty()) return Failure(std::move(obstacle));
  std::ranges::stable_sort(candidates, {}, [](const Candidate& each) {
    return each.estimate.seconds + seconds_to_compile(each.estimate) / usual_steps;
  });
  return candidates;
}

Failure cannot_fuse(int steps, Error obstacle) {
  obstacle.message.insert(0, fmt::format("{} steps cannot be fused: ", steps));
  return Failure(std::move(obstacle));
}

}  // namespace kernport::codegen
