#include "codegen/language/meaning/values/vectors.hpp"

#include "codegen/language/meaning/builtins/builtins.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {
namespace {

// Up to so many literals, a kernel selects among them, which vectorises, and loads nothing.
constexpr std::size_t most_selected = 16;

Value slice_of(const Value& value, Part part) {
  const auto scalars = value.scalars().subspan(static_cast<std::size_t>(part.first),
                                               static_cast<std::size_t>(part.dimensions.scalars()));
  if (part.dimensions.is_scalar()) return {scalars[0].form, value.at, value.stored_field};
  return {Components{std::make_shared<std::vector<Value>>(scalars.begin(), scalars.end()),
                     part.dimensions.columns},
          value.at, value.stored_field};
}

Result<> check_index_count(const Text& text, Dimensions dimensions, std::size_t count,
                           syntax::Name whole) {
  if (dimensions.is_scalar())
    return text.error(whole.at, "{} is a scalar, so it has no components; a product needs its '*'",
                      subject_of(whole));
  if (count == 1 || (count == 2 && dimensions.is_matrix())) return {};
  return text.error(whole.at, "{} takes {}, not {}", subject_of(whole),
                    dimensions.is_matrix() ? "a row, or a row and a column" : "one component",
                    count);
}

// An index among `length` items, as an i32 in their range.
Result<Expr> position_among(Typing& typing, int length, const Value& index) {
  const Place at = index.at;
  KERNPORT_LET(settled, typing.settle(index));
  if (is_float(settled.type))
    return typing.text().error(at, "a component must be an integer; cast it with i32(...)");
  KERNPORT_LET(raised, arithmetic(typing, Op::max, {settled, at}, {Literal(0), at}, at));
  KERNPORT_LET(held, arithmetic(typing, Op::min, raised, {Literal(length - 1), at}, at));
  return typing.cast(held, Type::i32);
}

bool is_table(std::span<const Value> scalars) {
  return scalars.size() > most_selected && are_literals(scalars);
}

// Each bit of the position halves the items, so that there are few conditions and no long chain.
Result<Value> scalar_at(Typing& typing, std::vector<Value> items, Expr position, Place at) {
  typing.context().operations.evaluated += items.size();
  if (is_table(items))
    return typing.apply({.op = Op::entry, .lead = position}, Domain::numbers, items, at);
  for (int bit = 1; items.size() > 1; bit *= 2) {
    const Expr mask = typing.constant(Literal(bit), Type::i32);
    const Expr is_set =
        typing.convert(typing.make(Op::bit_and, Type::i32, {position, mask}), Type::boolean);
    std::vector<Value> fewer;
    for (std::size_t even = 0; even + 1 < items.size(); even += 2) {
      KERNPORT_LET(chosen, either(typing, is_set, items[even + 1], items[even], at));
      fewer.push_back(chosen);
    }
    if (items.size() % 2 == 1) fewer.push_back(items.back());
    items = std::move(fewer);
  }
  return items.front();
}

Result<Value> item_at(Typing& typing, const Value& value, const Value& index) {
  const int length = value.dimensions().length();
  const Dimensions item{value.dimensions().columns};
  KERNPORT_LET(position, position_among(typing, length, index));
  return generate(typing.context(), item, index.at, [&](int column) {
    std::vector<Value> candidates;
    for (int row = 0; row < length; ++row)
      candidates.push_back(slice_of(value, {row * item.scalars() + column}));
    return scalar_at(typing, std::move(candidates), position, index.at);
  });
}

// With one look-up, and not one for each column.
Result<Value> entry_of_table(Typing& typing, const Value& matrix, std::span<const Value> indices) {
  const Dimensions size = matrix.dimensions();
  KERNPORT_LET(row, position_among(typing, size.length(), indices[0]));
  KERNPORT_LET(column, position_among(typing, size.columns, indices[1]));
  const Expr stride = typing.constant(Literal(size.columns), Type::i32);
  const Expr start = typing.make(Op::multiply, Type::i32, {row, stride});
  return scalar_at(typing, {matrix.scalars().begin(), matrix.scalars().end()},
                   typing.make(Op::add, Type::i32, {start, column}), indices[0].at);
}

}  // namespace

std::string describe(Dimensions dimensions) {
  if (dimensions.is_scalar()) return "a scalar";
  if (!dimensions.is_matrix()) return fmt::format("a vector of {}", dimensions.components);
  return fmt::format("a {} by {} matrix", dimensions.length(), dimensions.columns);
}

std::string subject_of(syntax::Name name) {
  return name.text.empty() ? "this value" : quote(name.text);
}

Result<Dimensions> dimensions_for(const Text& text, std::int64_t rows, int columns, Place at) {
  if (rows <= max_components / std::max(columns, 1))
    return Dimensions{static_cast<int>(rows) * std::max(columns, 1), columns};
  return text.error(at, "this has more than {} components, which is the limit", max_components);
}

