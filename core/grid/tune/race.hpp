// Runs several searches against one deadline: threads compile what they propose, and the calling
// thread times it.
#pragma once

#include "grid/stopwatch.hpp"
#include "grid/tune/spaces.hpp"

namespace kernport::grid {

struct Heat {
  Space space;
  double weight = 0;  // its share of the compiling. With none, only its seeds are timed
};

struct Standing {
  Choice choice;
  double seconds = 0;  // of a step
  double default_seconds = 0;
};

// Fails to end the race.
using Tick = std::function<Result<>()>;

// The winner of each heat, or why its default did not run. The defaults are timed however late it
// is, and the rest is done before the watch shows `deadline`.
[[nodiscard]] Result<std::vector<Result<Standing>>> race(std::vector<Heat> heats, Workbench& bench,
                                                         const Stopwatch& watch, double deadline,
                                                         const Tick& tick);

}  // namespace kernport::grid
