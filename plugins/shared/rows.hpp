// Takes a box apart into its rows, for the copies that a driver cannot do whole.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::shared {

// Calls `copy(to_offset, from_offset)` for each row, until one fails.
Result<> for_each_row(const kernport_pitched& to, const kernport_pitched& from,
                      const kernport_box& box, const auto& copy) {
  for (std::uint64_t slice = 0; slice < box.slices; ++slice) {
    for (std::uint64_t row = 0; row < box.rows; ++row) {
      const auto start = [&](const kernport_pitched& place) {
        return place.offset + row * place.row_pitch + slice * place.slice_pitch;
      };
      KERNPORT_TRY(copy(start(to), start(from)));
    }
  }
  return {};
}

}  // namespace kernport::shared
