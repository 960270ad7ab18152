// A number of the text, exact until it takes a type: a fraction, a signed zero, infinity or NaN.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "codegen/ir/graph.hpp"

namespace kernport::codegen::language {

// Whatever returns an optional gives nothing if the result would exceed max_literal_bits.
class Literal {
 public:
  struct Fraction;

  explicit Literal(std::int64_t whole);
  explicit Literal(Fraction fraction);

  // `spelling` is a number that the lexer has accepted.
  static std::optional<Literal> parse(std::string_view spelling);
  static Literal pi();
  static Literal infinity();
  static Literal nan();

  // As in Python: 2.0 and 4 / 2 are floats, though whole.
  bool is_float() const;
  bool is_whole() const;
  bool is_finite() const;
  bool is_zero() const;
  // How many 64-bit words it fills, which is 0 for everyday numbers.
  std::size_t bulk() const;

  Literal as_float() const;
  Literal negated() const;
  Literal magnitude() const;

  // Whether `fold` knows the result of a binary operation.
  static bool folds(Op op, const Literal& a, const Literal& b);
  static std::optional<Literal> fold(Op op, const Literal& a, const Literal& b);
  // This is finite and the exponent is whole.
  std::optional<Literal> power(const Literal& exponent) const;
  // Both are finite.
  std::strong_ordering compare(const Literal& other) const;

  // Whether an integer type holds it, or a float type rounds it to less than infinity.
  bool fits(Type type) const;
  // The value after a cast to `type`, as a constant of widened(type).
  std::uint64_t bits(Type type) const;
  // Truncated, and held to the range of i64.
  std::int64_t saturated() const;

 private:
  std::shared_ptr<const Fraction> fraction_;
};

}  // namespace kernport::codegen::language
