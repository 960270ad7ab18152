// Atomic changes to one element, from whatever atomics the dialect has.
#pragma once

#include "codegen/ir/body.hpp"
#include "codegen/lower/writer.hpp"

namespace kernport::codegen {

// Gives what the element held before.
Value write_update(Writer& writer, SymbolId array, Value index, Step::Change change, Value value);

}  // namespace kernport::codegen
