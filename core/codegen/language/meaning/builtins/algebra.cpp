#include "codegen/language/meaning/builtins/algebra.hpp"

#include <bit>

#include "codegen/language/meaning/values/formula.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

constexpr int most_rows_inverted = 8;

// The scalars of a value, for formulas.
struct Entries {
  Typing& typing;
  const Value& value;
  Place at;

  Formula operator()(int position) const {
    return {&typing, at, Value{value.scalars()[static_cast<std::size_t>(position)].form, value.at}};
  }
  Formula operator()(int row, int column) const {
    return (*this)(row * value.dimensions().columns + column);
  }
};

Entries entries(const Invocation& call, std::size_t argument = 0) {
  return {call.typing, call.arguments[argument], call.name.at};
}

// `fits` says whether the arguments are `wanted`.
Result<> require(const Invocation& call, bool fits, std::string_view wanted) {
  if (fits) return {};
  std::string found;
  for (const Value& argument : call.arguments)
    found += (found.empty() ? "" : " and ") + describe(argument.dimensions());
  return call.typing.text().error(call.name.at, "'{}' takes {}, not {}", call.name.text, wanted,
                                  found);
}

Dimensions first_dimensions(const Invocation& call) { return call.arguments[0].dimensions(); }
bool is_vector(Dimensions dimensions) { return !dimensions.is_scalar() && !dimensions.is_matrix(); }

Result<Value> length(const Invocation& call) {
  KERNPORT_TRY(require(call, !call.arguments[0].is_scalar(), "a vector or a matrix"));
  return Value{Literal(first_dimensions(call).length()), call.name.at};
}

Result<Value> range(const Invocation& call) {
  const Text& text = call.typing.text();
  std::vector<std::int64_t> parts;
  for (const Value& argument : call.arguments) {
    KERNPORT_LET(part, literal_between(call.context(), argument, "a part of this range", -(1 << 30),
                                       1 << 30));
    parts.push_back(part);
  }
  if (parts.size() > 3)
    return text.error(call.name.at, "'range' takes 1 to 3 arguments, not {}", parts.size());
  if (parts.size() == 1) parts.insert(parts.begin(), 0);
  const std::int64_t step = parts.size() == 3 ? parts[2] : 1;
  if (step == 0) return text.error(call.arguments[2].at, "a range's step cannot be 0");
  const std::int64_t count = (parts[1] - parts[0] + step - (step > 0 ? 1 : -1)) / step;
  if (count <= 0) return text.error(call.name.at, "this range is empty, which a vector cannot be");
  KERNPORT_LET(dimensions, dimensions_for(text, count, 0, call.name.at));
  return generate(call.context(), dimensions, call.name.at, [&](int position) {
    return Value{Literal(parts[0] + position * step), call.name.at};
  });
}

template <Op op>
Result<Value> folded(const Invocation& call) {
  if (call.arguments[0].is_scalar())
    return call.typing.text().error(
        call.name.at, "'{0}' stands only in 'reduce name = {0}(x)', or takes a vector or a matrix",
        call.name.text);
  const Entries x = entries(call);
  Formula result = x(0);
  for (int at = 1; at < first_dimensions(call).components; ++at) result = result.with(op, x(at));
  return result.result;
}

template <Op op>
Result<Value> least_or_most(const Invocation& call) {
  if (call.arguments.size() == 1 && !call.arguments[0].is_scalar()) return folded<op>(call);
  return call_builtin(call, *find_builtin(call.name.text));
}

template <Token::Kind sign>
Result<Value> joined_truths(const Invocation& call) {
  const Place at = call.name.at;
  Result<Value> joined = call.arguments[0].scalars().front();
  // The first meets itself, so that a lone number gives a bool too.
  for (const Value& scalar : call.arguments[0].scalars())
    if (joined) joined = infix(call.typing, {sign, at}, *joined, scalar);
  return joined;
}

Result<Value> sum_of_products(const Entries& a, const Entries& b) {
  return sum_over(a.value.dimensions().scalars(), [&](int at) { return a(at) * b(at); }).result;
}

Result<Value> dot(const Invocation& call) {
  KERNPORT_TRY(require(call, first_dimensions(call) == call.arguments[1].dimensions(),
                       "two values of one size"));
  return sum_of_products(entries(call), entries(call, 1));
}

Result<Value> norm(const Invocation& call) {
  KERNPORT_LET(square, sum_of_products(entries(call), entries(call)));
  return find_builtin("sqrt")->meaning({call.typing, {"sqrt", call.name.at}, {&square, 1}});
}

Result<Value> cross(const Invocation& call) {
  const Dimensions size = first_dimensions(call);
  KERNPORT_TRY(require(
      call,
      size == call.arguments[1].dimensions() && (size == Dimensions{2} || size == Dimensions{3}),
      "two vectors of 2 or of 3"));
  const Entries a = entries(call);
  const Entries b = entries(call, 1);
  const auto across = [&](int i, int j) { return (a(i) * b(j) - a(j) * b(i)).result; };
  if (size.components == 2) return across(0, 1);
  return generate(call.context(), size, call.name.at,
                  [&](int at) { return across((at + 1) % 3, (at + 2) % 3); });
}

