// OpenCL's functions of integers, at the width of their arguments. Whatever may overflow is done
// without a sign, and narrow integers are widened first.
#include "codegen/lower/library/library.hpp"

namespace kernport::codegen::library {
namespace {

int width(Value x) { return bits_of(x.type()); }
std::uint64_t all_ones(int count) { return ~std::uint64_t{0} >> (64 - count); }
std::uint64_t largest(Type type) { return all_ones(bits_of(type) - (is_signed(type) ? 1 : 0)); }

// The same number, in a type that can be computed with.
Value wide(Value x) { return x.to(widened(x.type())); }

// Its bits, with zeros above them.
Value word(Value x) {
  const Value extended = x.to(unsigned_like(x.type()));
  return width(x) < 32 ? extended & all_ones(width(x)) : extended;
}

// In a type that holds any product of two, and a third added. Not for 64 bits.
Value roomy(Value x) { return x.to(x.type() == Type::u32 ? Type::u64 : Type::i64); }

Value clamped(Value exact, Type type) {
  if (is_signed(exact.type())) exact = greater(exact, is_signed(type) ? ~largest(type) : 0);
  return lesser(exact, largest(type)).to(type);
}

// The end of a signed type's range on the side of zero where `x` is.
Value end_toward(Value x) { return (x >> (width(x) - 1)) ^ largest(x.type()); }

Value saturated_sum(Value x, Value y, Value) {
  if (width(x) < 32) return clamped(wide(x) + wide(y), x.type());
  const Value sum = (word(x) + word(y)).to(x.type());
  if (is_unsigned(x.type())) return select(sum < x, x.like(-1), sum);
  return select(((x ^ sum) & (y ^ sum)) < 0, end_toward(x), sum);
}

Value saturated_difference(Value x, Value y, Value) {
  if (width(x) < 32) return clamped(wide(x) - wide(y), x.type());
  const Value difference = (word(x) - word(y)).to(x.type());
  if (is_unsigned(x.type())) return select(x < y, x.like(0), difference);
  return select(((x ^ y) & (x ^ difference)) < 0, end_toward(x), difference);
}

Value saturated_multiply_add(Value x, Value y, Value z) {
  if (width(x) < 64) return clamped(roomy(x) * roomy(y) + roomy(z), x.type());
  const Value low = word(x) * word(y) + word(z);
  const Value high = word(use("mul_hi", {x, y})) + select(low < word(z), low.like(1), low.like(0));
  if (is_unsigned(x.type())) return select(equal(high, 0), low, low.like(-1));
  const Value top = (high + word(z >> 63)).to(Type::i64);
  return select(equal(top, low.to(Type::i64) >> 63), low.to(Type::i64), end_toward(top));
}

Value high_product(Value x, Value y, Value) {
  if (width(x) < 64) return (roomy(x) * roomy(y) >> width(x)).to(x.type());
  if (is_signed(x.type())) {
    const Value excess = word((x >> 63) & y) + word((y >> 63) & x);
    return (use("mul_hi", {word(x), word(y)}) - excess).to(x.type());
  }
  const auto low = [](Value value) { return value & all_ones(32); };
  const Value first = (x >> 32) * low(y) + (low(x) * low(y) >> 32);
  const Value second = low(x) * (y >> 32) + low(first);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

Value short_product(Value x, Value y, Value) {
  const auto low_24 = [](Value value) {
    const Value bits = word(value) & all_ones(24);
    return is_signed(value.type()) ? (bits ^ 1 << 23) - (1 << 23) : bits;
  };
  return (low_24(x) * low_24(y)).to(x.type());
}

Value wrapping_sum(Value x, Value y) { return (word(x) + word(y)).to(x.type()); }

Value distance(Value x, Value y, Value) {
  return select(wide(x) < wide(y), word(y) - word(x), word(x) - word(y)).to(x.type());
}

Value mean_down(Value x, Value y, Value) {
  return ((wide(x) & wide(y)) + ((wide(x) ^ wide(y)) >> 1)).to(x.type());
}

Value mean_up(Value x, Value y, Value) {
  return ((wide(x) | wide(y)) - ((wide(x) ^ wide(y)) >> 1)).to(x.type());
}

// Adds neighbouring counts of 1, 2 and 4 bits, and then all the bytes.
Value count_ones(Value x, Value, Value) {
  if (!is_unsigned(widened(x.type()))) return use("popcount", {word(x)}).to(x.type());
  const std::uint64_t ones = all_ones(width(x));
  const Value pairs = x - (x >> 1 & ones / 3);
  const Value nibbles = (pairs & ones / 5) + (pairs >> 2 & ones / 5);
  return ((nibbles + (nibbles >> 4)) & ones / 17) * (ones / 255) >> (width(x) - 8);
}

Value count_leading_zeros(Value x, Value, Value) {
  if (!is_unsigned(widened(x.type())))
    return (use("clz", {word(x)}) - (width(word(x)) - width(x))).to(x.type());
  for (int by = 1; by < width(x); by *= 2) x = x | x >> by;
  return x.like(width(x)) - use("popcount", {x});
}

Value rotate_left(Value x, Value count, Value) {
  const Value up = word(count) & (width(x) - 1);
  const Value down = (up.like(0) - up) & (width(x) - 1);
  return (word(x) << up | word(x) >> down).to(x.type());
}

Value sign_of_integer(Value x, Value, Value) {
  return lesser(is_signed(x.type()) ? greater(x, -1) : x, 1);
}

Value blend_bits(Value x, Value y, Value mask) {
  return (word(x) ^ ((word(x) ^ word(y)) & word(mask))).to(x.type());
}

constexpr auto integers = std::to_array<Recipe>({
    {"abs_diff", distance},
    {"add_sat", saturated_sum},
    {"sub_sat", saturated_difference},
    {"mad_sat", saturated_multiply_add},
    {"hadd", mean_down},
    {"rhadd", mean_up},
    {"mul_hi", high_product},
    {"mad_hi",
     [](Value x, Value y, Value z) {
       return wrapping_sum(use("mul_hi", {x, y}), z);
     }},
    {"mul24", short_product},
    {"mad24",
     [](Value x, Value y, Value z) {
       return wrapping_sum(use("mul24", {x, y}), z);
     }},
    {"clz", count_leading_zeros},
    {"popcount", count_ones},
    {"rotate", rotate_left},
    {"sign", sign_of_integer},
    {"bitselect", blend_bits},
});

}  // namespace

std::span<const Recipe> integer_recipes() { return integers; }

}  // namespace kernport::codegen::library
