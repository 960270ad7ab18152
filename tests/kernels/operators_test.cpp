// Every operator, conversion and math function on the values where implementations differ.
// The expected values come from the reference's operations, and not through the front end.
#include <fmt/core.h>

#include <cmath>

#include "codegen/ir/functions.hpp"
#include "kernels/table.hpp"
#include "support/reference/operations.hpp"

namespace kernport::test {
namespace {

using codegen::all_types;
using codegen::Op;

using Operators = KernelTest;
KERNPORT_ON_EVERY_BACKEND(Operators);

Type computed_in(Type type) { return type == Type::boolean ? Type::i32 : widened(type); }

struct Operand {
  std::string text;
  Table::Expected value;
};

Operand add_input(Table& table, std::string_view letter, const Numbers& numbers) {
  const std::string name = fmt::format("{}_{}", letter, name_of(numbers.type()));
  table.input(name, numbers);
  return {name, [numbers](std::size_t cell) { return numbers[cell]; }};
}

Operand literal(Type type, Exact value) {
  return {fmt::format("({})", value), [=](std::size_t) { return number_of(type, value); }};
}

// Every pair of the type's edge values, and then random ones.
std::pair<Operand, Operand> add_pairs(Table& table, Type type) {
  Dice dice{std::uint64_t(type)};
  Numbers left = random_numbers(dice, type, 1203);
  Numbers right = random_numbers(dice, type, left.size());
  std::size_t cell = 0;
  for (const Number first : edge_values(type)) {
    for (const Number second : edge_values(type)) {
      left.set(cell, first);
      right.set(cell++, second);
    }
  }
  return {add_input(table, "a", left), add_input(table, "b", right)};
}

struct Operator {
  std::string_view form;
  Op op;
};

// clang-format off
constexpr auto for_all = std::to_array<Operator>({
    {"-{0}", Op::negate}, {"abs({0})", Op::abs}, {"{0} + {1}", Op::add},
    {"{0} - {1}", Op::subtract}, {"{0} * {1}", Op::multiply}, {"{0} // {1}", Op::floor_divide},
    {"{0} % {1}", Op::modulo}, {"min({0}, {1})", Op::min}, {"max({0}, {1})", Op::max},
    {"{0} < {1}", Op::less}, {"{0} <= {1}", Op::less_equal}, {"{1} > {0}", Op::less},
    {"{1} >= {0}", Op::less_equal}, {"{0} == {1}", Op::equal}, {"{0} != {1}", Op::not_equal}});
constexpr auto for_integers = std::to_array<Operator>({
    {"~{0}", Op::bit_not}, {"{0} & {1}", Op::bit_and}, {"{0} | {1}", Op::bit_or},
    {"{0} ^ {1}", Op::bit_xor}, {"{0} << {1}", Op::shift_left}, {"{0} >> {1}", Op::shift_right}});
// clang-format on

Operand applied(const Operator& what, Type type, const Operand& left, const Operand& right) {
  return {fmt::format(fmt::runtime(what.form), left.text, right.text), [=](std::size_t cell) {
            return compute(what.op, convert(left.value(cell), type),
                           convert(right.value(cell), type));
          }};
}

void expect(Table& table, const Operand& result) {
  table.expect(result.text, result.value(0).type, result.value);
}

void expect_cast(Table& table, Type type, const Operand& from) {
  table.expect(fmt::format("{}({})", name_of(type), from.text), type,
               [=](std::size_t cell) { return convert(from.value(cell), type); });
}

TEST_P(Operators, OnFloats) {
  Table table;
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    const auto [a, b] = add_pairs(table, type);
    for (const Operator& each : for_all) expect(table, applied(each, widened(type), a, b));
    expect(table, applied({"{0} / {1}", Op::divide}, widened(type), a, b));
  }
  table.check(device());
}

TEST_P(Operators, OnIntegers) {
  Table table;
  for (const Type type : all_types) {
    if (!is_integer(type)) continue;
    const auto [a, b] = add_pairs(table, type);
    for (const Operator& each : for_all) expect(table, applied(each, widened(type), a, b));
    for (const Operator& each : for_integers) expect(table, applied(each, widened(type), a, b));
  }
  table.check(device());
}

// A known operand invites shortcuts, such as x * 0 = 0, that the edge values disprove.
TEST_P(Operators, WithALiteral) {
  Table table;
  for (const Type type : {Type::f32, Type::f64, Type::i32, Type::i64, Type::u32, Type::u64}) {
    const Operand a = add_pairs(table, type).first;
    const auto with = [&](const Operator& what, std::initializer_list<Exact> values) {
      for (const Exact value : values)
        if (value >= 0 || !is_unsigned(type))
          expect(table, applied(what, type, a, literal(type, value)));
    };
    with({"{0} + {1}", Op::add}, {0});
    with({"{0} * {1}", Op::multiply}, {0, -1});
    with({"max({0}, {1})", Op::max}, {0});
    expect(table, applied({"{0} - {1}", Op::subtract}, type, literal(type, 0), a));
    expect(table, applied({"{0} - {1}", Op::subtract}, type, a, a));
    expect(table, applied({"{0} == {1}", Op::equal}, type, a, a));
    if (is_float(type)) {
      with({"{0} / {1}", Op::divide}, {3, 0});
    } else {
      with({"{0} // {1}", Op::floor_divide}, {0, -1, 8, -7});
      with({"{0} % {1}", Op::modulo}, {0, -1, 8, -7});
      with({"{0} << {1}", Op::shift_left}, {31, 32, 64});
      with({"{0} >> {1}", Op::shift_right}, {31, 32, 64});
    }
  }
  table.check(device());
}

TEST_P(Operators, MixedOperandsGoToTheFloatOrTheWiderType) {
  Table table;
  std::map<Type, std::pair<Operand, Operand>> inputs;
  for (const Type type : all_types) inputs[type] = add_pairs(table, type);
  for (const Type first : all_types) {
    for (const Type second : all_types) {
      const Type left = computed_in(first);
      const Type right = computed_in(second);
      const bool alike = is_float(left) == is_float(right);
      const bool needs_cast = alike && left != right && size_of(left) == size_of(right);
      if (second < first || needs_cast) continue;
      const Type type = (alike ? size_of(left) > size_of(right) : is_float(left)) ? left : right;
      const Operator times{"{0} * {1}", Op::multiply};
      expect_cast(table, Type::f64,
                  applied(times, type, inputs[first].first, inputs[second].second));
    }
  }
  table.check(device());
}

// The limits of each integer type and ties of each float type, with their nearest neighbours.
// Just beside a tie, a conversion that goes through a third type rounds the wrong way.
Numbers hard_to_convert(Type type) {
  std::vector<Exact> marks = {0.5, 1.5, 2.5, 65504, 65520, 0x1.ffp127, 0x1.ffffffp127};
  for (const int exponent : {-150, -134, -25, 7, 8, 15, 16, 31, 32, 63, 64})
    for (const Exact factor : {1, 3}) marks.push_back(std::ldexp(factor, exponent));
  for (const int exponent : {0, 14, 30, 31, 62, 63})
    for (const int precision : {8, 11, 24, 53})
      for (const Exact halves : {1, 3})
        marks.push_back(std::ldexp(1 + std::ldexp(halves, -precision), exponent));

  std::vector<Number> hard = edge_values(type);
  for (const Exact mark : marks)
    for (const Exact value : {mark, -mark})
      for (const int step : {-1, 0, 1})
        hard.push_back(wrapped(type, number_of(type, value).bits + std::uint64_t(step)));
  Dice dice{std::uint64_t(type)};
  Numbers numbers(type, 1003);
  for (std::size_t at = 0; at < numbers.size(); ++at)
    numbers.set(at, at < hard.size() ? hard[at] : wrapped(type, dice.bits()));
  return numbers;
}

TEST_P(Operators, CastsBetweenAllTypes) {
  Table table;
  for (const Type from : all_types) {
    const Operand a = add_input(table, "a", hard_to_convert(from));
    for (const Type to : all_types) expect_cast(table, to, a);
  }
  table.check(device());
}

// In last places: what OpenCL and CUDA allow themselves, and a little for the host's library.
int tolerance_of(std::string_view function) {
  for (const std::string_view exact : {"sqrt", "fma", "logb", "floor", "ceil", "trunc", "round",
                                       "rint", "fmod", "remainder", "nextafter", "fdim"})
    if (function == exact) return 0;
  for (const std::string_view loose : {"pow", "erf", "erfc", "tgamma", "lgamma"})
    if (function == loose) return 24;
  return 8;
}

// C leaves the sign of a zero from fmin open, and the language that of a NaN. Near its roots,
// lgamma promises nothing.
bool takes_edge_values(std::string_view function) {
  return function != "lgamma" && function != "copysign" && function != "fmin" && function != "fmax";
}

void check_math_functions(const Device& device, Type type) {
  Table table;
  const auto [a, b] = add_pairs(table, type);
  Dice dice(0);
  Numbers large(type, 1203);
  Numbers any(type, large.size());
  for (std::size_t cell = 0; cell < large.size(); ++cell) {
    large.set(cell, number_of(type, dice.between(3000, 99000) / 1000.0L));
    any.set(cell, number_of(type, dice.between(-99000, 99000) / 1000.0L + 1e-4L));
  }
  const std::array edgy = {a, b, add_input(table, "c", any)};
  const std::array tame = {add_input(table, "d", large), edgy[2], edgy[2]};

  for (const codegen::MathFunction& function : codegen::functions) {
    if (function.kind != codegen::MathFunction::c99) continue;  // tests/features has the others
    const std::array operands = takes_edge_values(function.name) ? edgy : tame;
    std::string call = fmt::format("{}({}", function.name, operands[0].text);
    for (int at = 1; at < function.arity; ++at) call += ", " + operands.at(at).text;
    const auto expected = [=](std::size_t cell) {
      return call_function(function.name, operands[0].value(cell), operands[1].value(cell),
                           operands[2].value(cell));
    };
    table.expect(call + ")", type, expected, tolerance_of(function.name));
  }
  table.check(device);
}

TEST_P(Operators, MathFunctionsOfF32AreNearTheCLibrarys) {
  check_math_functions(device(), Type::f32);
}

TEST_P(Operators, MathFunctionsOfF64AreNearTheCLibrarys) {
  check_math_functions(device(), Type::f64);
}

}  // namespace
}  // namespace kernport::test