Result<Value> generate(Context& context, Dimensions dimensions, Place at,
                       const std::function<Result<Value>(int)>& scalar) {
  if (dimensions.is_scalar()) return scalar(0);
  auto scalars = std::make_shared<std::vector<Value>>();
  scalars->reserve(static_cast<std::size_t>(dimensions.components));
  std::optional<int> stored_field;
  for (int position = 0; position < dimensions.components; ++position) {
    KERNPORT_LET(next, scalar(position));
    if (next.stored_field) stored_field = next.stored_field;
    scalars->push_back(std::move(next));
    ++context.operations.evaluated;
    KERNPORT_TRY(context.check_operations(at));
  }
  return Value{Components{std::move(scalars), dimensions.columns}, at, stored_field};
}

Result<Value> list_of(Context& context, std::span<const Value> items, Place at) {
  const Dimensions first = items.front().dimensions();
  for (const Value& item : items) {
    if (item.dimensions().is_matrix())
      return context.text.error(item.at, "a list holds scalars or vectors, but this is {}",
                                describe(item.dimensions()));
    if (item.dimensions() != first)
      return context.text.error(item.at, "this is {}, but the list began with {}",
                                describe(item.dimensions()), describe(first));
  }
  KERNPORT_LET(dimensions, dimensions_for(context.text, std::ssize(items), first.components, at));
  return generate(context, dimensions, at, [&](int position) -> Result<Value> {
    const Value& item = items[static_cast<std::size_t>(position / first.scalars())];
    return slice_of(item, {position % first.scalars()});
  });
}

Value item_of(const Value& value, int position) {
  const Dimensions row{value.dimensions().columns};
  return slice_of(value, {position * row.scalars(), row});
}

Result<Value> element_wise(Context& context, std::span<const Value> operands, Place at,
                           const std::function<Result<Value>(std::span<const Value>)>& scalar) {
  Dimensions common;
  for (const Value& operand : operands) {
    if (operand.is_scalar()) continue;
    if (!common.is_scalar() && operand.dimensions() != common)
      return context.text.error(at, "{} and {} do not match element by element", describe(common),
                                describe(operand.dimensions()));
    common = operand.dimensions();
  }
  if (common.is_scalar()) return scalar(operands);
  std::vector<Value> elements(operands.begin(), operands.end());
  return generate(context, common, at, [&](int position) {
    for (std::size_t which = 0; which < operands.size(); ++which)
      if (!operands[which].is_scalar()) elements[which] = slice_of(operands[which], {position});
    context.operations.evaluated += operands.size() / 4;
    return scalar(elements);
  });
}

Result<Value> spread(Context& context, const Value& value, Dimensions dimensions,
                     std::string_view holder) {
  if (value.dimensions() == dimensions) return value;
  if (value.is_scalar()) return generate(context, dimensions, value.at, [&](int) { return value; });
  return context.text.error(value.at, "{} takes {} here, but this value is {}", quote(holder),
                            describe(dimensions), describe(value.dimensions()));
}

Result<Part> part_of(const Context& context, Dimensions dimensions, std::span<const Value> indices,
                     syntax::Name whole, std::string_view kind) {
  Part part{0, dimensions};
  if (indices.empty()) return part;
  KERNPORT_TRY(check_index_count(context.text, dimensions, indices.size(), whole));
  for (const Value& index : indices) {
    const std::string what = fmt::format("a {} of this {}",
                                         !dimensions.is_matrix()       ? "component"
                                         : part.dimensions.is_matrix() ? "row"
                                                                       : "column",
                                         kind);
    KERNPORT_LET(item, literal_between(context, index, what, 0, part.dimensions.length() - 1));
    part.dimensions = {part.dimensions.columns};
    part.first += item * part.dimensions.scalars();
  }
  return part;
}

bool are_literals(std::span<const Value> values) {
  return std::all_of(values.begin(), values.end(),
                     [](const Value& value) { return value.literal() != nullptr; });
}

Result<Value> pick(Typing& typing, const Value& value, std::span<const Value> indices,
                   syntax::Name whole) {
  Context& context = typing.context();
  KERNPORT_TRY(check_index_count(context.text, value.dimensions(), indices.size(), whole));
  if (are_literals(indices)) {
    KERNPORT_LET(part, part_of(context, value.dimensions(), indices, whole));
    context.operations.evaluated += static_cast<std::size_t>(part.dimensions.components);
    return slice_of(value, part);
  }
  if (indices.size() == 2 && !indices[0].literal() && !indices[1].literal() &&
      is_table(value.scalars()))
    return entry_of_table(typing, value, indices);
  KERNPORT_LET(item, are_literals(indices.first(1)) ? pick(typing, value, indices.first(1), whole)
                                                    : item_at(typing, value, indices[0]));
  return indices.size() == 1 ? item : pick(typing, item, indices.subspan(1), whole);
}

Result<Value> either(Typing& typing, Expr condition, const Value& a, const Value& b, Place at) {
  const std::array arguments{Value{Typed{condition, Type::boolean}, at}, a, b};
  return find_builtin("select")->meaning({typing, {"select", at}, arguments});
}

}  // namespace kernport::codegen::language
