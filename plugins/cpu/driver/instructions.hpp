// Which optional instructions a binary may hold. The compiler writes their names into a section of
// the binary, so that they can be checked before any of its code runs.
#pragma once

#include <kernport/sdk/library.hpp>
#include <string>
#include <string_view>

namespace kernport::cpu {

// In a DLL the name has eight letters.
inline constexpr const char* instructions_section =
    sdk::on_windows ? ".kpinstr" : ".kernport.instructions";

// C that fills that section.
[[nodiscard]] std::string instructions_header();

// Refuses a section that names any which this processor lacks.
[[nodiscard]] Result<> check_instructions(std::string_view section);

}  // namespace kernport::cpu
