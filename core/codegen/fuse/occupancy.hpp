// How a sweep fills a device: its registers, the blocks that run at once, and their length.
#pragma once

#include "codegen/fuse/sweep.hpp"

namespace kernport::codegen {

// Registers have 32 bits.
inline int words_of(const TimeLoop& loop, const Level& level) {
  return size_of(held_type(loop.program, level)) / 4;
}

// For one work item: about how many a compiler will want, and how many it can have.
int count_registers(const TimeLoop& loop, const Sweep& sweep);
int registers_available(const Sweep& sweep);

// On the whole device, if each work item has so many registers.
std::int64_t blocks_at_once(const FusedTask& task, const Sweep& sweep, int registers);

// How many rounds pass until the last block of `march` planes has ended.
double rounds_in_all(const TimeLoop& loop, const Sweep& sweep, std::int64_t march,
                     std::int64_t at_once);
// How many planes a block should have.
std::int64_t choose_march(const TimeLoop& loop, const Sweep& sweep, std::int64_t at_once);

}  // namespace kernport::codegen
