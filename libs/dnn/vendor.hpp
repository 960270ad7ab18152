// The calls of "dnn/1", each as foreign work in a queue.
#pragma once

#include "work.hpp"

namespace kernport::dnn {

// These two need their answers at once, so the queue must not be recording.
[[nodiscard]] Result<kernport_dnn_library> ask_for_library(const Queue& queue);
[[nodiscard]] Result<std::vector<kernport_dnn_algorithm>> ask_for_algorithms(const Queue& queue,
                                                                             const Work& work);

[[nodiscard]] Result<> enqueue(const Queue& queue, const Work& work, std::uint32_t algorithm,
                               kernport_buffer* workspace);

}  // namespace kernport::dnn
