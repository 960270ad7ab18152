#include "codegen/language/meaning/shape_forms.hpp"

namespace kernport::codegen::language {

Forms shape_forms() { return {}; }

Result<Value> read_array(Typing& typing, Kernel&, const Cell& cell, std::span<const Value>) {
  return typing.text().error(cell.at, "an array cannot be read here");
}

}  // namespace kernport::codegen::language
