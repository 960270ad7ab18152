#include "codegen/language/meaning/values/expansions.hpp"

#include <bit>
#include <limits>

#include "codegen/ir/functions.hpp"

namespace kernport::codegen::language {
namespace {

// Shorthand for nodes whose type follows from their operands.
class Nodes {
 public:
  explicit Nodes(Typing& typing) : typing_(typing) {}

  Type type_of(Expr x) const { return typing_.graph()[x].type; }

  Expr like(Expr x, const Literal& value) { return typing_.constant(value, type_of(x)); }
  Expr like(Expr x, std::int64_t value) { return like(x, Literal(value)); }
  Expr two_to(Expr x, int exponent) { return like(x, *Literal(2).power(Literal(exponent))); }

  Expr abs(Expr x) { return typing_.make(Op::abs, type_of(x), {x}); }
  Expr binary(Op op, Expr a, Expr b) { return typing_.make(op, type_of(a), {a, b}); }
  Expr test(Op op, Expr a, Expr b) { return typing_.make(op, Type::boolean, {a, b}); }
  Expr select(Expr condition, Expr a, Expr b) {
    return typing_.make(Op::select, type_of(a), {condition, a, b});
  }
  Expr call(std::string_view name, std::initializer_list<Expr> arguments) {
    return typing_.make(Op::call, type_of(*arguments.begin()), arguments, call_of(name).payload);
  }
  Expr is_negative(Expr x) { return test(Op::less, x, like(x, 0)); }
  Expr has_bit(Expr x, int bit) {
    const Expr masked =
        binary(Op::bit_and, x, typing_.make(Op::constant, type_of(x), {}, 1ULL << bit));
    return typing_.convert(masked, Type::boolean);
  }

