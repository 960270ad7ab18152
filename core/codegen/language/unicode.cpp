#include "codegen/language/unicode.hpp"

#include <algorithm>
#include <span>

namespace kernport::codegen::language {
namespace {

struct Range {
  char32_t first;
  char32_t last;
};

bool within(std::span<const Range> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [code](Range range) { return range.first <= code && code <= range.last; });
}

constexpr Range spaces[] = {{'\t', '\t'},     {'\v', '\f'},     {' ', ' '},       {0xA0, 0xA0},
                            {0x1680, 0x1680}, {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F},
                            {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};

constexpr Range invisibles[] = {
    {0, 0x1F},        {0x7F, 0x9F},     {0xAD, 0xAD},     {0x61C, 0x61C},   {0x180E, 0x180E},
    {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE007F}};

// Names are defined by what they leave out: the blocks of punctuation, operators and pictures. So
// the letters of every script are in, also those of future versions of Unicode.
constexpr Range symbols[] = {
    {0x80, 0xA9},       {0xAB, 0xB4},       {0xB6, 0xB6},     {0xB8, 0xB9},     {0xBB, 0xBF},
    {0xD7, 0xD7},       {0xF7, 0xF7},       {0x37E, 0x37E},   {0x2000, 0x203E}, {0x2041, 0x2053},
    {0x2055, 0x2070},   {0x2074, 0x207E},   {0x20A0, 0x20CF}, {0x2190, 0x2BFF}, {0x2E00, 0x2E7F},
    {0x3000, 0x3004},   {0x3008, 0x3020},   {0xE000, 0xF8FF}, {0xFE50, 0xFE6F}, {0xFF00, 0xFF0F},
    {0xFF1A, 0xFF20},   {0xFF3B, 0xFF3E},   {0xFF40, 0xFF40}, {0xFF5B, 0xFF64}, {0xFFE0, 0xFFFF},
    {0x1F000, 0x1FAFF}, {0xF0000, 0x10FFFF}};

// Accents, the middle dot and the like, which only follow a letter.
constexpr Range marks[] = {{0xB7, 0xB7},     {0x300, 0x36F},   {0x1DC0, 0x1DFF}, {0x2080, 0x208E},
                           {0x20D0, 0x20FF}, {0xFE00, 0xFE2F}, {0xFF10, 0xFF19}};

}  // namespace

Character first_long_character(std::string_view text) {
  const auto byte = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(text[at]);
  };
  const char32_t lead = byte(0);
  const Character stray{lead, 1, false};
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return stray;
  char32_t code = lead & (0x7FU >> size);
  for (std::size_t at = 1; at < size; ++at) {
    if ((byte(at) & 0xC0U) != 0x80) return stray;
    code = code << 6U | (byte(at) & 0x3FU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? stray : Character{code, size};
}

std::u32string code_points(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const Character character = first_character(text);
    codes += character.code;
    text.remove_prefix(character.size);
  }
  return codes;
}

bool is_space(char32_t code) { return (code <= ' ' || code >= 0x80) && within(spaces, code); }

bool is_line_end(char32_t code) {
  return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

bool is_invisible(char32_t code) { return within(invisibles, code); }

bool starts_name(char32_t code) {
  return continues_name(code) && !is_digit(code) && (code < 0x80 || !within(marks, code));
}

bool continues_name(char32_t code) {
  if (code >= 0x80) return !within(symbols, code) && !is_space(code) && !is_invisible(code);
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || code == '_' ||
         is_digit(code);
}

}  // namespace kernport::codegen::language
