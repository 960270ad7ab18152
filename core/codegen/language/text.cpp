#include "codegen/language/text.hpp"

#include "codegen/language/limits.hpp"
#include "codegen/language/unicode.hpp"
#include "support/fail.hpp"

namespace kernport::codegen::language {
namespace {

constexpr std::size_t shown_before = 80;  // characters of a long line, around the caret
constexpr std::size_t shown_after = 60;
constexpr std::size_t shown_of_name = 60;
constexpr std::size_t shown_warnings = 20;

struct Position {
  int line = 1;
  std::size_t column = 1;
  std::size_t line_start = 0;
};

Position locate(std::string_view text, Place place) {
  Position position;
  for (std::size_t at = 0; at < place;) {
    const Character character = first_character(text.substr(at));
    at += character.code == '\r' && text.substr(at).starts_with("\r\n") ? 2 : character.size;
    ++position.column;
    if (is_line_end(character.code)) position = {position.line + 1, 1, at};
  }
  return position;
}

std::string_view skip(std::string_view text, std::size_t characters) {
  for (; characters > 0 && !text.empty(); --characters)
    text.remove_prefix(first_character(text).size);
  return text;
}

// The start of a line, with nothing in it that a terminal would obey.
std::string printable(std::string_view text, std::size_t characters) {
  std::string shown;
  for (; !text.empty(); --characters) {
    const Character character = first_character(text);
    if (character.valid && is_line_end(character.code)) break;
    if (characters == 0) return shown + "...";
    if (character.valid && is_space(character.code))
      shown += ' ';
    else if (!character.valid || is_invisible(character.code))
      shown += "\xEF\xBF\xBD";  // the replacement character
    else
      shown += text.substr(0, character.size);
    text.remove_prefix(character.size);
  }
  return shown;
}

// Known by a byte order mark, or by the zero bytes of its first two ASCII characters.
const char* wide_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
  if (bytes.size() >= 4 && zero(0) != zero(1) && zero(0) == zero(2) && zero(1) == zero(3))
    return "UTF-16";
  return nullptr;
}

}  // namespace

Result<Text> Text::open(std::string_view bytes, std::string_view file_name) {
  if (bytes.size() > max_text_bytes)
    return refuse("{}:1:1: error: the text is longer than 16 MiB, which is the limit", file_name);
  if (const char* encoding = wide_encoding(bytes))
    return refuse("{}:1:1: error: the text is {}; save it as UTF-8", file_name, encoding);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);

  Text text(bytes, file_name);
  for (std::size_t at = 0; at < bytes.size();) {
    const Character character = first_character(bytes.substr(at));
    if (!character.valid)
      return text.error(static_cast<Place>(at),
                        "the byte 0x{:02X} is not valid UTF-8; save the text as UTF-8",
                        static_cast<unsigned>(character.code));
    at += character.size;
  }
  return text;
}

int Text::line_of(Place at) const { return locate(characters_, at).line; }

std::string Text::where(Place at) const {
  const Position position = locate(characters_, at);
  return fmt::format("{}:{}:{}", file_name_, position.line, position.column);
}

std::string Text::warnings() const {
  std::string all;
  std::size_t shown = 0;
  for (const auto& [at, message] : warnings_) {
    if (shown == shown_warnings)
      return fmt::format("{}{}: {}\n", all, file_name_,
                         count_of(warnings_.size() - shown, "more warning", "more warnings"));
    all += describe(at, "warning", message) + '\n';
    ++shown;
  }
  return all;
}

Failure Text::failure(Place at, std::string_view message) const {
  return Failure(Error{Status::bad_input, describe(at, "error", message)});
}

std::string Text::describe(Place at, std::string_view severity, std::string_view message) const {
  const Position position = locate(characters_, at);
  const std::size_t before = std::min(position.column - 1, shown_before);
  const std::size_t hidden = position.column - 1 - before;
  const std::string_view cut = hidden > 0 ? "..." : "";
  const std::string line =
      printable(skip(characters_.substr(position.line_start), hidden), before + shown_after);
  return fmt::format("{}: {}: {}\n{}{}\n{}^", where(at), severity, message, cut, line,
                     std::string(cut.size() + before, ' '));
}

std::string quote(std::string_view spelling) {
  return "'" + printable(spelling, shown_of_name) + "'";
}

std::string count_of(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace kernport::codegen::language
