// Shared arrays start at zero. Most are filled before they are read, and then nobody can tell.
#pragma once

#include <functional>
#include <numeric>

#include "codegen/lower/frame.hpp"

namespace kernport::codegen {

inline int cells_of(const Local& local) {
  return std::reduce(local.shape.begin(), local.shape.end(), 1, std::multiplies());
}

// The shared arrays among the kernel's locals of which an item may read a cell that none has
// stored.
std::vector<int> arrays_to_zero(const Frame& frame);

}  // namespace kernport::codegen
