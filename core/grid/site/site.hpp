// Where a simulation's work goes.
#pragma once

#include "codegen/split/share.hpp"
#include "grid/site/target.hpp"
#include "grid/site/team.hpp"
#include "grid/storage/array.hpp"

namespace kernport::grid {

// It outlives its executors.
struct Site {
  Device device;
  Queue queue;
  Target target;
  Grid grid;                        // the main one
  Module prebuilt;                  // if there is one, all code comes from it
  codegen::GivenShapes given = {};  // of the other grids that have a `?`
  Team team = {};
  // If the team has several members. `grid` is then this one's part, with its ghost layers.
  std::shared_ptr<const codegen::Share> share = {};

  // The main grid as users see it.
  Grid whole_grid() const {
    return share ? Grid{.rank = grid.rank, .shape = share->partition.whole} : grid;
  }
};

// Any of the program's grids. None while it waits for data.
[[nodiscard]] Result<std::optional<Grid>> find_grid(const codegen::Program& program,
                                                    const Site& site, int which);
// The same, but refuses one that waits.
[[nodiscard]] Result<Grid> grid_of(const codegen::Program& program, const Site& site, int which);

// Allocates the buffer if it is empty.
[[nodiscard]] Result<> provide_zeros(const Site& site, Buffer& buffer, std::uint64_t bytes);

// How many more bytes can be allocated and touched. Waits for the queue.
[[nodiscard]] Result<std::uint64_t> memory_left(const Site& site);

// Whether a kernel's registers overflow into memory, beyond the frame of a math function.
inline bool spills(const kernport_kernel_info& kernel, const codegen::Machine& machine) {
  return machine.is_gpu && kernel.private_bytes > 64;
}

}  // namespace kernport::grid
