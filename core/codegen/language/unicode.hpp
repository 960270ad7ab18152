// UTF-8, and the classes of characters that the language tells apart. No locale is involved.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kernport::codegen::language {

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  // in bytes
  bool valid = true;     // if not, it is one stray byte, and `code` is its value
};

// `text` starts beyond ASCII.
Character first_long_character(std::string_view text);

// `text` is not empty.
inline Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  return lead < 0x80 ? Character{lead} : first_long_character(text);
}

std::u32string code_points(std::string_view text);

constexpr bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
bool is_space(char32_t code);
bool is_line_end(char32_t code);
bool is_invisible(char32_t code);
bool starts_name(char32_t code);
bool continues_name(char32_t code);

}  // namespace kernport::codegen::language
