// The terminal and signals on POSIX systems.
#include "platform/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace kernport::platform {
namespace {

std::atomic<int> postponed_signal = 0;

}  // namespace

std::vector<std::string> program_arguments(int count, char** words) {
  return {words + std::min(count, 1), words + count};
}

int terminal_width() {
  const char* const kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

void prepare_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the next file to be opened would take the place of a closed stream, and get its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

Result<> without_interruption(const std::function<Result<>()>& work) {
  struct sigaction postpone {};
  postpone.sa_handler = [](int number) { postponed_signal = number; };
  postpone.sa_flags = SA_RESETHAND | SA_RESTART;

  constexpr std::array signals = {SIGINT, SIGTERM};
  std::array<struct sigaction, signals.size()> before{};
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &postpone, &before[i]);
  Result<> result = work();
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before[i], nullptr);
  if (const int number = postponed_signal.exchange(0)) std::raise(number);
  return result;
}

}  // namespace kernport::platform
