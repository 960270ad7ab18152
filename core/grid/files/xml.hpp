// Text in XML.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace kernport::files {

// Fit to stand between an attribute's quotes.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'\t\n\r").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return safe;
}

}  // namespace kernport::files
