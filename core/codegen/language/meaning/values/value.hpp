// What an expression evaluates to while it is being translated.
#pragma once

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "codegen/language/meaning/values/literal.hpp"
#include "codegen/language/text.hpp"

namespace kernport::codegen::language {

// A node of the graph. `type` may be narrow, but the node has widened(type).
struct Typed {
  Expr expr{};
  Type type = Type::f64;
};

// Known only at run time, but as free of a type as a literal is: `2 * alpha`, `select(c, 1, 0)`.
struct Weak {
  std::uint32_t recipe = 0;
  bool is_float = false;
};

// Of a scalar, a vector or a matrix, counted as a field's components are.
struct Dimensions {
  int components = 0;  // 0 for a scalar
  int columns = 0;     // not 0 for a matrix

  bool is_scalar() const { return components == 0; }
  bool is_matrix() const { return columns != 0; }
  int scalars() const { return std::max(components, 1); }
  // Of a vector, its components, and of a matrix, its rows.
  int length() const { return components / std::max(columns, 1); }

  friend bool operator==(Dimensions, Dimensions) = default;
};

struct Value;

// A vector, or a matrix row after row. It is never empty, and holds only scalars.
struct Components {
  std::shared_ptr<const std::vector<Value>> scalars;
  int columns = 0;
};

struct Value {
  std::variant<Typed, Weak, Literal, Components> form;
  Place at = 0;
  // A field that was read for it after the kernel had stored to it. Then it takes no offsets.
  std::optional<int> stored_field = {};

  const Typed* typed() const { return std::get_if<Typed>(&form); }
  const Weak* weak() const { return std::get_if<Weak>(&form); }
  const Literal* literal() const { return std::get_if<Literal>(&form); }
  bool is_scalar() const { return !std::holds_alternative<Components>(form); }

  Dimensions dimensions() const {
    if (is_scalar()) return {};
    return {static_cast<int>(scalars().size()), std::get<Components>(form).columns};
  }
  // Its components, or itself.
  std::span<const Value> scalars() const {
    if (is_scalar()) return {this, 1};
    return *std::get<Components>(form).scalars;
  }

  // Both are false of a vector or a matrix.
  bool is_bool() const { return typed() != nullptr && typed()->type == Type::boolean; }
  bool is_float() const {
    if (typed() != nullptr) return codegen::is_float(typed()->type);
    if (weak() != nullptr) return weak()->is_float;
    return literal() != nullptr && literal()->is_float();
  }
};

}  // namespace kernport::codegen::language
