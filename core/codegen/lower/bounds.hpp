// The least and the most that each integer of a kernel can be. With them, indices need fewer bits
// and fewer checks.
#pragma once

#include <limits>

#include "codegen/schedule/choose.hpp"

namespace kernport::codegen {

// Both ends belong to it. The widest says nothing, and is all that is ever said of a u64.
struct Bound {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::int64_t high = std::numeric_limits<std::int64_t>::max();

  bool lies_in(const Bound& other) const { return low >= other.low && high <= other.high; }
  bool fits(Type type) const;
};

// A coordinate of an item in its group, or of the group in the grid.
struct GroupCoordinate {
  int axis = 0;
  bool is_local = false;
};

// Which the node is, if any: they are the remainder and quotient of an index by the group's side.
std::optional<GroupCoordinate> group_coordinate(const Kernel& kernel, Expr expr);

class Bounds {
 public:
  // Of the footprint's nodes, under a plan with this type of index.
  Bounds(const Task& task, Type index);

  const Graph& graph() const { return kernel_.graph; }
  Bound operator[](Expr expr) const { return bounds_[Graph::position(expr)]; }

  // Works these nodes out again, for one item of any group. They are in dependency order.
  void focus(std::span<const Expr> nodes, const PerAxis<int>& item);

 private:
  void find(std::span<const Expr> nodes);
  Bound of(Expr expr) const;
  Bound of_index(int axis) const;
  Bound of_result(const Step& step) const;
  Bound of_cells(const Source& source) const;

  const Program& program_;
  const Kernel& kernel_;
  Type index_;
  std::optional<PerAxis<int>> item_;
  std::vector<Bound> bounds_;
};

}  // namespace kernport::codegen
