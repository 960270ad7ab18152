#include "codegen/language/syntax/strays.hpp"

#include <fmt/core.h>

#include "codegen/language/unicode.hpp"

namespace kernport::codegen::language {
namespace {

struct Advice {
  std::u32string_view characters;
  std::string_view remedy;
};

constexpr Advice advice[] = {
    {U"\u2212\u2010\u2011\u2012\u2013\u2014", "write the minus sign as '-'"},
    {U"\u00D7\u00B7\u2217\u2219\u22C5", "write multiplication as '*'"},
    {U"\u00F7\u2044\u2215", "write division as '/'"},
    {U"\u00B2\u00B3\u00B9\u2070\u2074\u2075\u2076\u2077\u2078\u2079\u207B",
     "write a power with '**'"},
    {U"\u2264", "write '<='"},
    {U"\u2265", "write '>='"},
    {U"\u2260", "write '!='"},
    {U"\u221A", "write sqrt(x)"},
    {U"\u221E", "write 'inf'"},
    {U"\u037E", "it only looks like ';'"},
    {U"!\u00AC", "write 'not'"},
    {U"\\", "a statement goes on by itself after an operator and inside brackets"},
    {U"\"'\u2018\u2019\u201C\u201D", "the language has no strings"},
};

constexpr char32_t full_width_shift = 0xFF01 - '!';

}  // namespace

std::optional<std::string_view> explain_foreign_sign(std::string_view rest) {
  if (rest.starts_with("&&")) return "there is no '&&'; write 'and'";
  if (rest.starts_with("||")) return "there is no '||'; write 'or'";
  if (rest.starts_with("/*")) return "there is no '/*'; a comment starts with '#'";
  return std::nullopt;
}

std::string explain_stray_character(std::string_view rest) {
  const Character stray = first_character(rest);
  const auto code = static_cast<unsigned>(stray.code);
  if (code == 0) return "unexpected zero byte; this is not a text file in UTF-8";
  if (is_invisible(stray.code))
    return fmt::format("unexpected invisible character U+{:04X}; delete it", code);

  std::string message = fmt::format("unexpected character '{}'", rest.substr(0, stray.size));
  if (code >= 0x80) message += fmt::format(" (U+{:04X})", code);
  for (const auto& [characters, remedy] : advice)
    if (characters.find(stray.code) != std::u32string_view::npos)
      return fmt::format("{}; {}", message, remedy);
  if (code >= '!' + full_width_shift && code <= '~' + full_width_shift)
    message += fmt::format("; write '{}'", static_cast<char>(code - full_width_shift));
  return message;
}

}  // namespace kernport::codegen::language
