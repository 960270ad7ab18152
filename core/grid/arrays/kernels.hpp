// Runs small programs of the language on views, and keeps them compiled for as long as their queue.
#pragma once

#include <kernport/runtime.hpp>

#include "grid/arrays/view.hpp"

namespace kernport::arrays {

inline Device device_of(const View& view) {
  return Device::share(Buffer::share(view.buffer).info().device);
}

// One kernel, which stores every cell of its first field and only reads any other.
struct Errand {
  std::string text;
  std::vector<View> fields;     // of one shape, with 1 to KERNPORT_MAX_RANK axes, and not empty
  std::uint64_t parameter = 0;  // if the text has one
  std::uint64_t iteration = 0;
};

[[nodiscard]] Result<> enqueue(const Queue& queue, Errand errand);

// Of views that are not empty, and have one shape.
bool may_overlap(const View& a, const View& b);
// Refuses a view that may hold a cell twice.
[[nodiscard]] Result<> check_writable(const View& view);

}  // namespace kernport::arrays
