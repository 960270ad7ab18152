// The sets of directions in which populations move.
#pragma once

#include <array>
#include <cstddef>
#include <kernport/lbm.hpp>
#include <string_view>
#include <vector>

namespace kernport::lbm {

// With two axes, the first number is 0.
using Direction = std::array<int, 3>;

struct LatticeFacts {
  std::string_view name;
  std::size_t rank;
  int longest;                        // the greatest squared length of a direction
  std::string_view weight_by_length;  // as kernel text
};

// `lattice` is one of the three.
inline const LatticeFacts& facts_of(Lattice lattice) {
  static constexpr std::array<LatticeFacts, 3> all = {{
      {"D2Q9", 2, 2, "[4/9, 1/9, 1/36]"},
      {"D3Q19", 3, 2, "[1/3, 1/18, 1/36]"},
      {"D3Q27", 3, 3, "[8/27, 2/27, 1/54, 1/216]"},
  }};
  return all.at(static_cast<std::size_t>(lattice) - KERNPORT_LBM_D2Q9);
}

// One of each pair of opposite directions. None points backward along the last axis, so a row's
// accesses have only two alignments.
inline std::vector<Direction> forward_directions(const LatticeFacts& lattice) {
  std::vector<Direction> directions;
  for (int code = 1; code <= 13; ++code) {  // in balanced ternary, the last axis leading
    const Direction e = {(code + 13) % 3 - 1, (code + 13) / 3 % 3 - 1, (code + 13) / 9 - 1};
    const int length = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
    if (length <= lattice.longest && (lattice.rank == 3 || e[0] == 0)) directions.push_back(e);
  }
  return directions;
}

}  // namespace kernport::lbm
