// Random kernels that store at offsets, with the shapes and schedules that take each route.
#pragma once

#include <fmt/core.h>

#include "kernels/trial.hpp"
#include "support/random/programs.hpp"

namespace kernport::test {

inline Trial streaming_trial(std::uint64_t seed, Type type) {
  Dice dice(seed);
  const int rank = 1 + int(seed % 4);
  Trial trial{.text = random_streaming(dice, rank, type), .steps = 2, .data_seed = seed};
  trial.shape = seed % 7 == 6 ? tiny_shape(dice, rank) : tiled_shape(dice, rank, dice.one_in(2));
  for (int axis = 0; axis + 1 < rank; ++axis) trial.shape[axis] = 1 + (trial.shape[axis] - 1) % 6;
  trial.storage = seed % 5 < 3 ? Storage::owned : seed % 5 == 3 ? Storage::dense : Storage::strided;
  if (seed % 3 == 1) trial.schedule = random_schedule(dice);
  // Items hand cells to their neighbours where tiles are one row, and groups whole subgroups.
  if (seed % 3 == 2) {
    const char* const group = rank == 1 ? "64" : dice.pick({"16x4", "8x24", "2x32", "1x128"});
    trial.schedule = fmt::format("tile=1,group={},lanes={}", group, dice.pick({2, 4, 4, 8}));
    if (dice.one_in(3)) trial.schedule += ",split=1";
  }
  return trial;
}

}  // namespace kernport::test
