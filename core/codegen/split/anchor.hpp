// Tells the indices that stay near the cell which a kernel is working on from all others.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

// The cell's coordinate along each axis of the main grid. Empty if there is no such cell.
using Anchor = std::vector<Expr>;

// Op::index.
Anchor anchor_at_index(Graph& graph, int rank);

struct Near {
  int offset = 0;
  bool wraps = false;  // the index itself goes round the axis, whatever the rule
};

// How far the index is from the anchor, if that is a literal.
std::optional<Near> nearness(const Kernel& kernel, const Anchor& anchor, int axis, Expr index);

// The axis, if the node is an extent of the main grid.
std::optional<int> main_axis_measured(const Kernel& kernel, const Node& node);

// Whether the step loads, stores or updates an array or a field.
inline bool touches_memory(const Step& step) {
  return step.kind >= Step::load && step.kind <= Step::update && !step.is_shared;
}
// Of such a step.
inline std::size_t first_index_of(const Step& step) { return step.kind == Step::load ? 0 : 1; }

}  // namespace kernport::codegen
