// Trials whose steps must fuse.
#pragma once

#include "kernels/trial.hpp"
#include "support/random/tiling.hpp"

namespace kernport::test {

struct FusedCase {
  std::string text;
  int rank;
  int reach = 1;  // of one step, at most
  int depth = 3;
  Storage storage = Storage::owned;
  int most_item_cells = 4;
};

// Two sweeps and some plain steps, under a random schedule of small blocks.
inline Trial fused_trial(Dice& dice, const Device& device, const FusedCase& fused) {
  const int subgroup_size = std::max(int(device.info().subgroup_size), 1);
  const Tiling tiling =
      random_tiling(dice, {fused.rank, fused.depth, fused.reach, device.backend() != "cpu",
                           subgroup_size, fused.most_item_cells});
  const int steps = 2 * fused.depth + dice.between(1, 2);
  return {.text = fused.text,
          .shape = tiling.shape,
          .schedule = tiling.schedule,
          .storage = fused.storage,
          .steps = std::uint64_t(steps),
          .data_seed = dice.bits(),
          .fused_steps = std::uint64_t(fused.depth) * 2};
}

// Steps `u` into `next` by that expression, and swaps them.
inline std::string stencil(const std::string& type, const std::string& declarations,
                           const std::string& update) {
  return "field u, next : " + type + "\n" + declarations + "\nkernel update { next = " + update +
         " }\nstep { update; swap u, next }\n";
}

// No two weights are alike, so that a read of the wrong neighbour shows.
inline const std::string star_1d = "0.5 * u + 0.3 * u[-1] + 0.2 * u[1]";
inline const std::string star_2d = "0.4 * u[-1,0] + 0.3 * u[1,0] + 0.2 * u[0,-1] + 0.1 * u[0,1]";
inline const std::string star_3d =
    "0.3 * u[-1,0,0] + 0.25 * u[1,0,0] + 0.2 * u[0,-1,0] + 0.12 * u[0,1,0] + 0.08 * u[0,0,-1] + "
    "0.05 * u[0,0,1]";
inline const std::string box_3d =
    "0.3 * u[-1,-1,-1] + 0.25 * u[1,1,1] + 0.2 * u[0,-1,1] + 0.15 * u[1,0,-1] + 0.1 * u[-1,1,0]";

// The second kernel reads what the first has just made.
inline const std::string fdtd = R"(
  field ez, hx, hy : f32[2]
  boundary * = constant(0)
  kernel magnetic { hx -= 0.5 * (ez[1,0] - ez); hy += 0.5 * (ez[0,1] - ez) }
  kernel electric { ez += 0.5 * ((hy - hy[0,-1]) - (hx - hx[-1,0])) }
  kernel source over [3, 4:9] { ez = iteration() % 4 }
  step { magnetic; electric; source })";

}  // namespace kernport::test
