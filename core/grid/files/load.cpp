// The C API for loading fields.
#include <kernport/files.h>

#include <algorithm>
#include <vector>

#include "grid/files/convert.hpp"
#include "grid/files/field.hpp"
#include "grid/files/fortran_order.hpp"
#include "grid/files/reader.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::files {
namespace {

Result<Shape> grid_in(const Reader& file, const Program& program, const char* name) {
  KERNPORT_LET(field, program.field(name));
  const std::uint32_t rank = program.info().rank;
  Shape shape = file.shape();
  const bool fits = field.components == 0
                        ? shape.size() == rank
                        : shape.size() == rank + 1 && shape.back() == field.components;
  if (!fits)
    return file.refuse_because(fmt::format(
        "its shape is {}, but field '{}' has {} {}{}", as_tuple(shape), name, rank,
        rank == 1 ? "axis" : "axes",
        field.components == 0 ? "" : fmt::format(" and then {} components", field.components)));
  shape.resize(rank);
  return shape;
}

Result<> load(const Field& field, Reader& file) {
  const Shape shape = field.shape();
  if (file.shape() != shape)
    return file.refuse_because(fmt::format("its shape is {}, but field '{}' has the shape {}",
                                           as_tuple(file.shape()), field.name, as_tuple(shape)));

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
  std::vector<std::byte> chunk(step * size_of(field.type));
  for (std::int64_t first = 0; first < total; first += step) {
    const std::int64_t count = std::min(step, total - first);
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
    KERNPORT_LET(file, Reader::open(path, about.type, about.components));
    KERNPORT_LET(grid, grid_in(file, Program::share(program), field));
    std::ranges::copy(grid, out_shape);
    return {};
  });
}

kernport_status kernport_file_load(kernport_simulation* simulation, const char* field,
                                   const char* path) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, path);
    KERNPORT_LET(target, Field::find(Simulation::share(simulation), field));
    KERNPORT_LET(file, Reader::open(path, target.type, target.components));
    return load(target, file);
  });
}
