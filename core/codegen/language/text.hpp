// A program's text, and the errors and warnings that point into it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <kernport/result.hpp>
#include <map>
#include <string>
#include <string_view>

namespace kernport::codegen::language {

// A count of bytes from the start of the text.
using Place = std::uint32_t;

// Borrows the characters and the name.
class Text {
 public:
  // Refuses what is too long or is not UTF-8, and drops a byte order mark.
  static Result<Text> open(std::string_view bytes, std::string_view file_name);

  std::string_view characters() const { return characters_; }

  // Takes time in proportion to `at`, as do errors: it is for the way out.
  int line_of(Place at) const;
  // "file:line:column", and as slow.
  std::string where(Place at) const;

  template <class... Args>
  [[nodiscard]] Failure error(Place at, fmt::format_string<Args...> message, Args&&... args) const {
    return failure(at, fmt::format(message, std::forward<Args>(args)...));
  }

  // A place keeps its first warning.
  void warn(Place at, std::string message) { warnings_.try_emplace(at, std::move(message)); }

  // In the order of the text, ready to print.
  std::string warnings() const;

 private:
  Text(std::string_view characters, std::string_view file_name)
      : characters_(characters), file_name_(file_name) {}

  Failure failure(Place at, std::string_view message) const;
  std::string describe(Place at, std::string_view severity, std::string_view message) const;

  std::string_view characters_;
  std::string_view file_name_;
  std::map<Place, std::string> warnings_;
};

// In quotes, and cut short if it is very long.
std::string quote(std::string_view spelling);

// "1 axis", "2 axes".
std::string count_of(std::size_t count, std::string_view one, std::string_view many);

}  // namespace kernport::codegen::language
