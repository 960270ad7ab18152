#include "codegen/fuse/ring_plan.hpp"

#include <algorithm>

namespace kernport::codegen {

RingPlan share_rings(const TimeLoop& loop, const Chain& chain, int rounds) {
  struct Life {
    int last_reader = -1;
    int oldest = 0;
  };
  std::vector<Life> lives(chain.levels.size());
  for (int at = 0; at < std::ssize(chain.stages); ++at)
    for (const Tap& tap : chain.stages[at].taps)
      lives[tap.level] = {
          at, std::max(lives[tap.level].oldest, chain.age(chain.stages[at], tap, loop.axes))};

  const auto type_of = [&](int level) { return held_type(loop.program, chain.levels[level]); };
  std::vector<std::vector<int>> rings;
  for (int at = 0; at < std::ssize(chain.stages); ++at) {
    for (const int level : chain.stages[at].results) {
      if (lives[level].last_reader < 0) continue;
      const auto vacated = std::ranges::find_if(rings, [&](const std::vector<int>& ring) {
        return type_of(ring.back()) == type_of(level) && lives[ring.back()].last_reader < at;
      });
      (vacated == rings.end() ? rings.emplace_back() : *vacated).push_back(level);
    }
  }

  RingPlan plan{std::vector<RingPlan::Place>(chain.levels.size())};
  for (const std::vector<int>& ring : rings) {
    int size = rounds;
    for (const int level : ring) size += lives[level].oldest;
    int& planes = plan.planes[type_of(ring.front())];
    int phase = size;
    for (const int level : ring) {
      plan.places[level] = {planes, size, phase};
      phase -= lives[level].oldest;
    }
    planes += size;
  }
  return plan;
}

}  // namespace kernport::codegen
