// One field of a simulation as files see it: an array in C order, moved a chunk at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <kernport/simulation.hpp>
#include <span>
#include <string>

#include "support/whole_file.hpp"

namespace kernport::files {

// Enough to hide the cost of a call, and few enough to stay in the cache.
inline constexpr std::int64_t chunk_elements = 1 << 18;

std::int64_t volume(std::span<const std::int64_t> shape);
// As Python prints a tuple: "(5,)", "(3, 4)".
std::string as_tuple(std::span<const std::int64_t> numbers);

struct Field {
  Simulation simulation;
  std::string name;
  kernport_type type;
  Shape grid;
  std::int64_t components;  // 0 for a field declared without any
  // Copies the elements from `first` on: out of the simulation, or out of a snapshot.
  std::function<Result<>(std::uint64_t first, Cells to)> read = {};

  [[nodiscard]] static Result<Field> find(const Simulation& simulation, const std::string& name);

  // With the components as a last axis.
  Shape shape() const;
  std::int64_t elements_per_cell() const { return components == 0 ? 1 : components; }
  std::int64_t cells_per_chunk() const { return (chunk_elements - 1) / elements_per_cell() + 1; }

  // Hands these cells to `visit` in chunks of whole cells, as a type that is not an integer or is
  // the field's own.
  using Visit = std::function<Result<>(std::span<const std::byte>)>;
  [[nodiscard]] Result<> scan(std::int64_t first_cell, std::int64_t cell_count, kernport_type as,
                              const Visit& visit) const;

  // Appends every cell.
  [[nodiscard]] Result<> write_to(WholeFile& file, kernport_type as) const;
};

}  // namespace kernport::files
