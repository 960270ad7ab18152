// Looks for includes without preprocessing: one in a comment or a dead branch counts too.
#include "runtime/cache/includes.hpp"

#include <algorithm>
#include <filesystem>

#include "platform/system.hpp"
#include "runtime/build.hpp"

namespace kernport::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view blanks = " \t\r\f\v";
constexpr auto nowhere = std::string_view::npos;

bool is_on_disk(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool names_files(std::string_view option) {
  for (const char* start : {"-I", "-i", "-L", "-Wp,", "--imacros", "--sysroot", "@"})
    if (option.starts_with(start)) return true;
  return option.find("include") != nowhere || option.find(" -I") != nowhere ||
         is_on_disk(platform::path_from(option));
}

// Some compilers look for <name> in the working directory, and C compilers where these variables
// say.
bool is_system_header(std::string_view name) {
  const fs::path path = platform::path_from(name);
  if (path.has_root_path() || name.find("..") != nowhere || is_on_disk(path)) return false;
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    for (const fs::path& directory : platform::path_list(variable))
      if (is_on_disk(directory / path)) return false;
  return true;
}

// `operand` is the text from just after the word `include`.
bool includes_a_file(std::string_view operand, const kernport_source& source) {
  operand.remove_prefix(std::min(operand.find_first_not_of(blanks), operand.size()));
  const bool angled = operand.starts_with('<');
  if (!angled && !operand.starts_with('"')) return true;
  const std::string_view name = operand.substr(1, operand.find(angled ? '>' : '"', 1) - 1);
  for (const kernport_header& header : headers_of(source))
    if (header.name == name) return false;
  return !angled || !is_system_header(name);
}

// A backslash at the end of a line can split any word.
std::string join_continued_lines(std::string_view text) {
  std::string joined;
  joined.reserve(text.size());
  for (const char letter : text) {
    const auto last = letter == '\n' ? joined.find_last_not_of(blanks) : nowhere;
    if (last != nowhere && joined[last] == '\\') {
      joined.resize(last);
    } else {
      joined += letter;
    }
  }
  return joined;
}

// Whether a word after this text may be the name of a directive.
bool opens_directive(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(blanks) + 1);
  return before.ends_with('#') || before.ends_with("%:") || before.ends_with("*/");
}

bool text_reads_files(const char* written, const kernport_source& source) {
  const std::string joined = join_continued_lines(written);
  const std::string_view text = joined;
  for (const char* word : {"__has_include", "__has_embed", ".incbin", ".include", "?\?=", "?\?/"})
    if (text.find(word) != nowhere) return true;
  for (const std::string_view word : {"include", "import", "embed"})
    for (auto at = text.find(word); at != nowhere; at = text.find(word, at + 1))
      if (opens_directive(text.substr(0, at)) &&
          includes_a_file(text.substr(at + word.size()), source))
        return true;
  return false;
}

}  // namespace

bool may_read_files(const kernport_source& source) {
  for (const char* option : options_of(source))
    if (names_files(option)) return true;
  for (const kernport_header& header : headers_of(source))
    if (text_reads_files(header.text, source)) return true;
  return text_reads_files(source.text, source);
}

}  // namespace kernport::runtime
