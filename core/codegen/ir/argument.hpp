// What the host passes for one parameter of a generated function.
#pragma once

#include <compare>

#include "codegen/ir/type.hpp"

namespace kernport::codegen {

struct Argument {
  enum Kind : std::uint8_t {
    field,   // the buffer of field `which`
    offset,  // of its first cell, in elements
    stride,  // along `axis`
    component_stride,
    extent,            // of the grid along `axis`
    length,            // of the program's grid `which`, along its own `axis`
    first,             // the first cell that kernel `which` of the launch covers along `axis`
    stop,              // one past the last
    march,             // how many planes a block of a fused sweep has
    block_count,       // along `axis`
    block_multiplier,  // with block_shift, divides by block_count
    block_shift,
    block_total,
    group_total,  // how many groups the kernel was launched with
    parameter,    // the program's parameter `which`
    clock,        // a buffer of one i64
    iteration,    // less the clock
    totals,       // the buffer of reductions
    texture,      // of the kernel's `gathered[which]`, which has `axis` axes
    scratch,      // a buffer of this type, for the rings of a fused sweep
  };

  Kind kind = field;
  Type type = Type::i64;
  int which = 0;
  int axis = 0;

  auto operator<=>(const Argument&) const = default;
};

}  // namespace kernport::codegen
