// The terminal and signals on POSIX systems.
#include "platform/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <string_view>

namespace kernport::platform {
namespace {

constexpr std::array ending_signals = {SIGINT, SIGTERM};
// `timeout` signals the process and then its group, and launchers pass on what ranks have also got.
constexpr std::chrono::milliseconds longest_echo(100);

std::atomic<int> postponed_signal = 0;
std::atomic<std::chrono::steady_clock::time_point> postponed_at;

std::mutex postponing;
int postponers = 0;
std::array<struct sigaction, ending_signals.size()> earlier_actions;

void postpone(int number) {
  const auto now = std::chrono::steady_clock::now();
  if (postponed_signal == 0) postponed_at = now;
  int first = 0;
  if (postponed_signal.compare_exchange_strong(first, number)) return;
  if (number == first && now - postponed_at.load() < longest_echo) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void begin_postponing() {
  const std::scoped_lock lock(postponing);
  if (postponers++ > 0) return;
  struct sigaction action {};
  action.sa_handler = postpone;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < ending_signals.size(); ++i)
    sigaction(ending_signals[i], &action, &earlier_actions[i]);
}

// Says whether it was the last.
bool end_postponing() {
  const std::scoped_lock lock(postponing);
  if (--postponers > 0) return false;
  for (std::size_t i = 0; i < ending_signals.size(); ++i)
    sigaction(ending_signals[i], &earlier_actions[i], nullptr);
  return true;
}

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
  const bool is_waiting = is_interrupted();
  begin_postponing();
  Result<> result = work();
  if (end_postponing() && result && !is_waiting) end_if_interrupted();
  return result;
}

bool is_interrupted() { return postponed_signal != 0; }

void end_if_interrupted() {
  if (const int number = postponed_signal.exchange(0)) std::raise(number);
}

}  // namespace kernport::platform
