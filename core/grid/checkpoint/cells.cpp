#include "grid/checkpoint/cells.hpp"

#include <kernport/simulation.hpp>

namespace kernport::checkpoint {

Extents main_shape_of(kernport_simulation& simulation) {
  return Simulation::share(&simulation).shape();
}

std::optional<Table> table_of(const kernport_simulation& simulation, int field) {
  const codegen::Field& declared = simulation.program().ir.fields[field];
  const Result<grid::Grid> whole = simulation.grid_of(field);
  if (!whole) return std::nullopt;
  Extents shape(whole->declared_shape().begin(), whole->declared_shape().end());
  if (declared.components != 0) shape.push_back(declared.components);
  return Table{declared.name, static_cast<kernport_type>(declared.type), std::move(shape)};
}

Table table_of(const codegen::Record& record, std::int64_t rows) {
  Table table{record.name, static_cast<kernport_type>(record.type), {rows}};
  if (record.columns != 0) table.shape.push_back(record.columns);
  return table;
}

Result<Region> own_region(const kernport_simulation& simulation, int field, int member) {
  KERNPORT_LET(whole, simulation.grid_of(field));
  KERNPORT_LET(box, simulation.own_box(field, member));
  Region region;
  for (int axis = whole.leading; axis < whole.rank; ++axis)
    region.push_back({box[axis].first, box[axis].stop});
  if (const int components = simulation.program().ir.fields[field].components; components != 0)
    region.push_back({0, components});
  return region;
}

codegen::Box box_of(const grid::Grid& grid, const Region& region) {
  codegen::Box box{};
  for (int axis = 0; axis < grid.rank; ++axis) {
    const Interval cells = axis < grid.leading ? Interval{0, 1} : region[axis - grid.leading];
    box[axis].first = cells.start;
    box[axis].stop = cells.stop;
  }
  return box;
}

}  // namespace kernport::checkpoint
