// Reads the little of a SPIR-V module that the plugin must know before a driver sees it.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::level_zero {

struct Spirv {
  [[nodiscard]] static bool begins(std::string_view bytes);
  // Refuses a module that is cut short, on which compilers end the process.
  [[nodiscard]] static Result<Spirv> read(std::string_view bytes);

  [[nodiscard]] Failure lack_of_f64(std::string_view name, std::string_view target) const;

  std::vector<std::string> kernels = {};
  bool needs_f64 = false;
};

}  // namespace kernport::level_zero
