// Vectors and matrices: how they are put together, taken apart, and gone over element by element.
#pragma once

#include <functional>

#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

inline Dimensions dimensions_of(const Field& field) { return {field.components, field.columns}; }

// "a scalar", "a vector of 3", "a 2 by 3 matrix".
std::string describe(Dimensions dimensions);

// The name in quotes, or "this value" if it has none.
std::string subject_of(syntax::Name name);

// Of a matrix, or of a vector if `columns` is 0. Refuses what is too large.
Result<Dimensions> dimensions_for(const Text& text, std::int64_t rows, int columns, Place at);

bool are_literals(std::span<const Value> values);

// Of what `scalar` gives for each position in turn. Counts the operations.
Result<Value> generate(Context& context, Dimensions dimensions, Place at,
                       const std::function<Result<Value>(int)>& scalar);

// [a, b, …]: a vector of scalars, or a matrix of vectors of one length.
Result<Value> list_of(Context& context, std::span<const Value> items, Place at);

// A vector's component, or a matrix's row.
Value item_of(const Value& value, int position);

// The operands have the same dimensions, or are scalars, which go with every element.
Result<Value> element_wise(Context& context, std::span<const Value> operands, Place at,
                           const std::function<Result<Value>(std::span<const Value>)>& scalar);

// The value for a holder of these dimensions: itself, or a scalar in each component.
Result<Value> spread(Context& context, const Value& value, Dimensions dimensions,
                     std::string_view holder);

// The components that some indices name, which lie in a row.
struct Part {
  int first = 0;
  Dimensions dimensions;
};

// The indices must be literals. With none, it is the whole. `whole` names what they index.
Result<Part> part_of(const Context& context, Dimensions dimensions, std::span<const Value> indices,
                     syntax::Name whole, std::string_view kind = "value");

// value(indices). One that is known only at run time is held to its range.
Result<Value> pick(Typing& typing, const Value& value, std::span<const Value> indices,
                   syntax::Name whole);

// select(condition, a, b), of scalars and a bool node.
Result<Value> either(Typing& typing, Expr condition, const Value& a, const Value& b, Place at);

}  // namespace kernport::codegen::language
