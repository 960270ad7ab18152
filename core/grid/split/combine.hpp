// The language's reducers on the host, for values that come from several members.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::grid {

// Values are the bits of a type of 32 or 64 bits, in the low end of a word.
std::uint64_t combine(codegen::Reducer reducer, codegen::Type type, std::uint64_t a,
                      std::uint64_t b);
std::uint64_t difference(codegen::Type type, std::uint64_t a, std::uint64_t b);

}  // namespace kernport::grid
