// What every stage of the translation shares: the text, the program so far, and its names.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "codegen/ir/program.hpp"
#include "codegen/language/limits.hpp"
#include "codegen/language/syntax/tree.hpp"

namespace kernport::codegen::language {

// A name that expressions can see. Kernels have names of their own.
struct Symbol {
  enum Kind : std::uint8_t { field, parameter, total, constant, function, grid };
  Kind kind = field;
  int index = 0;  // in the program's list of that kind, or the file's for constants and functions
  Place at = 0;
  bool is_state = false;  // of a total

  // "a field".
  std::string_view description() const;
};

// Each count is held to the limit, since each may outgrow the others: literal arithmetic builds
// nothing, one `**` builds much, and a weak value may be built never or in several types.
struct Operations {
  std::size_t evaluated = 0;
  std::size_t deferred = 0;
  std::size_t built = 0;
};

using Warnings = std::map<Place, std::string>;

struct Context {
  Text& text;
  const syntax::File& file;
  Program program;
  std::unordered_map<std::string_view, Symbol> symbols;
  Operations operations;
  int open_blocks = 0;  // of kernels and of the functions that they call, one inside the other
  // By kernel, and held back: one that runs only on other fields need have no rules for its own.
  std::map<std::string, Warnings, std::less<>> missing_rules;

  const Symbol* find(std::string_view name) const;
  const Field& field(int index) const { return program.fields[static_cast<std::size_t>(index)]; }
  Result<int> field_named(syntax::Name name) const;
  std::vector<std::string_view> names_of(Symbol::Kind kind) const;

  // `what` the name already is, by its declaration at `earlier`.
  Failure name_taken(syntax::Name name, std::string_view what, Place earlier) const;
  // Refuses a name that is taken.
  Result<> add_symbol(syntax::Name name, Symbol::Kind kind, std::size_t index,
                      bool is_state = false);
  Result<> check_operations(Place at) const {
    if (std::max({operations.evaluated, operations.deferred, operations.built}) <= max_operations)
      return {};
    return text.error(at, "{}", too_many_operations);
  }

  // Adds to a mistake in a function, a block or a kernel's copy which call led to it.
  template <class T>
  Result<T> in_call(syntax::Name call, Result<T> result) const {
    if (!result) result.error().message += describe_call(call);
    return result;
  }
  std::string describe_call(syntax::Name call) const;
};

}  // namespace kernport::codegen::language
