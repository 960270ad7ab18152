// Makes a source stand alone by pasting its headers into it. Drivers take headers only when they
// link, and differ in the names that they find.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::opencl_c {

// <stdint.h> is built in. The driver is left to look for a name that is not among the headers.
[[nodiscard]] Result<std::string> paste_headers(const sdk::Source& source);

}  // namespace kernport::opencl_c
