#include "grid/site/shaping.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace kernport::grid {
namespace {

Site with_shape(Site site, const Field& field, std::span<const std::int64_t> shape) {
  std::ranges::copy(shape, site.given[field.grid].begin());
  return site;
}

}  // namespace

int count_open_axes(const codegen::Program& program, const Field& field) {
  if (field.grid == codegen::main_grid) return 0;
  const codegen::GridShape& grid = program.grids[field.grid];
  return static_cast<int>(std::count_if(grid.extents.begin(), grid.extents.begin() + grid.rank,
                                        [](const auto& extent) { return !extent; }));
}

bool awaits_shape(const codegen::Program& program, const Site& site, const Field& field) {
  return count_open_axes(program, field) > 0 && !site.given.contains(field.grid);
}

Result<> check_grids(const codegen::Program& program, const Site& site) {
  for (int which = 0; which < std::ssize(program.grids); ++which)
    KERNPORT_TRY(find_grid(program, site, which));
  return {};
}

Result<std::vector<std::int64_t>> shape_for_count(const codegen::Program& program, const Site& site,
                                                  const Field& field, std::uint64_t count) {
  if (count_open_axes(program, field) > 1)
    return refuse(
        "'{}' has more than one '?', so its size does not tell its shape: reshape it first",
        field.name);
  KERNPORT_LET(least, grid_of(program, with_shape(site, field, Shape{1, 1, 1, 1}), field.grid));
  const auto unit = static_cast<std::uint64_t>(least.cells() * component_count(field));
  if (count % unit != 0)
    return refuse("'{}' has a multiple of {} elements, but the data has {}", field.name, unit,
                  count);
  std::vector shape(least.declared_shape().begin(), least.declared_shape().end());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    if (!program.grids[field.grid].extents[axis])
      shape[axis] = static_cast<std::int64_t>(count / unit);
  return shape;
}

Result<std::set<int>> give_shape(const codegen::Program& program, Site& site, const Field& field,
                                 std::span<const std::int64_t> shape) {
  const int rank = program.grids[field.grid].rank;
  if (count_open_axes(program, field) == 0)
    return refuse("'{}' is declared with no '?', so its shape cannot be set", field.name);
  if (std::ssize(shape) != rank)
    return refuse("the shape {} has rank {}, but '{}' has rank {}", shape_text(shape), shape.size(),
                  field.name, rank);
  const Site reshaped = with_shape(site, field, shape);
  KERNPORT_LET(own, grid_of(program, reshaped, field.grid));
  if (!std::ranges::equal(own.declared_shape(), shape))
    return refuse("'{}' cannot have the shape {}: its declaration makes that {}", field.name,
                  shape_text(shape), shape_text(own.declared_shape()));

  std::set<int> changed;
  for (int which = 0; which < std::ssize(program.grids); ++which) {
    KERNPORT_LET(before, find_grid(program, site, which));
    KERNPORT_LET(after, find_grid(program, reshaped, which));
    if (before && after && before->shape != after->shape) changed.insert(which);
  }
  site.given = reshaped.given;
  return changed;
}

}  // namespace kernport::grid
