#include "grid/split/place.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace kernport::grid {

Result<> check_same_task(const codegen::Program& program, const Site& site,
                         const kernport_simulation_options& options) {
  const Team& team = site.team;
  KERNPORT_TRY(team.check_same(program.fingerprint, "programs"));
  KERNPORT_TRY(team.check_same(site.grid.shape, "shapes"));
  KERNPORT_TRY(team.check_same(std::to_array(options.parts), "parts"));
  return team.check_same(site.target.request.fusion.steps.value_or(0), "numbers of fused steps");
}

Result<> take_share(const codegen::Program& program, Site& site,
                    const kernport_simulation_options& options) {
  codegen::ShareRequest request{site.grid.shape,
                                site.team.member(),
                                site.team.members(),
                                {},
                                site.target.request.fusion.steps};
  for (int axis = 0; axis < codegen::max_rank; ++axis) {
    request.parts[axis] = static_cast<int>(std::min<std::uint32_t>(options.parts[axis], INT32_MAX));
    if (axis >= program.rank && request.parts[axis] > 1)
      return refuse("the grid has no axis {} to split", axis);
  }
  if (site.team.is_alone())
    return codegen::choose_parts({}, program.rank, request.shape, 1, request.parts)
        .map([](const auto&) {});
  if (site.prebuilt)
    return refuse("a binary that was compiled ahead of time cannot run on a split grid");

  KERNPORT_LET(share, make_share(program, request));
  const codegen::Partition& partition = share.partition;
  // Neighbours trade whole rows, so all take the pitch of the largest grid that any could have.
  Shape largest = partition.whole;
  for (int axis = 0; axis < program.rank; ++axis)
    largest[axis] = partition.thickest(axis) + 2 * std::int64_t{partition.ghosts[axis]};
  KERNPORT_LET(grid, make_grid(program, std::span(largest).first(program.rank)));
  grid.shape = share.local.shape;
  site.grid = grid;
  site.share = std::make_shared<const codegen::Share>(std::move(share));
  return {};
}

}  // namespace kernport::grid
