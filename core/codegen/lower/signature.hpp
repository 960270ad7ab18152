// The arguments of a function that is being lowered: its grid, its arrays and its parameters.
#pragma once

#include "codegen/ir/program.hpp"
#include "codegen/lower/writer.hpp"

namespace kernport::codegen {

using Point = PerAxis<Value>;

// How cells are found in their buffers.
struct Addressing {
  Type index = Type::i64;
  bool contiguous = false;  // every stride along the last axis is 1
  // If all arrays are laid out alike: whose offset and strides serve for all.
  std::optional<int> speaker = {};
  std::optional<int> component_speaker = {};
};

// Arrays are numbered as the fields that hold them. Past those come, in the same order, the arrays
// that a fused sweep stores to.
class Signature {
 public:
  Signature(const Program& program, const Addressing& addressing, Writer& writer)
      : program_(program), addressing_(addressing), writer_(writer) {}

  const Program& program() const { return program_; }
  Writer& writer() const { return writer_; }
  int last_axis() const { return program_.rank - 1; }

  Value index(std::int64_t number) const {
    return writer_.values().integer(addressing_.index, number);
  }
  Value extent(int axis) const;
  // Op::length: of any of the program's grids, as an i64.
  Value length(int grid, int axis) const;
  Value parameter(int which, Type type) const;
  Value iteration() const;

  SymbolId buffer(int array, Symbol::Kind kind) const;
  // Where in its buffer the row through `cell` begins, and how far along it cell `x` lies.
  Value row_start(int array, int component, const Point& cell) const;
  Value column(int array, Value x) const;
  Value stride(int array, int axis) const;
  // Where in its buffer any field or array has this cell, which has an index for each of its own
  // axes. Relies on nothing that the kernel's other arrays have in common.
  Value address(int array, int component, std::span<const Value> cell) const;

  // The place along each axis of a block, from its number.
  Point locate_block(Value block) const;

 protected:
  Value along(Argument::Kind kind, std::string_view role, int axis, int which = 0) const;

 private:
  Name name_of_array(int array, std::string role) const;
  Value of_blocks(Argument::Kind kind, std::string_view role, int axis) const;
  Value of_layout(Argument::Kind kind, std::string role, int array, int axis) const;

  const Program& program_;
  Addressing addressing_;
  Writer& writer_;
};

// "i0", "i1", … as the source calls the coordinates.
inline Name axis_name(std::string_view stem, int axis) {
  return {.role = std::string(stem).append(std::to_string(axis))};
}

}  // namespace kernport::codegen
