// The buffer of scalars that stay on the device. Its first cells are the program's totals.
#pragma once

#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

inline constexpr int total_cell_bytes = 8;

// A cell holds its value at its start, and a bool as an i32. It must not change under a load.
Value load_total(Value cell, Type type, Writer& writer);
void store_total(Value cell, Value value, Writer& writer);

// Op::total.
Value read_total(const Signature& signature, int which);

// Loads here the totals among these nodes: once, and before the kernel publishes any.
void read_totals_first(const Signature& signature, const Kernel& kernel,
                       std::span<const Expr> nodes);

}  // namespace kernport::codegen
