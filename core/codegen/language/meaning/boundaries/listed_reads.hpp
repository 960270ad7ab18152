// Over an index list, reads at offsets are gathers, and so look like those of `at`. This tells
// them apart, since only they meet masks.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "codegen/ir/program.hpp"

namespace kernport::codegen::language {

struct ListedReads {
  std::vector<Expr> row;  // the cell's coordinates, as i64. Empty unless the kernel follows a list
  std::set<std::size_t> sources;  // positions in the kernel's `gathered`

  // Of such a read of another cell, along the axes of the row.
  std::optional<PerAxis<int>> offset_of(const Graph& graph, Expr read) const {
    if (graph[read].op != Op::gather || !sources.contains(graph[read].payload)) return std::nullopt;
    if (std::ranges::equal(graph.operands(read), row)) return std::nullopt;
    PerAxis<int> offset{};
    for (std::size_t axis = 0; const Expr index : graph.operands(read)) {
      if (index != row[axis])
        offset[axis] = static_cast<int>(graph[graph.operand(index, 1)].payload);
      ++axis;
    }
    return offset;
  }
};

}  // namespace kernport::codegen::language
