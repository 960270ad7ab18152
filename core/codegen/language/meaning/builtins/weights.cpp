#include "codegen/language/meaning/builtins/weights.hpp"

#include <utility>

namespace kernport::codegen::language {
namespace {

// So few cells keep every number far below the limit on bits.
Literal folded_exactly(const Literal& a, Op op, const Literal& b) {
  return *Literal::fold(op, a, b);
}

// The derivative of Lagrange's polynomial that is 1 in this cell and 0 in the others. It is a
// product of (t - place) / (own place - place), in half cells so that all places are integers.
Literal weight_of(const Stencil& stencil, int cell) {
  std::vector<Literal> coefficients(static_cast<std::size_t>(stencil.derivative) + 1, Literal(0));
  coefficients[0] = Literal(1);
  Literal divisor(1);
  for (int other = stencil.first; other <= stencil.last; ++other) {
    if (other == cell) continue;
    const Literal place(2 * other - stencil.half_cells);
    Literal lower(0);
    for (Literal& coefficient : coefficients) {
      const Literal product = folded_exactly(coefficient, Op::multiply, place);
      lower = std::exchange(coefficient, folded_exactly(lower, Op::subtract, product));
    }
    divisor = folded_exactly(divisor, Op::multiply, Literal(std::int64_t{2} * (cell - other)));
  }
  Literal weight = coefficients.back();
  for (std::int64_t power = 1; power <= stencil.derivative; ++power)
    weight = folded_exactly(weight, Op::multiply, Literal(2 * power));
  return folded_exactly(weight, Op::divide, divisor);
}

}  // namespace

std::vector<Literal> weights_of(const Stencil& stencil) {
  std::vector<Literal> weights;
  for (int cell = stencil.first; cell <= stencil.last; ++cell)
    weights.push_back(weight_of(stencil, cell));
  return weights;
}

}  // namespace kernport::codegen::language
