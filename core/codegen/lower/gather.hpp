// Cells at absolute indices: where they lie, and what a read gives beyond the edge.
//
// Indices are i32 or i64, one for each of the field's own axes. Each may be a scalar or a vector.
#pragma once

#include "codegen/lower/frame.hpp"
#include "codegen/lower/rule_values.hpp"

namespace kernport::codegen {

struct Location {
  SymbolId buffer;
  Value index;   // of the nearest cell, so it is always safe to load
  Value inside;  // whether that is the cell which was asked for
};

Location locate(const Frame& frame, int field, int component, std::span<const Value> indices);

// Lowers Op::gather.
class Gathers {
 public:
  explicit Gathers(const Frame& frame) : frame_(frame), rule_values_(frame, frame.kernel()) {}

  // From the kernel's `gathered[which]`, widened. It has as many lanes as the widest index.
  Value read(int which, std::span<const Value> indices) const;

 private:
  const Frame& frame_;
  RuleValues rule_values_;
};

}  // namespace kernport::codegen
