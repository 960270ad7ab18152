// The command line, the console and Ctrl-C on Windows.
#include "platform/terminal.hpp"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>

#include "platform/windows/win32.hpp"

// After windows.h, which it needs.
#include <shellapi.h>

namespace kernport::platform {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> postponers = 0;

BOOL WINAPI postpone_the_first(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && postponers > 0 &&
         !interrupted.exchange(true);
}

}  // namespace

// Those of main have passed through the user's code page.
std::vector<std::string> program_arguments(int /*count*/, char** /*words*/) {
  int count = 0;
  wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
  const LocalMemory owned(words);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrow(words[index]));
  return arguments;
}

int terminal_width() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  const bool can_redraw = GetConsoleMode(console, &mode) != 0 &&
                          SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0 &&
                          GetConsoleScreenBufferInfo(console, &screen) != 0;
  return can_redraw ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

void prepare_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

Result<> without_interruption(const std::function<Result<>()>& work) {
  [[maybe_unused]] static const BOOL is_installed = SetConsoleCtrlHandler(postpone_the_first, TRUE);
  const bool is_waiting = interrupted;
  ++postponers;
  Result<> result = work();
  if (--postponers == 0 && result && !is_waiting) end_if_interrupted();
  return result;
}

bool is_interrupted() { return interrupted; }

void end_if_interrupted() {
  if (interrupted) ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace kernport::platform
