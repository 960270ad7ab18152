// Reads KERNPORT_LOG and prints the log.
#include "support/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "platform/system.hpp"
#include "support/text.hpp"

namespace kernport {
namespace {

constexpr std::array level_names = {"off", "error", "warning", "info", "debug"};

void print(LogLevel level, std::string_view message) try {
  fmt::memory_buffer line;  // which needs no heap for a short one
  fmt::format_to(fmt::appender(line), "kernport: {}: {}\n",
                 level_names[static_cast<std::size_t>(level)], message);
  platform::write_text(stderr, {line.data(), line.size()});
} catch (const std::bad_alloc&) {
  platform::write_text(stderr, message);
}

LogLevel requested_level() {
  const std::string name = lower_case(platform::environment("KERNPORT_LOG"));
  const auto* found = std::find(level_names.begin(), level_names.end(), name);
  if (found != level_names.end()) return static_cast<LogLevel>(found - level_names.begin());
  if (!name.empty())
    print(LogLevel::warning, "KERNPORT_LOG must be off, error, warning, info or debug");
  return LogLevel::warning;
}

}  // namespace

bool logs(LogLevel level) {
  static const LogLevel last_shown = requested_level();
  return level > LogLevel::off && level <= last_shown;
}

void log_line(LogLevel level, std::string_view message) noexcept {
  if (logs(level)) print(level, message);
}

}  // namespace kernport
