// Reads the program that the user named.
#pragma once

#include <kernport/program.hpp>
#include <string>

namespace kernport::command {

[[nodiscard]] Result<std::string> read_text(const std::string& path);

// These show its warnings too.
[[nodiscard]] Result<Program> parse_program(const std::string& text, const std::string& path);
[[nodiscard]] Result<Program> read_program(const std::string& path);

// Loads what `kernport compile` wrote.
[[nodiscard]] Result<Module> read_binary(const std::string& path, const Device& device);

}  // namespace kernport::command
