// The copies that move a box of an array to or from one stretch of a buffer.
#pragma once

#include "grid/site/site.hpp"

namespace kernport::grid {

struct BoxCopy {
  kernport_pitched spread;  // in the array's buffer
  kernport_pitched packed;
  BoxSize size;
};

// For an array in our own layout. The stretch begins at `offset`, which moves to its end. It has
// each component by itself in C order, whatever the layout.
std::vector<BoxCopy> copies_of(const Grid& grid, const Array& array, const codegen::Box& box,
                               std::uint64_t& offset);

[[nodiscard]] Result<> enqueue_copy(const Site& site, const Buffer& to,
                                    const kernport_pitched& to_place, const Buffer& from,
                                    const kernport_pitched& from_place, const BoxSize& size);

}  // namespace kernport::grid
