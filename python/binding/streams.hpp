// The arrays of CuPy and PyTorch, whose libraries tell their current CUDA stream.
//
// Their allocators reuse memory in the order of that stream. Work that takes its place there needs
// to keep nothing alive and to record no event, so it costs what one of their own kernels does.
#pragma once

#include "views.hpp"

namespace kernport::python {

struct Streamed {
  kernport_array view;
  Buffer buffer;
  std::shared_ptr<Lane> stream;
  bool is_read_only = false;
};

// The current stream that was asked for last. It holds for the length of one call.
struct LastStream {
  nb::handle library;
  std::int32_t ordinal = 0;
  std::shared_ptr<Lane> lane;
};

// Leaves `out` with no stream for an object of any other kind, or one that is not on a CUDA device.
void read_streamed(nb::handle array, LastStream& last, Streamed& out);

}  // namespace kernport::python
