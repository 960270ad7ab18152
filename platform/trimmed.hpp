// A script with Windows' line ends leaves a CR after its last word, and `set A=b && …` a space.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace kernport::platform {

inline std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(blanks), text.size())));
}

}  // namespace kernport::platform
