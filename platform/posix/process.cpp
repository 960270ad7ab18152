// Processes and threads on POSIX systems.
#include "platform/process.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "platform/system.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

Failure system_failure(const std::string& what, int code) {
  return failure(what, {code, std::generic_category()});
}

class Pipe {
 public:
  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) {
      if (end >= 0) close(end);
    }
  }

  // Other threads' children must not inherit it, or reading would wait for them too.
  [[nodiscard]] bool open() { return pipe2(ends_.data(), O_CLOEXEC) == 0; }
  [[nodiscard]] int write_end() const { return ends_[1]; }

  [[nodiscard]] std::string read_to_end() {
    close(std::exchange(ends_[1], -1));
    std::string text;
    std::array<char, 4096> block;
    for (ssize_t size; (size = read(ends_[0], block.data(), block.size())) != 0;) {
      if (size > 0) text.append(block.data(), size);
      if (size < 0 && errno != EINTR) break;
    }
    return text;
  }

 private:
  std::array<int, 2> ends_{-1, -1};
};

Result<pid_t> spawn(std::vector<std::string> command, int output) {
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(),
                 [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int code = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) return system_failure("cannot run " + command[0], code);
  return child;
}

}  // namespace

std::int64_t process_id() { return getpid(); }

bool call_after_fork(void (*handler)()) { return pthread_atfork(nullptr, nullptr, handler) == 0; }

fs::path program_at(const fs::path& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored) ? path : fs::path();
}

Result<Exit> run_program(const std::vector<std::string>& command) {
  Pipe pipe;
  if (!pipe.open()) return system_failure("cannot run " + command[0], errno);
  KERNPORT_LET(child, spawn(command, pipe.write_end()));
  std::string output = pipe.read_to_end();
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) {
      return system_failure("cannot wait for " + command[0] + " (is SIGCHLD ignored?)", errno);
    }
  }
  return Exit{WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), std::move(output)};
}

}  // namespace kernport::platform
