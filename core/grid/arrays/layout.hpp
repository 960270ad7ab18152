// Where the cells of a new array go.
#pragma once

#include <kernport/runtime.hpp>

#include "grid/arrays/view.hpp"

namespace kernport::arrays {

// A view, and the reference that keeps its buffer alive.
struct Allocated {
  Buffer buffer;
  View view;
};

// Its cells hold anything.
[[nodiscard]] Result<Allocated> allocate(const Device& device, kernport_type type, Numbers shape,
                                         const kernport_array_options& options = {});

}  // namespace kernport::arrays
