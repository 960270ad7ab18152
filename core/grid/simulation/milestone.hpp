// How far a simulation has come: all of its state that is not data.
#pragma once

#include <cstdint>
#include <vector>

namespace kernport::grid {

struct Milestone {
  std::uint64_t iteration = 0;
  bool is_initialised = false;
  bool has_ended = false;
  std::vector<bool> has_value = {};  // by total
  bool is_whole = true;              // no block or restore was left half done
};

}  // namespace kernport::grid
