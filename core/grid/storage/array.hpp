// Arrays: the cells of one field, somewhere in a buffer.
#pragma once

#include <kernport/simulation.h>

#include <kernport/runtime.hpp>

#include "codegen/schedule/extents.hpp"

namespace kernport::grid {

using codegen::Field;
using codegen::Shape;

struct Grid {
  int rank = 1;  // as kernels see it: at least the program's
  Shape shape = {1, 1, 1, 1};
  std::int64_t row_pitch = 1;  // of the arrays that we allocate
  int leading = 0;             // axes of one cell that were put before those it is declared with

  // As users see it.
  std::span<const std::int64_t> declared_shape() const {
    return std::span(shape).subspan(leading, rank - leading);
  }
  std::int64_t cells() const { return shape[0] * shape[1] * shape[2] * shape[3]; }
  std::int64_t row_length() const { return shape[rank - 1]; }
};

// Refuses a shape of the wrong rank, an empty one, and one whose fields no integer could address.
[[nodiscard]] Result<Grid> make_grid(const codegen::Program& program,
                                     std::span<const std::int64_t> shape,
                                     int which = codegen::main_grid);

// Such as "64x64".
std::string shape_text(std::span<const std::int64_t> shape);

struct Array {
  Buffer buffer;
  codegen::Layout layout;
  int cell_size = 0;  // in bytes
  int components = 1;
  bool is_own = false;  // we allocated it, so nothing else lives between its cells
  Shape ghosts = {};    // layers that the caller has beyond both ends of each axis

  struct Axis {
    std::int64_t extent;
    std::int64_t stride;
  };
  // Those of the grid, then the components.
  std::vector<Axis> axes(const Grid& grid) const;
};

inline int component_count(const Field& field) { return std::max(field.components, 1); }

// Each component by itself, in rows that begin on cache lines.
codegen::Layout own_layout(const Grid& grid, const Field& field);
std::uint64_t own_bytes(const Grid& grid, const Field& field);
// For a new buffer. It is zero for all later work of the queue, and no graph records that.
[[nodiscard]] Result<> zero_once(const Queue& queue, const Buffer& buffer);
// An array in that layout, all zero once the queue has got there.
[[nodiscard]] Result<Array> allocate_array(const Device& device, const Queue& queue,
                                           const Grid& grid, const Field& field);
[[nodiscard]] Result<> check_type(const Field& field, kernport_type type);
// The caller's view, checked against the field and its buffer.
[[nodiscard]] Result<Array> adopt_array(const Grid& grid, const Field& field,
                                        const kernport_array& view);
// The view of a whole buffer in NumPy's C order.
kernport_array dense_view(const Grid& grid, const Field& field, const Buffer& buffer);

}  // namespace kernport::grid
