// What the subscripts of a field's name mean.
#pragma once

#include "codegen/language/meaning/expressions/scope.hpp"
#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {

// name[brackets](parentheses), with either list optional.
struct Reference {
  syntax::Name name;
  std::vector<Value> brackets = {};  // scalars: a vector stands for its components
  std::vector<Value> parentheses = {};
  bool called = false;  // has parentheses, perhaps empty
};

// One literal for each of `axes`, which are the last of the program's. None at all is this cell.
Result<PerAxis<int>> offsets_of(const Context& context, int axes, std::span<const Value> written,
                                syntax::Name whole);

// The components that the parentheses name, which must be literals.
Result<Part> components_of(const Context& context, int field, const Reference& reference);

// Of a field, or of an array: in this cell, or at the indices in its brackets.
Result<Value> read_field(Typing& typing, Scope& scope, int field, const Reference& reference);

}  // namespace kernport::codegen::language
