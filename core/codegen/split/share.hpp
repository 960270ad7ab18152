// One member's share of a split program: its grid, its code, and where each kernel runs.
#pragma once

#include "codegen/split/freshness.hpp"
#include "codegen/split/localise.hpp"

namespace kernport::codegen {

// The boxes of the local grid on which a kernel of the main grid runs.
struct Launches {
  std::vector<Box> all;
  // The same cells, for when ghosts are on their way: `inner` needs none. Or both are empty.
  std::vector<Box> inner = {};
  std::vector<Box> shell = {};
};

struct Share {
  Partition partition;
  LocalGrid local;
  std::vector<Needs> needs;  // by kernel, along the axes that are split
  LocalProgram code;
  std::vector<Launches> launches;  // by kernel
  int most_fused_steps = 1;        // for which the ghost layers last
  std::string fusing_obstacle;     // or empty
};

struct ShareRequest {
  Shape shape;
  int member = 0;
  int members = 1;
  PerAxis<int> parts{};            // 0: as many as suit
  std::optional<int> fused_steps;  // if they are named
};

// All members come to the same partition, or to the same refusal.
[[nodiscard]] Result<Share> make_share(const Program& program, const ShareRequest& request);

}  // namespace kernport::codegen
