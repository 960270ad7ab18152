#include "codegen/fuse/ring_plan.hpp"

#include <algorithm>
#include <map>
#include <set>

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
  std::map<Type, std::set<std::size_t>> vacant;
  std::vector<std::vector<std::size_t>> vacated_after(chain.stages.size());
  for (std::size_t at = 0; at < chain.stages.size(); ++at) {
    for (const int level : chain.stages[at].results) {
      if (lives[level].last_reader < 0) continue;
      std::set<std::size_t>& fitting = vacant[type_of(level)];
      const std::size_t ring = fitting.empty() ? rings.size() : *fitting.begin();
      if (fitting.erase(ring) == 0) rings.emplace_back();
      rings[ring].push_back(level);
      vacated_after[lives[level].last_reader].push_back(ring);
    }
    for (const std::size_t ring : vacated_after[at])
      vacant[type_of(rings[ring].back())].insert(ring);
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
