#include "grid/storage/exchange.hpp"

#include <fmt/core.h>

#include "codegen/language/parse.hpp"

namespace kernport::grid {

// Unsigned cells carry any bits unchanged.
Result<codegen::Program> exchange_program(int rank, int cell_size, int components) {
  std::string text = fmt::format("field a, b : u{}[{}]({})\nkernel exchange {{\n", 8 * cell_size,
                                 rank, components);
  for (int component = 0; component < components; ++component)
    text += fmt::format("let kept{0} = a({0}); a({0}) = b({0}); b({0}) = kept{0}\n", component);
  return codegen::parse(text.append("}"), "swap");
}

}  // namespace kernport::grid