Result<Value> outer(const Invocation& call) {
  const Dimensions rows = first_dimensions(call);
  const Dimensions columns = call.arguments[1].dimensions();
  KERNPORT_TRY(require(call, is_vector(rows) && is_vector(columns), "two vectors"));
  KERNPORT_LET(
      size, dimensions_for(call.typing.text(), rows.components, columns.components, call.name.at));
  return generate(call.context(), size, call.name.at, [&](int at) {
    return (entries(call)(at / size.columns) * entries(call, 1)(at % size.columns)).result;
  });
}

Result<Value> transpose(const Invocation& call) {
  const Dimensions size = first_dimensions(call);
  KERNPORT_TRY(require(call, size.is_matrix(), "a matrix"));
  const int rows = size.length();
  return generate(call.context(), {size.components, rows}, call.name.at,
                  [&](int at) { return entries(call)(at % rows, at / rows).result; });
}

Result<int> side_of_square(const Invocation& call) {
  const Dimensions size = first_dimensions(call);
  KERNPORT_TRY(require(call, size.is_matrix() && size.length() == size.columns, "a square matrix"));
  return size.columns;
}

Result<Value> trace(const Invocation& call) {
  KERNPORT_LET(side, side_of_square(call));
  return sum_over(side, [&](int at) { return entries(call)(at, at); }).result;
}

// Determinants of parts of a square matrix, each expanded along its first row. Rows and columns
// are sets of bits.
class Minors {
 public:
  explicit Minors(const Invocation& call)
      : matrix_(entries(call)), all_((1U << first_dimensions(call).columns) - 1) {}

  Formula whole() { return of(all_, all_); }
  Formula cofactor(int row, int column) {
    const Formula rest = of(all_ ^ (1U << row), all_ ^ (1U << column));
    return (row + column) % 2 == 0 ? rest : -rest;
  }

 private:
  Formula of(unsigned rows, unsigned columns) {
    if (rows == 0) return {&matrix_.typing, matrix_.at, Value{Literal(1), matrix_.at}};
    const int row = std::countr_zero(rows);
    if (std::has_single_bit(rows)) return matrix_(row, std::countr_zero(columns));
    if (const auto found = known_.find({rows, columns}); found != known_.end())
      return found->second;
    std::optional<Formula> sum;
    Op sign = Op::add;
    for (unsigned left = columns; left != 0; left &= left - 1) {
      const int column = std::countr_zero(left);
      const Formula term = matrix_(row, column) * of(rows & (rows - 1), columns ^ (1U << column));
      sum = sum ? sum->with(sign, term) : term;
      sign = sign == Op::add ? Op::subtract : Op::add;
    }
    return known_.emplace(std::pair(rows, columns), *sum).first->second;
  }

  Entries matrix_;
  unsigned all_;
  std::map<std::pair<unsigned, unsigned>, Formula> known_;
};

Result<Minors> minors_of(const Invocation& call) {
  KERNPORT_LET(side, side_of_square(call));
  KERNPORT_TRY(require(call, side <= most_rows_inverted,
                       fmt::format("a matrix of at most {} rows", most_rows_inverted)));
  return Minors(call);
}

Result<Value> determinant(const Invocation& call) {
  KERNPORT_LET(minors, minors_of(call));
  return minors.whole().result;
}

Result<Value> inverse(const Invocation& call) {
  KERNPORT_LET(minors, minors_of(call));
  const Dimensions size = first_dimensions(call);
  return generate(call.context(), size, call.name.at, [&](int at) {
    const Formula cofactor = minors.cofactor(at % size.columns, at / size.columns);
    return (cofactor / minors.whole()).result;
  });
}

}  // namespace

Forms algebra_forms() {
  return {
      {"len", {length, {"x"}}},
      {"range", {.meaning = range, .required = {"stop"}, .takes_more = true}},
      {"sum", {folded<Op::add>, {"x"}}},
      {"product", {folded<Op::multiply>, {"x"}}},
      {"min", {.meaning = least_or_most<Op::min>, .takes_more = true}},
      {"max", {.meaning = least_or_most<Op::max>, .takes_more = true}},
      {"any", {joined_truths<Token::logical_or>, {"x"}}},
      {"all", {joined_truths<Token::logical_and>, {"x"}}},
      {"dot", {dot, {"a", "b"}}},
      {"norm", {norm, {"x"}}},
      {"cross", {cross, {"a", "b"}}},
      {"outer", {outer, {"a", "b"}}},
      {"transpose", {transpose, {"m"}}},
      {"trace", {trace, {"m"}}},
      {"det", {determinant, {"m"}}},
      {"inverse", {inverse, {"m"}}},
  };
}

// A vector is a row on the left, and a column on the right.
Result<Value> matrix_product(Typing& typing, const Value& a, const Value& b, Place at) {
  const Dimensions left = a.dimensions();
  const Dimensions right = b.dimensions();
  const int inner = right.length();
  if (inner == 0 || inner != (left.is_matrix() ? left.columns : left.components))
    return typing.text().error(at, "'@' cannot multiply {} by {}", describe(left), describe(right));
  const int rows = left.components / inner;
  const int columns = right.components / inner;
  KERNPORT_LET(size, dimensions_for(typing.text(), rows, columns, at));
  if (!left.is_matrix() || !right.is_matrix()) size.columns = 0;
  if (!left.is_matrix() && !right.is_matrix()) size = {};

  const Entries x{typing, a, at};
  const Entries y{typing, b, at};
  return generate(typing.context(), size, at, [&](int position) {
    const auto term = [&](int k) {
      return x(position / columns * inner + k) * y(k * columns + position % columns);
    };
    return sum_over(inner, term).result;
  });
}

}  // namespace kernport::codegen::language
