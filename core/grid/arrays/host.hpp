// Copies between an array and strided host memory.
#pragma once

#include <kernport/runtime.hpp>

#include "grid/arrays/view.hpp"

namespace kernport::arrays {

// As arrays.h describes it. Nothing is written to the memory of an upload.
struct HostCells {
  kernport_type type;
  void* data;
  std::uint64_t count;
  const std::int64_t* strides;
};

enum class Direction { upload, download };

// Waits for the copy.
[[nodiscard]] Result<> transfer(const Queue& queue, const View& array, const HostCells& host,
                                Direction direction);

}  // namespace kernport::arrays
