#include "codegen/lower/boundary.hpp"

#include "codegen/lower/arithmetic.hpp"

namespace kernport::codegen {
namespace {

Value fold_once(const Edge& edge, Value at) {
  const Value n = edge.extent;
  switch (edge.rule) {
    case Rule::periodic: return edge.high ? at - n : at + n;
    case Rule::mirror:
    case Rule::odd_mirror: return edge.high ? n + n - 2 - at : -at;
    case Rule::reflect:
    case Rule::dirichlet:
    case Rule::neumann: return edge.high ? n + n - 1 - at : -at - 1;
    default: return edge.high ? n - 1 : at.like(0);
  }
}

// How far inside the edge a read lands that is `gap` cells past the first one beyond it.
Value depth_after_folding(const Edge& edge, Value gap) {
  const Value n = edge.extent;
  switch (edge.rule) {
    case Rule::periodic: return n - 1 - gap % n;
    case Rule::mirror:
    case Rule::odd_mirror: {
      const Value period = greater(n + n - 2, 1);
      const Value phase = (gap + 1) % period;
      return select(phase < n, phase, period - phase);
    }
    case Rule::reflect:
    case Rule::dirichlet:
    case Rule::neumann: return select(equal(gap / n & 1, 0), gap % n, n - 1 - gap % n);
    default: return gap.like(0);
  }
}

}  // namespace

Value is_beyond(const Edge& edge, Value coordinate) {
  return edge.high ? coordinate >= edge.extent : coordinate < 0;
}

Fold fold(const Edge& edge, Value coordinate, Value outside) {
  const Value n = edge.extent;
  const Value gap = edge.high ? coordinate - n : -coordinate - 1;
  if (!edge.far)
    return {edge.rule, select(outside, fold_once(edge, coordinate), coordinate), outside, outside,
            select(outside, gap, gap.like(0)) * 2 + 1};

  const Value past = greater(gap, 0);
  const Value depth = depth_after_folding(edge, past);
  const Value refolds = past / (edge.rule == Rule::odd_mirror ? greater(n - 1, 1) : n);
  return {edge.rule, select(outside, edge.high ? n - 1 - depth : depth, coordinate), outside,
          outside && equal(refolds & 1, 0), (refolds + 1) * (past * 2 + 1 - n * refolds)};
}

Value apply_rule(const Fold& fold, Value found, Value rule_value) {
  switch (fold.rule) {
    case Rule::constant: return select(fold.outside, rule_value, found);
    case Rule::dirichlet:
    case Rule::odd_mirror: {
      const Value twice = compute(Op::add, rule_value, rule_value);
      return select(fold.flipped, compute(Op::subtract, twice, found), found);
    }
    case Rule::neumann: {
      const Value rise = compute(Op::multiply, fold.slopes.to(found.type()), rule_value);
      return select(fold.outside, compute(Op::add, found, rise), found);
    }
    default: return found;
  }
}

}  // namespace kernport::codegen
