// Where a thread keeps the levels of a fused sweep: in rings of planes, which turn by one plane a
// round. Levels share a ring, each writing over the planes that the one before has just outlived.
#pragma once

#include <map>

#include "codegen/fuse/chain.hpp"

namespace kernport::codegen {

struct RingPlan {
  // Round r of the level lies in plane `first + (r + phase) % size` of its type's scratch memory.
  struct Place {
    int first = 0;
    int size = 0;  // 0 for a level that no stage reads
    int phase = 0;
  };

  std::vector<Place> places;  // by level
  std::map<Type, int> planes;
};

// Each stage does so many rounds at a time.
RingPlan share_rings(const TimeLoop& loop, const Chain& chain, int rounds);

}  // namespace kernport::codegen
