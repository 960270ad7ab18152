// Op::sample, through a texture where the dialect and the boundary rules allow one.
#pragma once

#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

// How a texture continues the source's rules. None unless all sides have one rule that it knows.
std::optional<kernport_address_mode> address_mode_of(const Kernel& kernel, const Source& source,
                                                     int axes);

// Whether coordinates must run from 0 to 1.
constexpr bool needs_normalised(kernport_address_mode mode) {
  return mode == KERNPORT_ADDRESS_WRAP || mode == KERNPORT_ADDRESS_MIRROR;
}

// `operands` are the node's, lowered.
Value sample(const Signature& signature, const Kernel& kernel, Expr node,
             std::span<const Value> operands);

}  // namespace kernport::codegen
