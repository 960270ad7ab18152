#include "cxx_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

namespace kernport::command {
namespace {

// Keywords, and the macros that nearly every program has.
constexpr std::string_view taken_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    " assert defined errno linux offsetof stderr stdin stdout unix EOF INFINITY NAN NULL ";

// Letters that every compiler takes, and that normalisation leaves alone: Latin, Greek, Cyrillic,
// kana, Han and Hangul.
constexpr std::pair<char32_t, char32_t> portable_letters[] = {
    {0xB5, 0xB5},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x17E},   {0x391, 0x3A1},
    {0x3A3, 0x3CE},   {0x3D0, 0x3D6},   {0x401, 0x40C},   {0x40E, 0x44F},  {0x451, 0x45C},
    {0x3041, 0x3093}, {0x30A1, 0x30F6}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};

bool is_within(char32_t code, char32_t first, char32_t last) {
  return first <= code && code <= last;
}

// Takes the first code point of UTF-8. A file's name may be none, and then gives some number.
char32_t take_code(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t size = std::clamp<std::size_t>(std::countl_one(lead), 1, text.size());
  char32_t code = size == 1 ? lead : lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1))
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  text.remove_prefix(size);
  return code;
}

std::string spell(char32_t code) {
  const auto number = static_cast<std::uint32_t>(code);
  if (is_within(code, 'a', 'z') || is_within(code, 'A', 'Z') || is_within(code, '0', '9'))
    return {static_cast<char>(code)};
  if (code < 0x80) return "_";
  const bool portable = std::ranges::any_of(portable_letters, [&](const auto& range) {
    return is_within(code, range.first, range.second);
  });
  return portable ? fmt::format("\\u{:04X}", number) : fmt::format("u{:04X}", number);
}

}  // namespace

std::string cxx_identifier(std::string_view name) {
  std::string safe;
  while (!name.empty())
    if (const std::string next = spell(take_code(name)); next != "_" || !safe.ends_with('_'))
      safe += next;
  if (safe.empty() || is_within(safe[0], '0', '9') ||
      (safe[0] == '_' && is_within(safe[1], 'A', 'Z')))
    return "v" + safe;
  return taken_words.find(" " + safe + " ") == std::string_view::npos ? safe : safe + "_";
}

std::vector<std::string> cxx_identifiers(std::span<const std::string> names) {
  // A name that needs no change keeps it, wherever it stands.
  std::set<std::string> used(names.begin(), names.end());
  std::vector<std::string> all;
  for (const std::string& name : names) {
    const std::string plain = cxx_identifier(name);
    std::string safe = plain;
    for (int number = 2; safe != name && !used.insert(safe).second; ++number)
      safe = fmt::format("{}{}{}", plain, plain.ends_with('_') ? "" : "_", number);
    all.push_back(std::move(safe));
  }
  return all;
}

std::string cxx_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (is_within(byte, ' ', '~') && byte != '"' && byte != '\\' && byte != '?')
      literal += letter;
    else
      literal += fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

}  // namespace kernport::command
