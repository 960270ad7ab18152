#include "codegen/schedule/extents.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

// Short of the ends of i64, so that a sum of two can be checked after it is made.
constexpr std::int64_t extent_limit = std::int64_t{1} << 62;

struct Extent {
  enum State : std::uint8_t { known, awaits_data, overflows };
  State state = known;
  std::int64_t cells = 0;
};

Extent checked_extent(std::int64_t cells) {
  if (cells <= -extent_limit || cells >= extent_limit) return {Extent::overflows};
  return {Extent::known, cells};
}

Extent product_of_extents(std::int64_t a, std::int64_t b) {
  if (b != 0 && std::abs(a) > extent_limit / std::abs(b)) return {Extent::overflows};
  return checked_extent(a * b);
}

Extent combine_extents(Op op, std::int64_t a, std::int64_t b) {
  const std::int64_t floor = b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  const std::int64_t count = b < 0 ? 62 : std::min<std::int64_t>(b, 62);
  switch (op) {
    case Op::negate: return checked_extent(-a);
    case Op::add: return checked_extent(a + b);
    case Op::subtract: return checked_extent(a - b);
    case Op::multiply: return product_of_extents(a, b);
    case Op::floor_divide: return checked_extent(floor);
    case Op::modulo: return checked_extent(b == 0 ? 0 : a - floor * b);
    case Op::min: return checked_extent(std::min(a, b));
    case Op::max: return checked_extent(std::max(a, b));
    case Op::shift_left: return product_of_extents(a, std::int64_t{1} << count);
    default: return checked_extent(a >> count);
  }
}

class ExtentValues {
 public:
  ExtentValues(const Program& program, const GivenShapes& given)
      : program_(program), given_(given) {
    while (values_.size() < program.extents.size())
      values_.push_back(value_of(static_cast<Expr>(values_.size())));
  }

  Extent along(int grid, int axis) const {
    if (const auto expr = program_.grids[grid].extents[axis])
      return values_[Graph::position(*expr)];
    const auto found = given_.find(grid);
    return found == given_.end() ? Extent{Extent::awaits_data}
                                 : checked_extent(found->second[axis]);
  }

 private:
  Extent value_of(Expr expr) const {
    const Node node = program_.extents[expr];
    if (node.op == Op::constant) return checked_extent(static_cast<std::int64_t>(node.payload));
    if (node.op == Op::length)
      return along(static_cast<int>(node.payload / max_rank),
                   static_cast<int>(node.payload % max_rank));
    const Extent a = values_[Graph::position(program_.extents.operands(expr).front())];
    const Extent b = values_[Graph::position(program_.extents.operands(expr).back())];
    const Extent::State worst = std::max(a.state, b.state);
    return worst == Extent::known ? combine_extents(node.op, a.cells, b.cells) : Extent{worst};
  }

  const Program& program_;
  const GivenShapes& given_;
  std::vector<Extent> values_;
};

}  // namespace

Result<std::optional<Shape>> shape_of(const Program& program, int grid, const GivenShapes& given) {
  const ExtentValues values(program, given);
  const GridShape& declared = program.grids[grid];
  Shape shape = {1, 1, 1, 1};
  for (int axis = 0; axis < declared.rank; ++axis) {
    const auto [state, cells] = values.along(grid, axis);
    if (state == Extent::awaits_data) return std::nullopt;
    if (state == Extent::overflows)
      return refuse("'{}' is too large: its extent along axis {} overflows", declared.name, axis);
    if (cells < 1)
      return refuse("'{}' has no cells: its extent along axis {} comes to {}", declared.name, axis,
                    cells);
    shape[axis] = cells;
  }
  return shape;
}

}  // namespace kernport::codegen
