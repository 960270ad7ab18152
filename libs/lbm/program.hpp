// Writes a problem as kernel text: its own declarations, then the method from text/*.kern.
#pragma once

#include <kernport/lbm.hpp>
#include <string>

namespace kernport::lbm {

struct FlowProgram {
  std::string text;
  Program parsed;
};

// An error in the caller's text names the member of the problem that has it.
[[nodiscard]] Result<FlowProgram> write_program(const Problem& problem);

}  // namespace kernport::lbm
