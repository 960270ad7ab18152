// Cells at absolute indices: where they lie, and what a read gives beyond the edge.
//
// Indices are i32 or i64, one for each of the field's own axes. Each may be a scalar or a vector.
#pragma once

#include "codegen/lower/evaluate.hpp"
#include "codegen/lower/frame.hpp"

namespace kernport::codegen {

struct Location {
  SymbolId buffer;
  Value index;    // of the cell, if it is inside
  Value nearest;  // always safe to load
  Value inside;
};

Location locate(const Frame& frame, int field, int component, std::span<const Value> indices);

// An Op::gather, widened. It has as many lanes as the widest index.
Value gather(const Signature& signature, const Kernel& kernel, Expr expr,
             std::span<const Value> indices, const Cells& cells);

}  // namespace kernport::codegen
