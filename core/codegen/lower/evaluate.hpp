// Lowers a kernel's expressions for one vector of cells.
#pragma once

#include <functional>

#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

struct Cells {
  Point first;  // along the last axis that may be a vector, with the coordinate of each lane
  int lanes = 1;
  std::function<Value(const Access&)> read;
  int step = 0;  // how many steps of this launch come before
};

// The values of some nodes of the kernel.
class Evaluation {
 public:
  // `nodes` are in dependency order.
  Evaluation(const Signature& frame, const Kernel& kernel, std::span<const Expr> nodes,
             const Cells& cells);

  Value operator[](Expr expr) const { return values_[Graph::position(expr)]; }

 private:
  Value lower(Expr expr, const Cells& cells) const;
  Value coordinate(const Cells& cells, int axis) const;

  const Signature& frame_;
  const Kernel& kernel_;
  std::vector<Value> values_;
};

// The values that the kernel's boundary rules take.
Evaluation evaluate_rules(const Signature& frame, const Kernel& kernel, int step = 0);

// first, first + 1, … in that many lanes.
Value count_from(Value first, int lanes);

}  // namespace kernport::codegen
