// Finds and runs other programs, such as compilers. No shell is involved.
#pragma once

#include <filesystem>
#include <kernport/sdk/types.hpp>

namespace kernport::sdk {

// Empty if the variable is not set.
[[nodiscard]] std::string environment(const char* variable);

// The absolute entries of a variable such as PATH.
[[nodiscard]] std::vector<std::filesystem::path> search_path(const char* variable);

// Every program of this name along PATH, in order. A name with a directory stands for itself.
// On Windows a program is an .exe, and the name may leave that out.
[[nodiscard]] std::vector<std::filesystem::path> find_programs(const std::string& name);

struct Exit {
  int code = 0;        // negative if a signal, or on Windows an exception, ended the program
  std::string output;  // both of its streams
};

// Runs the program at the path `command[0]` with no input, and waits for it.
[[nodiscard]] Result<Exit> run_process(const std::vector<std::string>& command);

}  // namespace kernport::sdk
