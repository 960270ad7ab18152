#include "grid/site/site.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace kernport::grid {

Result<std::optional<Grid>> find_grid(const codegen::Program& program, const Site& site,
                                      int which) {
  if (which == codegen::main_grid) return site.grid;
  codegen::GivenShapes given = site.given;
  given[codegen::main_grid] = site.whole_grid().shape;
  KERNPORT_LET(shape, shape_of(program, which, given));
  if (!shape) return std::nullopt;
  Result<Grid> grid = make_grid(program, std::span(*shape).first(program.grids[which].rank), which);
  if (!grid) return refuse("'{}': {}", program.grids[which].name, grid.error().message);
  return *grid;
}

Result<Grid> grid_of(const codegen::Program& program, const Site& site, int which) {
  KERNPORT_LET(grid, find_grid(program, site, which));
  if (grid) return *grid;
  return refuse(
      "'{}' has no shape yet, since it depends on a '?': load, write or bind that array first",
      program.grids[which].name);
}

Result<> provide_zeros(const Site& site, Buffer& buffer, std::uint64_t bytes) {
  if (buffer) return {};
  KERNPORT_LET(fresh, site.device.allocate(bytes));
  KERNPORT_TRY(zero_once(site.queue, fresh));
  buffer = std::move(fresh);
  return {};
}

Result<std::uint64_t> memory_left(const Site& site) {
  KERNPORT_TRY(site.queue.finish());
  KERNPORT_LET(pool, site.device.pool());
  const std::uint64_t allowed = pool.limit_bytes - std::min(pool.used_bytes, pool.limit_bytes);
  const Result<std::uint64_t> available = site.device.free_memory();
  return available ? std::min(allowed, *available + pool.idle_bytes) : allowed;
}

}  // namespace kernport::grid
