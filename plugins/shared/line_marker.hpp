// Tells a C preprocessor where the text that follows comes from.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace kernport::shared {

[[nodiscard]] inline std::string line_marker(std::size_t number, std::string name) {
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; }, '_');
  return fmt::format("#line {} \"{}\"\n", number, name);
}

}  // namespace kernport::shared
