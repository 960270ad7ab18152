#include "lbm/callers_text.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "shared/abi.hpp"

namespace kernport::lbm {
namespace {

constexpr std::string_view built_ins_of_the_method[] = {
    "abs", "any", "dot",   "extent", "f32",  "f64", "index", "iteration",
    "len", "max", "range", "select", "sqrt", "sum", "trace", "transpose"};

bool is_in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 0x80 || code == '_' || std::isalnum(code) != 0;
}

// Its words and single signs, with no comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = std::ranges::find_if_not(text, is_in_word) - text.begin();
    if (length == 0) length = text[0] == '#' ? std::min(text.find('\n'), text.size()) : 1;
    if (text[0] != '#' && std::isspace(static_cast<unsigned char>(text[0])) == 0)
      tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace

std::string plain_text(std::string_view text) {
  constexpr std::string_view bom = "\uFEFF";
  constexpr std::string_view line_ends[] = {"\r\n", "\r", "\xC2\x85", "\u2028", "\u2029"};
  if (text.starts_with(bom)) text.remove_prefix(bom.size());
  std::string plain;
  while (!text.empty()) {
    const auto* const line_end =
        std::ranges::find_if(line_ends, [&](auto each) { return text.starts_with(each); });
    const bool ends_line = line_end != std::end(line_ends);
    plain += ends_line ? '\n' : text[0];
    text.remove_prefix(ends_line ? line_end->size() : 1);
  }
  return plain;
}

// One that closed a bracket of ours would change the text around it.
Result<> check_expression(std::string_view what, std::string_view expression) {
  int depth = 0;
  for (const std::string_view token : tokens_of(expression)) {
    if (token == "(" || token == "[") ++depth;
    if ((token == ")" || token == "]") && --depth < 0) break;
  }
  if (depth == 0) return {};
  return libs::refuse("the brackets of {} do not match: {}", what, expression);
}

// Anything else that takes a built-in's name cannot be called, and so fails to parse.
Result<> check_declarations(std::string_view declarations) {
  const std::vector<std::string_view> tokens = tokens_of(declarations);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at] == "function" && std::ranges::count(built_ins_of_the_method, tokens[at + 1]) > 0)
      return libs::refuse(
          "the function '{}' in the declarations would replace a built-in that the flow uses; "
          "give it another name",
          tokens[at + 1]);
    if (tokens[at] == "boundary" && tokens[at + 1] == "*" && tokens[at + 2] == "where")
      return libs::refuse(
          "'boundary * where' in the declarations would cover the flow's populations too; name "
          "your own fields");
  }
  return {};
}

}  // namespace kernport::lbm
