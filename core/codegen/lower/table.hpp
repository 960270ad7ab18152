// Reads the program's tables of constants.
#pragma once

#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

// Op::entry, with as many lanes as the position.
Value look_up(const Signature& signature, int table, Type type, Value position);

}  // namespace kernport::codegen
