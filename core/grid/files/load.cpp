// The C API for loading fields.
#include <kernport/files.h>

#include <algorithm>
#include <vector>

#include "grid/files/convert.hpp"
#include "grid/files/field.hpp"
#include "grid/files/fortran_order.hpp"
#include "grid/files/reader.hpp"
#include "grid/simulation/simulation.hpp"
#include "grid/split/elements.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::files {
namespace {

// The file's shape without the components. Those of a matrix may be one axis or two.
Result<Shape> grid_in(const Reader& file, const kernport_field_info& field) {
  const Shape& shape = file.shape();
  const auto end = shape.begin() + std::min<std::ptrdiff_t>(field.rank, std::ssize(shape));
  const Shape rest(end, shape.end());
  const bool is_matrix =
      field.columns != 0 && rest == Shape{field.components / field.columns, field.columns};
  if (shape.size() >= field.rank &&
      (is_matrix || rest == (field.components == 0 ? Shape() : Shape{field.components})))
    return Shape(shape.begin(), end);
  return file.refuse_because(fmt::format(
      "its shape is {}, but field '{}' has {} {}{}", as_tuple(shape), field.name, field.rank,
      field.rank == 1 ? "axis" : "axes",
      field.components == 0 ? "" : fmt::format(" and then {} components", field.components)));
}

Result<> take_shape(const Simulation& simulation, const kernport_field_info& field,
                    const Reader& file) {
  KERNPORT_LET(grid, grid_in(file, field));
  const Result<> reshaped = simulation.reshape(field.name, grid);
  if (reshaped) return {};
  return file.refuse_because(reshaped.error().message);
}

Result<> load(const Simulation& simulation, const kernport_field_info& about, Reader& file) {
  if (about.shaping == KERNPORT_SHAPED_BY_DATA && !simulation.shape_of(about.name))
    KERNPORT_TRY(take_shape(simulation, about, file));
  KERNPORT_LET(field, Field::find(simulation, about.name));
  const Shape shape = file.shape();
  if (const Result<Shape> grid = grid_in(file, about); !grid || *grid != field.grid)
    return file.refuse_because(fmt::format("its shape is {}, but field '{}' has the shape {}",
                                           as_tuple(shape), field.name, as_tuple(field.shape())));

  const auto read = [&](std::int64_t first, std::int64_t count, std::byte* data) {
    return file.read(first, count, data);
  };
  const auto write = [&](std::int64_t first, std::int64_t count, const std::byte* data) {
    return field.simulation.write_part(field.name, first,
                                       {field.type, data, static_cast<std::uint64_t>(count)});
  };
  const std::int64_t total = volume(shape);
  const bool orders_agree = std::ranges::max(shape) == total;
  if (file.has_fortran_order() && !orders_agree)
    return copy_fortran_to_c(shape, size_of(field.type), read, write);

  const std::int64_t step = std::min(total, field.cells_per_chunk() * field.elements_per_cell());
  const grid::Site& site = simulation.get()->site();
  const bool skips =
      site.share && about.shaping == KERNPORT_SHAPED_BY_SIMULATION && file.can_skip();
  std::vector<std::byte> chunk(step * size_of(field.type));
  for (std::int64_t first = 0; first < total; first += step) {
    const std::int64_t count = std::min(step, total - first);
    if (skips && !grid::owns_any(site, static_cast<int>(field.elements_per_cell()), first, count))
      continue;
    KERNPORT_TRY(read(first, count, chunk.data()));
    KERNPORT_TRY(write(first, count, chunk.data()));
  }
  return {};
}

}  // namespace
}  // namespace kernport::files

using namespace kernport;
using namespace kernport::files;

kernport_status kernport_file_shape(kernport_program* program, const char* field, const char* path,
                                    int64_t* out_shape) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, field, path, out_shape);
    KERNPORT_LET(about, Program::share(program).field(field));
    if (about.shaping != KERNPORT_SHAPED_BY_SIMULATION)
      return refuse("'{}' has a shape of its own, which does not tell the simulation's", field);
    KERNPORT_LET(file, Reader::open(path, about.type, about.components));
    KERNPORT_LET(grid, grid_in(file, about));
    std::ranges::copy(grid, out_shape);
    return {};
  });
}

kernport_status kernport_file_load(kernport_simulation* simulation, const char* field,
                                   const char* path) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, path);
    const Simulation shared = Simulation::share(simulation);
    KERNPORT_LET(about, shared.program().field(field));
    const grid::Team& team = simulation->team();
    return team.together([&] {
      Result<Reader> file = Reader::open(path, about.type, about.components);
      return team.agree(file.and_then([&](Reader& open) { return load(shared, about, open); }));
    });
  });
}
