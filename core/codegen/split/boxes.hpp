// The cells of a member's local grid on which a kernel runs.
#pragma once

#include "codegen/split/partition.hpp"

namespace kernport::codegen {

// The member's own cells and so many layers around them, as far as it holds any. Fewer if negative.
Box own_and_margin(const LocalGrid& local, const Depth& margin);

// What is left of `cells` between the ends of `limits`.
Box cut_to(Box cells, const Box& limits);

// Where a box of the whole grid lies in the local one. Ghosts that wrap can make that several
// boxes. The first is the one that does not wrap, and only it may be empty.
std::vector<Box> local_boxes_of(const Box& covered, const Partition& partition,
                                const LocalGrid& local);

// The cells of the boxes outside `inner`.
std::vector<Box> shell_of(std::span<const Box> boxes, const Box& inner);

std::int64_t count_cells(const Box& box);

}  // namespace kernport::codegen
