// The two functions of the C API that parsers call. The library has them beside all else about a
// program, which would take longer to compile than the parsers do.
#include <kernport/program.h>

#include "codegen/ir/type.hpp"

const char* kernport_type_name(kernport_type type) {
  return name_of(static_cast<kernport::codegen::Type>(type)).data();
}

uint32_t kernport_type_size(kernport_type type) {
  return type == 0 ? 0 : size_of(static_cast<kernport::codegen::Type>(type));
}
