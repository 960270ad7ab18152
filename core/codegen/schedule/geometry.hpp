// The grid and the arrays that one run of a kernel meets.
#pragma once

#include <kernport/result.hpp>
#include <map>

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

using Shape = PerAxis<std::int64_t>;

// Cells first, first + step, … below stop.
struct Range {
  std::int64_t first = 0;
  std::int64_t stop = 1;
  std::int64_t step = 1;

  std::int64_t count() const { return stop > first ? (stop - first - 1) / step + 1 : 0; }
  bool operator==(const Range&) const = default;
};

using Box = PerAxis<Range>;

bool is_empty(const Box& box);

// Where a field's cells lie in its buffer, in elements.
struct Layout {
  std::int64_t offset = 0;
  PerAxis<std::int64_t> strides{};
  std::int64_t component_stride = 0;
  // Vectors of up to this many cells are aligned at the start of each row, and the one that holds
  // a row's last cell ends within the buffer.
  int aligned_lanes = 1;
  std::int64_t buffer_elements = 0;
  bool padded = false;    // the rest of that vector is there to be overwritten
  bool zero_row = false;  // the buffer begins with a whole row of zeros, which nothing writes
};

struct Geometry {
  Shape shape = {1, 1, 1, 1};  // of the kernel's grid
  Box box{};
  std::vector<Layout> layouts;        // by field; only those that the kernel touches are read
  bool aliased = false;               // a field that is written shares its cells with another
  std::map<int, Shape> lengths = {};  // by grid, in its own axes: those of the footprint
};

// The cells that the kernel covers. Refuses an `over` whose reads leave the grid with no rule.
[[nodiscard]] Result<Box> covered_box(const Program& program, const Kernel& kernel,
                                      const Shape& shape);

constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr int divide_down(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }

}  // namespace kernport::codegen
