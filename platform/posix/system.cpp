// POSIX systems take text as bytes.
#include "platform/system.hpp"

#include <cstdlib>

#include "platform/trimmed.hpp"

namespace kernport::platform {

std::filesystem::path path_from(std::string_view text) { return text; }

std::string text_of(const std::filesystem::path& path) { return path.native(); }

bool is_absolute(const std::filesystem::path& path) { return path.is_absolute(); }

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? trimmed(value) : "";
}

std::string describe(std::error_code error) { return error.message(); }

void write_text(std::FILE* stream, std::string_view text) noexcept {
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace kernport::platform
