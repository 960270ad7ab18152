// "strided_copy/1": which boxes a driver copies with one call, and what becomes of the others.
#pragma once

#include <kernport/sdk/extensions/strided_copy.hpp>
#include <limits>

#include "shared/rows.hpp"

namespace kernport::cuda_family {

inline constexpr const char* box_action = "copy a box";

// The rows from one slice to the next.
template <class Buffer>
[[nodiscard]] std::uint64_t height_of(const sdk::BoxSide<Buffer>& side, const kernport_box& box) {
  return box.slices == 1 ? box.rows : side.place.slice_pitch / side.place.row_pitch;
}

template <class Buffer>
[[nodiscard]] bool suits_one_call(const sdk::BoxSide<Buffer>& to, const sdk::BoxSide<Buffer>& from,
                                  const kernport_box& box) {
  constexpr std::uint64_t max_pitch = std::numeric_limits<int>::max();
  const auto suits = [&](const sdk::BoxSide<Buffer>& side) {
    const std::uint64_t pitch = side.place.row_pitch;
    return pitch >= box.row_bytes && pitch <= max_pitch && height_of(side, box) >= box.rows;
  };
  return suits(to) && suits(from);
}

template <class Queue, class Buffer>
[[nodiscard]] Result<> copy_rows(Queue& queue, const sdk::BoxSide<Buffer>& to,
                                 const sdk::BoxSide<Buffer>& from, const kernport_box& box) {
  return shared::for_each_row(to.place, from.place, box, [&](auto to_offset, auto from_offset) {
    if (to.buffer == nullptr)
      return queue.read(to.host_memory + to_offset, *from.buffer, from_offset, box.row_bytes);
    if (from.buffer == nullptr)
      return queue.write(*to.buffer, to_offset, from.host_memory + from_offset, box.row_bytes);
    return queue.copy(*to.buffer, to_offset, *from.buffer, from_offset, box.row_bytes);
  });
}

}  // namespace kernport::cuda_family
