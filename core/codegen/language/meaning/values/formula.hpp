// Lets the front end write its own arithmetic on values as formulas. A failure is carried along.
#pragma once

#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {

struct Formula {
  Typing* typing = nullptr;
  Place at = 0;
  Result<Value> result;

  Formula with(Op op, const Formula& other) const {
    if (!result || !other.result) return result ? other : *this;
    ++typing->context().operations.evaluated;
    if (const Result<> within = typing->context().check_operations(at); !within)
      return {typing, at, Failure(within.error())};
    return {typing, at, arithmetic(*typing, op, *result, *other.result, at)};
  }

  Formula operator+(const Formula& other) const { return with(Op::add, other); }
  Formula operator-(const Formula& other) const { return with(Op::subtract, other); }
  Formula operator*(const Formula& other) const { return with(Op::multiply, other); }
  Formula operator/(const Formula& other) const { return with(Op::divide, other); }
  Formula operator-() const {
    return result ? Formula{typing, at, prefix(*typing, {Token::minus, at}, *result)} : *this;
  }
};

// term(0) + term(1) + …, from the left. There is at least one.
template <class Term>
Formula sum_over(int count, Term term) {
  Formula sum = term(0);
  for (int at = 1; at < count && sum.result; ++at) sum = sum + term(at);
  return sum;
}

}  // namespace kernport::codegen::language
