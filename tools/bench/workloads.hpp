// The programs that are measured. A stencil is here as text, and as numbers for the host's check.
#pragma once

#include <array>
#include <kernport/simulation.hpp>
#include <optional>
#include <string>
#include <vector>

#include "bench/bench.hpp"

namespace kernport::bench {

using Offset = std::array<int, 3>;  // the last axes count: 2D has a 0 in front

// Neighbours that are added in this order, and then multiplied by one weight.
struct Shell {
  double weight;
  std::vector<Offset> offsets;
};

struct Workload {
  std::string name;  // such as "3d7pt-f32"
  std::size_t rank;
  kernport_type type;
  std::string text;  // its kernel `stir` fills the grid with noise

  // Only for a stencil, which steps `u` into `next` with the kernel `sweep`, and swaps them.
  std::optional<Boundary> boundary = {};
  std::vector<Shell> shells = {};  // added in this order

  bool is_stencil() const { return !shells.empty(); }
  int radius() const;
};

// Each stencil in f32 and in f64.
std::vector<Workload> workloads(Boundary boundary);

// The programs of examples/ that are timed both plain and fused.
std::vector<Workload> examples();

// Its `init` counts the cells of `a` from 1 to this prime, which an f32 holds, again and again.
inline constexpr std::int64_t transposed_values = 16'777'213;
Workload transpose_example();

Workload acoustic_example();

// Far larger than the caches of that kind of device.
Shape standard_shape(std::size_t rank, bool gpu);

}  // namespace kernport::bench
