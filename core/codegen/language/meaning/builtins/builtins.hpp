// The names that a program need not declare: constants, casts and functions.
#pragma once

#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

// One use of a built-in name, with the right number of arguments.
struct Use {
  Typing& typing;
  syntax::Name name;
  std::span<const Value> arguments;
  std::uint64_t random_call = 0;  // how many of the kernel's come before it in the text
};

struct Builtin {
  static constexpr int constant = -1;     // an arity: written with no parentheses
  static constexpr int two_or_more = -2;  // another

  enum Kind : std::uint8_t {
    pure,
    of_the_run,  // depends on the cell, the grid or the step
    random,
  };

  int arity = constant;
  Result<Value> (*meaning)(const Use&) = nullptr;
  Kind kind = pure;
};

const Builtin* find_builtin(std::string_view name);
std::vector<std::string_view> builtin_names();

std::optional<Type> find_type(std::string_view name);

}  // namespace kernport::codegen::language
