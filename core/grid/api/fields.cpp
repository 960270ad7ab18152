// kernport/simulation.h: the shapes and the data of fields.
#include <algorithm>
#include <optional>

#include "codegen/split/boxes.hpp"
#include "grid/simulation/simulation.hpp"
#include "grid/site/shaping.hpp"
#include "support/abi.hpp"

using namespace kernport;

namespace {

Result<int> find_field(kernport_simulation& simulation, const char* name, kernport_type type) {
  const std::vector<codegen::Field>& fields = simulation.program().ir.fields;
  KERNPORT_LET(at, grid::find_named("field", fields, name));
  KERNPORT_TRY(grid::check_type(fields[at], type));
  return at;
}

// Some elements of a field, or with no `first` all of them.
struct Elements {
  const char* field;
  kernport_type type;
  std::optional<std::uint64_t> first;
  std::uint64_t count;

  std::int64_t start() const { return static_cast<std::int64_t>(first.value_or(0)); }
  std::size_t bytes() const { return count * kernport_type_size(type); }
};

struct FoundField {
  int field;
  grid::Grid grid;
};

// With `may_shape`, a whole field that awaits its shape takes it from their count.
Result<FoundField> find_elements(kernport_simulation* simulation, const Elements& elements,
                                 const void* data, bool may_shape) {
  const auto [field, type, first, count] = elements;
  KERNPORT_REQUIRE(simulation, field);
  KERNPORT_LET(at, find_field(*simulation, field, type));
  const codegen::Program& ir = simulation->program().ir;
  if (may_shape && !first && grid::awaits_shape(ir, simulation->site(), ir.fields[at])) {
    if (count > 0) KERNPORT_REQUIRE(data);
    KERNPORT_LET(shape, grid::shape_for_count(ir, simulation->site(), ir.fields[at], count));
    KERNPORT_TRY(simulation->reshape(at, shape));
  }
  KERNPORT_LET(grid, simulation->grid_of(at));
  const auto size = static_cast<std::uint64_t>(grid.cells() * grid::component_count(ir.fields[at]));
  if (!first && count != size)
    return refuse("field '{}' has {} elements, but the data has {}", field, size, count);
  if (first && (*first > size || count > size - *first))
    return refuse("field '{}' has {} elements, too few for {} from element {} on", field, size,
                  count, *first);
  if (count > 0) KERNPORT_REQUIRE(data);
  return FoundField{at, grid};
}

kernport_status write(kernport_simulation* simulation, const Elements& elements, const void* data) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(found, find_elements(simulation, elements, data, true));
    return simulation->write(found.field, elements.start(),
                             {static_cast<const std::byte*>(data), elements.bytes()});
  });
}

kernport_status read(kernport_simulation* simulation, const Elements& elements, void* data) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(found, find_elements(simulation, elements, data, false));
    return simulation->read(found.field, elements.start(),
                            {static_cast<std::byte*>(data), elements.bytes()});
  });
}

struct OwnCells {
  int field;
  codegen::Box box;
};

Result<OwnCells> find_own_cells(kernport_simulation* simulation, const Elements& elements,
                                const void* data) {
  const auto [field, type, first, count] = elements;
  KERNPORT_REQUIRE(simulation, field, data);
  KERNPORT_LET(at, find_field(*simulation, field, type));
  KERNPORT_LET(box, simulation->own_box(at, simulation->team().member()));
  const std::int64_t size =
      count_cells(box) * grid::component_count(simulation->program().ir.fields[at]);
  if (std::cmp_not_equal(count, size))
    return refuse("this member owns {} elements of field '{}', but the data has {}", size, field,
                  count);
  return OwnCells{at, box};
}

}  // namespace

kernport_status kernport_simulation_field_shape(kernport_simulation* simulation, const char* field,
                                                int64_t* out_shape) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, out_shape);
    KERNPORT_LET(at, grid::find_named("field", simulation->program().ir.fields, field));
    KERNPORT_LET(grid, simulation->grid_of(at));
    std::ranges::copy(grid.declared_shape(), out_shape);
    return {};
  });
}

kernport_status kernport_simulation_reshape(kernport_simulation* simulation, const char* field,
                                            const int64_t* shape, uint32_t rank) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, shape);
    KERNPORT_LET(at, grid::find_named("field", simulation->program().ir.fields, field));
    return simulation->reshape(at, {shape, rank});
  });
}

kernport_status kernport_simulation_write(kernport_simulation* simulation, const char* field,
                                          kernport_type type, const void* data, uint64_t count) {
  return write(simulation, {field, type, std::nullopt, count}, data);
}

kernport_status kernport_simulation_read(kernport_simulation* simulation, const char* field,
                                         kernport_type type, void* out_data, uint64_t count) {
  return read(simulation, {field, type, std::nullopt, count}, out_data);
}

kernport_status kernport_simulation_write_part(kernport_simulation* simulation, const char* field,
                                               kernport_type type, uint64_t first, const void* data,
                                               uint64_t count) {
  return write(simulation, {field, type, first, count}, data);
}

kernport_status kernport_simulation_read_part(kernport_simulation* simulation, const char* field,
                                              kernport_type type, uint64_t first, void* out_data,
                                              uint64_t count) {
  return read(simulation, {field, type, first, count}, out_data);
}

kernport_status kernport_simulation_write_own(kernport_simulation* simulation, const char* field,
                                              kernport_type type, const void* data,
                                              uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(own, find_own_cells(simulation, elements, data));
    return simulation->write_box(own.field, own.box,
                                 {static_cast<const std::byte*>(data), elements.bytes()});
  });
}

kernport_status kernport_simulation_read_own(kernport_simulation* simulation, const char* field,
                                             kernport_type type, void* out_data, uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(own, find_own_cells(simulation, elements, out_data));
    return simulation->read_box(own.field, own.box,
                                {static_cast<std::byte*>(out_data), elements.bytes()});
  });
}

kernport_status kernport_simulation_bind(kernport_simulation* simulation, const char* field,
                                         kernport_type type, void* data, uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(found, find_elements(simulation, elements, data, true));
    const grid::Site& site = simulation->site();
    KERNPORT_LET(buffer,
                 site.device.borrow(std::span(static_cast<std::byte*>(data), elements.bytes())));
    return simulation->bind(
        found.field,
        grid::dense_view(found.grid, simulation->program().ir.fields[found.field], buffer));
  });
}

kernport_status kernport_simulation_bind_array(kernport_simulation* simulation, const char* field,
                                               const kernport_array* array) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, array);
    KERNPORT_LET(view, read_struct(array));
    KERNPORT_REQUIRE(view.buffer);
    KERNPORT_LET(at, find_field(*simulation, field, view.type));
    return simulation->bind(at, view);
  });
}
