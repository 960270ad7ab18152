// Writes to the standard streams.
#include "console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform/system.hpp"

namespace kernport::command {
namespace {

bool is_silent = false;

}  // namespace

void fall_silent() { is_silent = true; }

Result<> print(std::string_view text) {
  if (is_silent) return {};
  platform::write_text(stdout, text);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  return Failure(Error{Status::io_failed, "cannot write to standard output: " +
                                              std::generic_category().message(errno)});
}

void tell(std::string_view text) {
  if (!is_silent) platform::write_text(stderr, text);
}

void tell_line(std::string_view text) {
  if (text.empty()) return;
  tell(text);
  if (!text.ends_with('\n')) tell("\n");
}

}  // namespace kernport::command
