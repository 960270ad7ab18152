#include "codegen/split/share.hpp"

#include <fmt/core.h>

#include "codegen/fuse/time_loop.hpp"
#include "codegen/schedule/schedule.hpp"
#include "codegen/split/boxes.hpp"

namespace kernport::codegen {
namespace {

// Deeper ghosts mean fewer messages and longer sweeps, but their cells are computed twice.
constexpr double ghost_cell_budget = 1.0 / 12;
// By rank, the most steps between exchanges unless more are asked for: as deep as sweeps pay.
constexpr PerAxis<int> usual_steps_apart = {16, 16, 4, 2};

void drop_whole_axes(std::vector<Needs>& kernels, const Partition& partition) {
  const auto drop = [&](Depth& depth) {
    for (int axis = 0; axis < max_rank; ++axis)
      if (!partition.splits(axis)) depth[axis] = 0;
  };
  for (Needs& needs : kernels) {
    drop(needs.reach);
    drop(needs.store_reach);
    for (auto* depths : {&needs.inputs, &needs.outputs})
      for (auto& [field, depth] : *depths) drop(depth);
  }
}

std::set<int> kernels_of(const Block& block) {
  std::set<int> kernels;
  for (const Action& action : block)
    if (const auto* call = std::get_if<Call>(&action)) kernels.insert(call->kernel);
  return kernels;
}

// A sweep has one box for each kernel.
std::string find_fusing_obstacle(const Program& program, const Survey& survey,
                                 const Partition& partition) {
  for (const int kernel : kernels_of(program.step)) {
    const Needs& needs = survey.kernels[kernel];
    if (needs.kind != Needs::cells || !needs.box) continue;
    for (int axis = 0; axis < program.rank; ++axis)
      if (partition.wraps[axis] && (*needs.box)[axis].count() != partition.whole[axis])
        return fmt::format("kernel '{}' covers only some of axis {}, which is periodic and split",
                           program.kernels[kernel].name, axis);
  }
  return {};
}

bool is_within_budget(const Partition& partition, const Depth& ghosts) {
  double share = 0;
  for (int axis = 0; axis < max_rank; ++axis)
    share += 2.0 * ghosts[axis] / static_cast<double>(partition.thinnest(axis));
  return share <= ghost_cell_budget;
}

Depth choose_ghosts(const Program& program, const Survey& survey, const Partition& partition,
                    std::optional<int> fused_steps, bool may_fuse) {
  Depth wanted{};
  if (may_fuse && fused_steps) {
    wanted = ghosts_for_steps(program, survey.kernels, *fused_steps);
  } else {
    // Such a kernel leaves no ghosts fresh, unless it is fused.
    const bool exchanges_anyway = std::ranges::any_of(kernels_of(program.step), [&](int kernel) {
      return survey.kernels[kernel].keeps_close && !survey.kernels[kernel].outputs.empty();
    });
    const int most = exchanges_anyway && !may_fuse ? 1 : usual_steps_apart[program.rank - 1];
    for (int steps = 1; steps <= most; ++steps)
      if (const Depth ghosts = ghosts_for_steps(program, survey.kernels, steps);
          is_within_budget(partition, ghosts))
        wanted = ghosts;
  }
  for (int axis = 0; axis < program.rank; ++axis)
    if (partition.splits(axis))
      wanted[axis] = static_cast<int>(std::clamp<std::int64_t>(
          wanted[axis], survey.least_ghosts[axis], most_ghosts(survey, partition, axis)));
  return wanted;
}

Launches plan_launches(const Share& share, const Needs& needs, const Depth& margin, bool overlaps) {
  Launches launches;
  if (needs.kind != Needs::cells || !needs.box) return launches;
  Depth inward{};
  for (int axis = 0; axis < max_rank; ++axis)
    inward[axis] = -std::max(needs.reach[axis], needs.store_reach[axis]);
  const Box inner = own_and_margin(share.local, inward);

  std::int64_t cells = 0;
  for (const Box& covered : local_boxes_of(*needs.box, share.partition, share.local)) {
    const Box box = cut_to(covered, own_and_margin(share.local, margin));
    if (!is_empty(box)) launches.all.push_back(box);
    cells += count_cells(box);
  }
  if (launches.all.empty()) {
    launches.all = {Box{Range{0, 0}}};  // so that its reductions get their identities
  } else if (const Box early = cut_to(launches.all.front(), inner);
             overlaps && inward != Depth{} && 2 * count_cells(early) >= cells) {
    launches.inner = {early};
    launches.shell = shell_of(launches.all, inner);
  }
  return launches;
}

}  // namespace

Result<Share> make_share(const Program& program, const ShareRequest& request) {
  Survey survey = survey_needs(program, request.shape);
  KERNPORT_LET(partition,
               choose_parts(survey, program.rank, request.shape, request.members, request.parts));
  drop_whole_axes(survey.kernels, partition);

  Share share;
  share.fusing_obstacle = find_fusing_obstacle(program, survey, partition);
  const bool may_fuse = request.fused_steps != 1 && share.fusing_obstacle.empty() &&
                        analyse_time_loop(program, request.shape).has_value();
  partition.ghosts = choose_ghosts(program, survey, partition, request.fused_steps, may_fuse);
  share.partition = partition;
  share.local = local_grid_of(partition, request.member);
  share.needs = std::move(survey.kernels);
  while (may_fuse && share.most_fused_steps < max_fused_steps &&
         suffices(partition.ghosts,
                  ghosts_for_steps(program, share.needs, share.most_fused_steps + 1)))
    ++share.most_fused_steps;

  const Freshness freshness(program, share.needs, partition.ghosts);
  const std::set<int> stepped = kernels_of(program.step);
  std::vector<Depth> margins;
  for (int kernel = 0; kernel < std::ssize(program.kernels); ++kernel) {
    margins.push_back(freshness.margin_of(kernel));
    // Each launch starts its reductions afresh.
    const bool overlaps = stepped.contains(kernel) && program.kernels[kernel].reductions.empty();
    share.launches.push_back(plan_launches(share, share.needs[kernel], margins.back(), overlaps));
  }
  share.code = localise(program, share.needs, margins, partition, share.local);
  return share;
}

}  // namespace kernport::codegen
