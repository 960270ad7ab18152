#include "codegen/lower/library/library.hpp"

#include <algorithm>

#include "codegen/ir/functions.hpp"
#include "codegen/lower/conversion.hpp"

namespace kernport::codegen {
namespace {

Value reinterpret(Value x, Type type) {
  const Value bits = is_float(x.type()) ? x.as(unsigned_like(x.type())) : x;
  return is_float(type) ? bits.to(unsigned_like(type)).as(type) : bits.to(type);
}

const library::Recipe* find_recipe(std::string_view name, Type type) {
  const auto among = [&](std::span<const library::Recipe> recipes) {
    const auto found = std::ranges::find(recipes, name, &library::Recipe::name);
    return found == recipes.end() ? nullptr : &*found;
  };
  if (!is_float(type)) return among(library::integer_recipes());
  const library::Recipe* real = among(library::real_recipes());
  return real == nullptr && type == Type::f32 ? among(library::approximate_recipes()) : real;
}

}  // namespace

Value apply_function(std::uint64_t function, Type type, std::vector<Value> arguments) {
  const MathFunction& about = functions[function];
  const Value x = arguments.front();
  if (about.kind == MathFunction::cast) return reinterpret(x, stored_as(type));

  // Lowered code only converts narrow integers, so a dialect is not asked about them.
  const bool is_native =
      about.kind == MathFunction::c99 ||
      (widened(type) == type && !x.values().dialect().find({about.name, type}).empty());
  if (is_native) return call(about.name, std::move(arguments));

  const library::Recipe* recipe = find_recipe(about.name, type);
  // A fast function with no recipe is the exact one.
  if (recipe == nullptr)
    return library::use(about.name.substr(fast_prefix.size()), std::move(arguments));
  arguments.resize(3, arguments.back());
  return recipe->build(arguments[0], arguments[1], arguments[2]);
}

Value library::use(std::string_view function, std::vector<Value> arguments) {
  const Type type = arguments.front().type();
  return apply_function(find_function(function).value(), type, std::move(arguments));
}

}  // namespace kernport::codegen
