// The builder's values and operators.
#pragma once

#include <concepts>
#include <initializer_list>
#include <kernport/builder/node.hpp>
#include <optional>
#include <ranges>

namespace kernport::build {

class Exprs;

// A value in each cell, as `let` makes one: it keeps what the fields held when it was made, and
// a kernel computes it once however often it is used. Numbers and fields convert to it.
class Expr {
 public:
  // Has no value yet. Using it is an error.
  Expr() = default;

  template <std::integral T>
  Expr(T value) : node_(detail::literal(std::to_string(value))) {}
  template <std::floating_point T>
  Expr(T value) : node_(detail::real_literal(static_cast<double>(value))) {}
  template <std::same_as<bool> T>
  requires std::integral<T> Expr(T value)
      : node_(detail::make(
            {.text = value ? "true" : "false", .built_in = value ? "true" : "false"})) {}
  explicit Expr(detail::NodePointer node) : node_(std::move(node)) {}

  // The value at a neighbour: flux[{-1, 0}], or flux[-1] in one dimension.
  [[nodiscard]] Expr operator[](const Exprs& offsets) const;
  // A component of a vector, or of a matrix.
  [[nodiscard]] Expr operator()(const Expr& at) const;
  [[nodiscard]] Expr operator()(const Expr& row, const Expr& column) const;

  const detail::NodePointer& node() const { return node_; }

 private:
  detail::NodePointer node_;
};

// Values in braces, a range of them or of numbers, or one value.
class Exprs : public std::vector<Expr> {
 public:
  Exprs() = default;
  Exprs(std::initializer_list<Expr> list) : std::vector<Expr>(list) {}
  template <std::convertible_to<Expr> One>
  Exprs(const One& one) : Exprs{Expr(one)} {}
  template <std::ranges::range Range>
  requires std::convertible_to<std::ranges::range_reference_t<const Range>, Expr> Exprs(
      const Range& range) {
    for (const auto& each : range) push_back(each);
  }
};

namespace detail {

// Fills the node's slots. Plain numbers become part of its text.
inline Node with_operands(Node node, const Exprs& operands) {
  const std::string form = std::exchange(node.text, {});
  auto next = operands.begin();
  for (const char letter : form) {
    if (letter != '$' || next == operands.end()) {
      node.text += letter;
      continue;
    }
    const NodePointer& operand = next++->node();
    const bool is_number = operand && operand->form == Node::number && !node.text.empty();
    node.text += is_number ? operand->text : "$";
    if (!is_number) node.operands.push_back(operand);
  }
  return node;
}

inline Expr pattern(std::string text, const Exprs& operands, std::string built_in = {}) {
  return Expr(
      make(with_operands({.text = std::move(text), .built_in = std::move(built_in)}, operands)));
}

// Arguments that are given by name, where they have a value.
using Named = std::initializer_list<std::pair<const char*, std::optional<Expr>>>;

// Their slots, to follow those of the other arguments, which they join.
inline std::string add_named(Exprs& arguments, Named named) {
  std::string text;
  for (const auto& [name, value] : named) {
    if (!value) continue;
    text.append(", ").append(name).append(" = $");
    arguments.push_back(*value);
  }
  return text;
}

inline Expr call(const std::string& function, Exprs arguments, Named named = {}) {
  std::string text = function + '(' + slots(arguments.size());
  text += add_named(arguments, named);
  return pattern(text + ')', arguments, function);
}

inline Exprs joined(Exprs first, const Exprs& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

inline Expr prefix(const char* symbol, Precedence precedence, const Expr& x) {
  return Expr(make({Node::prefix, precedence, symbol, {x.node()}}));
}

inline Expr infix(const Expr& a, const char* symbol, Precedence precedence, const Expr& b) {
  return Expr(make({Node::infix, precedence, symbol, {a.node(), b.node()}}));
}

}  // namespace detail

inline Expr Expr::operator[](const Exprs& offsets) const {
  return detail::pattern("$[" + detail::slots(offsets.size(), ",") + ']',
                         detail::joined(*this, offsets));
}
inline Expr Expr::operator()(const Expr& at) const { return detail::pattern("$($)", {*this, at}); }
inline Expr Expr::operator()(const Expr& row, const Expr& column) const {
  return detail::pattern("$($, $)", {*this, row, column});
}

// The operators mean what they do in kernel text: `/` is true division and `%` rounds down.

#define KERNPORT_INFIX(function, symbol, precedence)                    \
  [[nodiscard]] inline Expr function(const Expr& a, const Expr& b) {    \
    return detail::infix(a, symbol, detail::Precedence::precedence, b); \
  }
#define KERNPORT_ARITHMETIC(symbol, precedence)        \
  KERNPORT_INFIX(operator symbol, #symbol, precedence) \
  inline Expr& operator symbol##=(Expr& a, const Expr& b) { return a = a symbol b; }

KERNPORT_ARITHMETIC(+, sum)
KERNPORT_ARITHMETIC(-, sum)
KERNPORT_ARITHMETIC(*, product)
KERNPORT_ARITHMETIC(/, product)
KERNPORT_ARITHMETIC(%, product)
KERNPORT_ARITHMETIC(&, bit_and)
KERNPORT_ARITHMETIC(|, bit_or)
KERNPORT_ARITHMETIC(^, bit_xor)
KERNPORT_ARITHMETIC(<<, shift)
KERNPORT_ARITHMETIC(>>, shift)
KERNPORT_INFIX(floor_div, "//", product)
KERNPORT_INFIX(matmul, "@", product)
KERNPORT_INFIX(power, "**", power)
KERNPORT_INFIX(operator==, "==", comparison)
KERNPORT_INFIX(operator!=, "!=", comparison)
KERNPORT_INFIX(operator<, "<", comparison)
KERNPORT_INFIX(operator<=, "<=", comparison)
KERNPORT_INFIX(operator>, ">", comparison)
KERNPORT_INFIX(operator>=, ">=", comparison)
KERNPORT_INFIX(operator&&, "and", both)
KERNPORT_INFIX(operator||, "or", either)

#undef KERNPORT_ARITHMETIC
#undef KERNPORT_INFIX

[[nodiscard]] inline Expr operator+(const Expr& x) {
  return detail::prefix("+", detail::Precedence::sign, x);
}
[[nodiscard]] inline Expr operator-(const Expr& x) {
  return detail::prefix("-", detail::Precedence::sign, x);
}
[[nodiscard]] inline Expr operator~(const Expr& x) {
  return detail::prefix("~", detail::Precedence::sign, x);
}
[[nodiscard]] inline Expr operator!(const Expr& x) {
  return detail::prefix("not ", detail::Precedence::negation, x);
}

// An exact fraction, rounded once to the type of its use. C++ itself would make -205 / 72 be -2.
[[nodiscard]] inline Expr ratio(std::int64_t numerator, std::int64_t denominator) {
  return Expr(numerator) / denominator;
}

}  // namespace kernport::build