 private:
  Typing& typing_;
};

// The exponents of normal floats, and the bits of a significand.
struct Exponents {
  int lowest;
  int highest;
  int precision;
};

Exponents exponents_of(Type type) {
  return type == Type::f32 ? Exponents{-126, 127, 24} : Exponents{-1022, 1023, 53};
}

// The exponent is a constant, and not negative.
Expr fixed_power(Nodes nodes, Expr base, std::uint64_t exponent) {
  std::optional<Expr> product;
  for (; exponent != 0; exponent >>= 1U) {
    if (exponent % 2 == 1) product = product ? nodes.binary(Op::multiply, *product, base) : base;
    if (exponent > 1) base = nodes.binary(Op::multiply, base, base);
  }
  return product ? *product : nodes.like(base, 1);
}

// 2 to an i32 that is the exponent of a normal float, in the type of `x`.
Expr power_of_two(Nodes nodes, Expr x, Expr exponent) {
  const auto highest = static_cast<unsigned>(exponents_of(nodes.type_of(x)).highest);
  const Expr negative = nodes.is_negative(exponent);
  const Expr count = nodes.abs(exponent);
  const Expr one = nodes.like(x, 1);
  Expr product = one;
  for (int bit = 0; bit < std::popcount(highest); ++bit) {
    const Expr small = nodes.two_to(x, -(1 << bit));
    const Expr factor = nodes.select(negative, small, nodes.two_to(x, 1 << bit));
    const Expr wanted = nodes.select(nodes.has_bit(count, bit), factor, one);
    product = bit == 0 ? wanted : nodes.binary(Op::multiply, product, wanted);
  }
  return product;
}

}  // namespace

Operation call_of(std::string_view name) { return {Op::call, find_function(name).value()}; }

Expr integer_power(Typing& typing, Expr base, Expr exponent) {
  Nodes nodes(typing);
  const Type type = nodes.type_of(base);
  const int value_bits = bits_of(type) - (is_signed(type) ? 1 : 0);
  if (const Node node = typing.graph()[exponent];
      node.op == Op::constant && static_cast<int>(std::bit_width(node.payload)) <= value_bits)
    return fixed_power(nodes, base, node.payload);

  const Expr one = nodes.like(base, 1);
  Expr square = base;
  Expr product = nodes.select(nodes.has_bit(exponent, 0), base, one);
  for (int bit = 1; bit < value_bits; ++bit) {
    square = nodes.binary(Op::multiply, square, square);
    product = nodes.binary(Op::multiply, product,
                           nodes.select(nodes.has_bit(exponent, bit), square, one));
  }
  if (!is_signed(type)) return product;
  // The powers of 1 and -1 hang on the lowest bit alone, so theirs are right already.
  const Expr vanishes = nodes.test(Op::not_equal, nodes.abs(base), one);
  const Expr zero = nodes.like(base, 0);
  return nodes.select(nodes.test(Op::logical_and, nodes.is_negative(exponent), vanishes), zero,
                      product);
}

Expr scale_by_power_of_two(Typing& typing, Expr x, Expr exponent) {
  Nodes nodes(typing);
  const Exponents normal = exponents_of(nodes.type_of(x));
  const auto clamp = [&](Expr n, int least, int most) {
    if (is_signed(nodes.type_of(n))) n = nodes.binary(Op::max, n, nodes.like(n, least));
    return nodes.binary(Op::min, n, nodes.like(n, most));
  };
  Expr rest = typing.convert(clamp(exponent, -4 * normal.highest, 4 * normal.highest), Type::i32);

  // Two strides bring the exponent into range. A stride down stops a significand short of the
  // subnormals, so that whatever it rounds is too small to survive the last product.
  for (int stride = 0; stride < 2; ++stride) {
    const Expr up = nodes.test(Op::less, nodes.like(rest, normal.highest), rest);
    const Expr down = nodes.test(Op::less, rest, nodes.like(rest, normal.lowest));
    const auto by_direction = [&](auto constant) {
      const Expr stay = constant(0);
      const Expr otherwise = nodes.select(down, constant(normal.lowest + normal.precision), stay);
      return nodes.select(up, constant(normal.highest), otherwise);
    };
    x = nodes.binary(Op::multiply, x, by_direction([&](int n) { return nodes.two_to(x, n); }));
    rest =
        nodes.binary(Op::subtract, rest, by_direction([&](int n) { return nodes.like(rest, n); }));
  }
  return nodes.binary(Op::multiply, x,
                      power_of_two(nodes, x, clamp(rest, normal.lowest, normal.highest)));
}

Expr is_nan(Typing& typing, Expr x) { return Nodes(typing).test(Op::not_equal, x, x); }

Expr is_infinite(Typing& typing, Expr x) {
  Nodes nodes(typing);
  const Expr size = nodes.abs(x);
  return nodes.test(Op::equal, size, nodes.like(x, Literal::infinity()));
}

Expr is_finite(Typing& typing, Expr x) {
  Nodes nodes(typing);
  const Expr size = nodes.abs(x);
  return nodes.test(Op::less, size, nodes.like(x, Literal::infinity()));
}

Expr is_normal(Typing& typing, Expr x) {
  Nodes nodes(typing);
  const Expr finite = is_finite(typing, x);
  const Expr least = nodes.two_to(x, exponents_of(nodes.type_of(x)).lowest);
  return nodes.test(Op::logical_and, finite, nodes.test(Op::less_equal, least, nodes.abs(x)));
}

Expr sign_bit(Typing& typing, Expr x) {
  Nodes nodes(typing);
  return nodes.is_negative(nodes.call("copysign", {nodes.like(x, 1), x}));
}

Expr binary_exponent(Typing& typing, Expr x) {
  Nodes nodes(typing);
  const Expr exponent = typing.convert(nodes.call("logb", {x}), Type::i32);
  const Expr of_nan = nodes.like(exponent, std::numeric_limits<std::int32_t>::max());
  return nodes.select(is_nan(typing, x), of_nan, exponent);
}

Expr round_to_i64(Typing& typing, Expr x) {
  return typing.convert(Nodes(typing).call("round", {x}), Type::i64);
}

Expr rint_to_i64(Typing& typing, Expr x) {
  return typing.convert(Nodes(typing).call("rint", {x}), Type::i64);
}

}  // namespace kernport::codegen::language
