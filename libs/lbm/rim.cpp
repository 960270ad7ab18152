#include "lbm/rim.hpp"

#include <algorithm>
#include <array>

namespace kernport::lbm {
namespace {

// The cells of the mask at one index of axis 0. With two axes, that is one row.
struct Slice {
  std::vector<std::uint8_t> mask;
  std::vector<std::int64_t> listed_cells;
};

Result<Slice> read_slice(const Simulation& simulation, const Listed& listed, std::int64_t index,
                         std::int64_t size) {
  Slice slice{std::vector<std::uint8_t>(static_cast<std::size_t>(size))};
  KERNPORT_TRY(simulation.read_part("mask", static_cast<std::uint64_t>(index * size), slice.mask));
  for (std::int64_t cell = 0; cell < size; ++cell)
    if (listed[slice.mask[cell]]) slice.listed_cells.push_back(cell);
  return slice;
}

std::int64_t wrap(std::int64_t index, std::int64_t extent) { return (index + extent) % extent; }

// Every direction, as steps between slices, rows of a slice, and cells of a row.
std::vector<Direction> steps_of(const LatticeFacts& lattice) {
  std::vector<Direction> steps;
  for (Direction e : forward_directions(lattice)) {
    if (lattice.rank == 2) std::swap(e[0], e[1]);
    steps.push_back(e);
    steps.push_back({-e[0], -e[1], -e[2]});
  }
  return steps;
}

// The fluid cells of the middle slice that one of the steps reaches from a listed cell.
std::vector<std::int64_t> rim_of_middle(const std::array<Slice, 3>& slices,
                                        const std::vector<Direction>& steps, std::int64_t columns) {
  const std::vector<std::uint8_t>& mask = slices[1].mask;
  const std::int64_t rows = std::ssize(mask) / columns;
  std::vector<std::int64_t> cells;
  for (const Direction& step : steps) {
    for (const std::int64_t from : slices[1 - step[0]].listed_cells) {
      const std::int64_t cell =
          wrap(from / columns + step[1], rows) * columns + wrap(from % columns + step[2], columns);
      if (mask[cell] == 0) cells.push_back(cell);
    }
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

}  // namespace

Result<std::vector<std::int32_t>> find_rim(const Simulation& simulation,
                                           const LatticeFacts& lattice, const Listed& listed) {
  const Shape shape = simulation.shape();
  const std::int64_t columns = shape.back();
  const std::int64_t size = lattice.rank == 3 ? shape[1] * columns : columns;
  const std::vector<Direction> steps = steps_of(lattice);

  std::vector<std::int32_t> coordinates;
  std::array<Slice, 3> slices;
  for (std::int64_t ahead = -1; ahead <= shape[0]; ++ahead) {
    KERNPORT_LET(slice, read_slice(simulation, listed, wrap(ahead, shape[0]), size));
    slices = {std::move(slices[1]), std::move(slices[2]), std::move(slice)};
    if (ahead < 1) continue;
    for (const std::int64_t cell : rim_of_middle(slices, steps, columns)) {
      coordinates.push_back(static_cast<std::int32_t>(ahead - 1));
      if (lattice.rank == 3) coordinates.push_back(static_cast<std::int32_t>(cell / columns));
      coordinates.push_back(static_cast<std::int32_t>(cell % columns));
    }
  }
  return coordinates;
}

Result<> write_rim(const Simulation& simulation, std::vector<std::int32_t> cells) {
  const std::uint32_t rank = simulation.info().rank;
  // An array cannot be empty, but a row that is off the grid does nothing.
  if (cells.empty()) cells.assign(rank, -1);
  KERNPORT_TRY(simulation.reshape("rim", {std::ssize(cells) / rank, rank}));
  return simulation.write("rim", cells);
}

}  // namespace kernport::lbm
