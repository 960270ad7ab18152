// This process, its threads and its children.
#pragma once

#include <cstdint>
#include <filesystem>
#include <kernport/result.hpp>
#include <string>
#include <vector>

namespace kernport::platform {

std::int64_t process_id();

// The child of a fork will call `handler` first. False where there is no fork.
bool call_after_fork(void (*handler)());

// Whether the system has ended all other threads. Windows does so before libraries' destructors.
#ifdef _WIN32
bool threads_were_ended();
#else
inline bool threads_were_ended() { return false; }
#endif

// The program that the path names, to which Windows adds ".exe", or an empty path.
std::filesystem::path program_at(const std::filesystem::path& path);

struct Exit {
  int code = 0;        // negative if it crashed or was killed
  std::string output;  // both of its streams
};

// Runs the program at the path `command[0]`, with no shell and no input, and waits for it.
[[nodiscard]] Result<Exit> run_program(const std::vector<std::string>& command);

}  // namespace kernport::platform
