// Builds a device binary for a named architecture, and writes what was made from a program.
#pragma once

#include <functional>
#include <kernport/program.hpp>

#include "commands.hpp"

namespace kernport::command {

using Builder = std::function<Result<Binary>(const Compiler& compiler)>;

[[nodiscard]] Result<Binary> build_binary(const Program& program, const SourceFlags& flags,
                                          const Builder& build);

struct Destination {
  std::string path;
  std::string_view flag;  // which named it, for the message
};

// With these, the file appears whole or not at all, and never in place of the program's own.
[[nodiscard]] Result<> write_output(const std::string& program_path, const Destination& to,
                                    std::string_view bytes);
[[nodiscard]] Result<> write_binary(const Program& program, const SourceFlags& flags,
                                    const Builder& build, const Destination& to);

}  // namespace kernport::command
