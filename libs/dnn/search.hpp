// Finds the fastest of a task's algorithms by timing them.
#pragma once

#include "work.hpp"

namespace kernport::dnn {

struct Choice {
  kernport_dnn_algorithm algorithm;
  std::uint32_t timed = 0;
};

// Works on arrays of its own, and waits. It passes over an algorithm that fails, or for whose
// workspace there is no memory.
[[nodiscard]] Result<Choice> search(const Device& device, const Queue& queue, Work work,
                                    const std::vector<kernport_dnn_algorithm>& algorithms);

}  // namespace kernport::dnn
