#include "grid/storage/halo.hpp"

#include <algorithm>

#include "grid/storage/overlap.hpp"
#include "support/fail.hpp"

namespace kernport::grid {
namespace {

using Layers = codegen::PerAxis<codegen::Reach>;

// By field.
std::map<int, Layers> layers_read(const codegen::Task& task) {
  std::map<int, Layers> layers;
  for (const codegen::Access& access : accesses_among(task.kernel, task.footprint.nodes)) {
    const codegen::Source& source = task.kernel.sources[access.source];
    for (int axis = 0; axis < task.program.rank; ++axis) {
      const int offset = access.offset[axis];
      if (offset != 0 && rule_of(source, axis, offset > 0).kind == codegen::Rule::halo)
        layers[source.field][axis].include(offset);
    }
  }
  return layers;
}

bool lie_in_ghosts(const Layers& layers, const Array& array) {
  return std::ranges::equal(layers, array.ghosts, [](codegen::Reach reach, std::int64_t ghosts) {
    return std::max(reach.low, reach.high) <= ghosts;
  });
}

// An array with its halo.
struct Grown {
  Grid grid;
  Array array;

  void add(const Layers& layers) {
    for (int axis = 0; axis < grid.rank; ++axis) {
      grid.shape[axis] += layers[axis].low + layers[axis].high;
      array.layout.offset -= layers[axis].low * array.layout.strides[axis];
    }
  }

  bool fits_its_buffer() const {
    std::int64_t lowest = array.layout.offset;
    std::int64_t highest = lowest;
    for (const auto [extent, stride] : array.axes(grid))
      (stride < 0 ? lowest : highest) += (extent - 1) * stride;
    return lowest >= 0 && highest < array.layout.buffer_elements;
  }
};

}  // namespace

Result<> check_halos(const codegen::Task& task, const std::map<int, Grid>& grids,
                     std::span<const Array* const> arrays) {
  for (const auto& [field, layers] : layers_read(task)) {
    const std::string& name = task.program.fields[field].name;
    Grown grown{grids.at(field), *arrays[field]};
    grown.add(layers);
    if (!lie_in_ghosts(layers, grown.array) || !grown.fits_its_buffer() ||
        may_overlap_itself(grown.grid, grown.array))
      return refuse(
          "kernel '{}' reads the halo of '{}', but its array has no room for that: bind a view "
          "with ghost layers, {} in all",
          task.kernel.name, name, shape_text(grown.grid.declared_shape()));
    for (const codegen::FieldUse& use : task.footprint.fields)
      if (use.written && use.field != field &&
          may_overlap(grown.grid, grown.array, grids.at(use.field), *arrays[use.field]))
        return refuse("kernel '{}' writes '{}', whose array overlaps the halo of '{}'",
                      task.kernel.name, task.program.fields[use.field].name, name);
  }
  return {};
}

}  // namespace kernport::grid
