// Builds a device binary for a named architecture, and writes it.
#pragma once

#include <functional>
#include <kernport/program.hpp>

#include "commands.hpp"

namespace kernport::command {

using Builder = std::function<Result<Binary>(const Compiler& compiler)>;

// The file appears whole or not at all. `flag` names it, for the message.
[[nodiscard]] Result<> write_binary(const Program& program, const SourceFlags& flags,
                                    const Builder& build, const std::string& path,
                                    std::string_view flag);

}  // namespace kernport::command
