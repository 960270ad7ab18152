// Results go to standard output, and all else to standard error.
#pragma once

#include <string_view>

#include "support/fail.hpp"

namespace kernport::command {

// To standard output. Fails if this or any earlier text did not get there.
[[nodiscard]] Result<> print(std::string_view text);

// To standard error, where a failure has nowhere to be reported.
void tell(std::string_view text);
// Ends the last line if it is open. Empty text prints nothing.
void tell_line(std::string_view text);

// From now on these write nothing: another rank speaks for all.
void fall_silent();

}  // namespace kernport::command
