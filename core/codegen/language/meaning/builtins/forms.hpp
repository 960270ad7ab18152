// Built-ins that take their arguments whole: vectors, named arguments, or the name of a field.
// Those of builtins.hpp take scalars, and go over vectors element by element.
#pragma once

#include <map>

#include "codegen/language/meaning/builtins/builtins.hpp"
#include "codegen/language/meaning/expressions/scope.hpp"

namespace kernport::codegen::language {

class Evaluator;

// One call of a form or of a user's function, with its arguments checked against the parameters.
struct Invocation {
  Evaluator& evaluator;
  Typing& typing;
  Scope& scope;
  syntax::Name name;
  std::vector<Value> arguments = {};  // the required ones in order, and then any more
  std::map<std::string_view, Value> options = {};
  // The field, array or grid whose bare name stood first, for a form that takes one. It is not
  // read, and is neither an argument nor a parameter.
  const Symbol* subject = nullptr;

  Context& context() const { return typing.context(); }
  const Value* option(std::string_view parameter) const {
    const auto found = options.find(parameter);
    return found == options.end() ? nullptr : &found->second;
  }
};

// An argument is given by its position or by its parameter's name.
struct Form {
  Result<Value> (*meaning)(const Invocation&) = nullptr;
  std::vector<std::string_view> required = {};
  std::vector<std::string_view> optional = {};
  bool takes_more = false;  // after the required ones. Then the optional ones must be named
  bool takes_subject = false;
  bool needs_kernel = false;
};

using Forms = std::unordered_map<std::string_view, Form>;

// A form hides a built-in of its name.
const Form* find_form(std::string_view name);
// Of forms and built-ins together.
bool is_built_in(std::string_view name);
std::vector<std::string_view> built_in_names();

// What stands between two commas of a call.
struct Argument {
  Value value;
  std::optional<syntax::Name> label = {};
  const Symbol* subject = nullptr;  // in place of a value
};

// Fills in the call's arguments, options and subject.
Result<> bind_arguments(Invocation& call, const Form& form, std::span<const Argument> written);

// Element by element.
Result<Value> call_builtin(const Invocation& call, const Builtin& builtin);

// index(axis) and extent(axis), on the grid of the kernel.
Result<Value> own_index(const Invocation& call);
Result<Value> own_extent(const Invocation& call);

// An axis of the kernel's grid, as one of the program's.
Result<int> own_axis(const Invocation& call, const Value& axis);

}  // namespace kernport::codegen::language
