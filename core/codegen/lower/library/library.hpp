// The table's functions in any dialect: its own where it has them, and otherwise built from others.
#pragma once

#include "codegen/lower/value.hpp"

namespace kernport::codegen {

// What Op::call means. `type` is the node's.
Value apply_function(std::uint64_t function, Type type, std::vector<Value> arguments);

namespace library {

// How to build a function. Arguments beyond its arity repeat the last.
struct Recipe {
  std::string_view name;
  Value (*build)(Value x, Value y, Value z);
};

std::span<const Recipe> real_recipes();
std::span<const Recipe> approximate_recipes();  // for f32 alone
std::span<const Recipe> integer_recipes();

// As apply_function, for recipes.
Value use(std::string_view function, std::vector<Value> arguments);

}  // namespace library
}  // namespace kernport::codegen
