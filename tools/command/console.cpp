// Writes to the standard streams.
#include "console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform/system.hpp"

namespace kernport::command {

Result<> print(std::string_view text) {
  platform::write_text(stdout, text);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  return Failure(Error{Status::io_failed, "cannot write to standard output: " +
                                              std::generic_category().message(errno)});
}

void tell(std::string_view text) { platform::write_text(stderr, text); }

void tell_line(std::string_view text) {
  if (text.empty()) return;
  tell(text);
  if (!text.ends_with('\n')) tell("\n");
}

}  // namespace kernport::command
