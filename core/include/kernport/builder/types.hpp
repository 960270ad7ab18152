// The types of cells, and the grids that fields lie on.
#pragma once

#include <kernport/program.h>

#include <kernport/builder/expression.hpp>

namespace kernport::build {

// From Builder::grid.
class Grid {
 public:
  explicit Grid(Expr name) : name_(std::move(name)) {}

  const Expr& name() const { return name_; }

 private:
  Expr name_;
};

[[nodiscard]] inline Expr extent(const Grid& grid, int axis) {
  return detail::call("extent", {grid.name(), axis});
}

// Stands for an array's extent that its data gives.
inline const Expr from_data(detail::literal("?"));

// What follows the colon in a declaration. Of a field: f32[3] or f32[coarse], and with components
// f32[3](19) or f32[3](3, 3). Of an array: u32[256] or f64[{from_data, 3}].
struct FieldType {
  Expr text;

  FieldType operator()(const Expr& count) const { return {text(count)}; }
  FieldType operator()(const Expr& rows, const Expr& columns) const {
    return {text(rows, columns)};
  }
};

// The type of a cell or a parameter. f32(x) is a cast.
class Type {
 public:
  constexpr explicit Type(kernport_type type) : type_(type) {}

  // "?" for what is no type, which the parser refuses.
  const char* name() const {
    const char* known = kernport_type_name(type_);
    return known ? known : "?";
  }

  FieldType operator[](const Exprs& shape) const {
    return {detail::pattern(name() + ('[' + detail::slots(shape.size()) + ']'), shape)};
  }
  FieldType operator[](const Grid& grid) const { return (*this)[grid.name()]; }
  [[nodiscard]] Expr operator()(const Expr& x) const { return detail::call(name(), {x}); }

 private:
  kernport_type type_;
};

inline constexpr Type f16{KERNPORT_F16}, bf16{KERNPORT_BF16}, f32{KERNPORT_F32}, f64{KERNPORT_F64};
inline constexpr Type i8{KERNPORT_I8}, i16{KERNPORT_I16}, i32{KERNPORT_I32}, i64{KERNPORT_I64};
inline constexpr Type u8{KERNPORT_U8}, u16{KERNPORT_U16}, u32{KERNPORT_U32}, u64{KERNPORT_U64};
inline constexpr Type boolean{KERNPORT_BOOL};

}  // namespace kernport::build
