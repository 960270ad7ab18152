// Lowers a kernel's expressions for one vector of cells.
#pragma once

#include <functional>

#include "codegen/lower/bounds.hpp"
#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

struct Cells {
  Point first;  // along the last axis that may be a vector, with the coordinate of each lane
  int lanes = 1;
  std::function<Value(const Access&)> read;
  int step = 0;                    // how many steps of this launch come before
  const Bounds* bounds = nullptr;  // if given, i64 arithmetic is done in 32 bits where they suffice
};

// The values of some nodes of the kernel.
class Evaluation {
 public:
  // `nodes` are in dependency order.
  Evaluation(const Signature& frame, const Kernel& kernel, std::span<const Expr> nodes,
             Cells cells);

  Value operator[](Expr expr) const { return *values_[Graph::position(expr)]; }

  // Says what a node is, which every Op::result needs before it is used.
  void give(Expr expr, Value value) { values_[Graph::position(expr)] = value; }
  // Lowers a node that was not among the first, with all that it still lacks.
  Value need(Expr root);
  // Gives the values so far their names in the source.
  void name_values() const;

 private:
  Value lower(Expr expr) const;
  Value coordinate(int axis) const;

  const Signature& frame_;
  const Kernel& kernel_;
  Cells cells_;
  std::vector<std::optional<Value>> values_;
};

// first, first + 1, … in that many lanes.
Value count_from(Value first, int lanes);

}  // namespace kernport::codegen
