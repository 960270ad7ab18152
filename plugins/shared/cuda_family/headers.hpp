// The headers that every source can include, since the run-time compilers come with none.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cuda_family {

// Checks the names of the source's own headers, and puts the built-in ones before them.
[[nodiscard]] Result<> add_built_in_headers(sdk::Source& source);

// All of them, for a compiler's identity.
[[nodiscard]] std::string text_of_built_in_headers();

}  // namespace kernport::cuda_family
