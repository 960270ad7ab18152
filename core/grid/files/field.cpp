// Streams a field out of its simulation.
#include "grid/files/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "grid/files/convert.hpp"

namespace kernport::files {

std::int64_t volume(std::span<const std::int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::string as_tuple(std::span<const std::int64_t> numbers) {
  std::string list;
  for (const std::int64_t number : numbers)
    list += fmt::format("{}{}", list.empty() ? "" : ", ", number);
  return fmt::format("({}{})", list, numbers.size() == 1 ? "," : "");
}

Result<Field> Field::find(const Simulation& simulation, const std::string& name) {
  KERNPORT_LET(info, simulation.program().field(name));
  KERNPORT_LET(shape, simulation.shape_of(name));
  return Field{simulation,
               name,
               info.type,
               shape,
               info.components,
               [simulation, name](std::uint64_t first, Cells to) {
                 return simulation.read_part(name, first, to);
               }};
}

Shape Field::shape() const {
  Shape all = grid;
  if (components != 0) all.push_back(components);
  return all;
}

Result<> Field::scan(std::int64_t first_cell, std::int64_t cell_count, kernport_type as,
                     const Visit& visit) const {
  const std::int64_t step = cells_per_chunk();
  std::vector<std::byte> own;
  std::vector<std::byte> converted;
  for (std::int64_t done = 0; done < cell_count; done += step) {
    const std::size_t count = std::min(step, cell_count - done) * elements_per_cell();
    own.resize(count * size_of(type));
    KERNPORT_TRY(read((first_cell + done) * elements_per_cell(), {type, own.data(), count}));
    if (as != type) {
      converted.resize(count * size_of(as));
      convert(type, own, as, converted.data());
    }
    KERNPORT_TRY(visit(as == type ? own : converted));
  }
  return {};
}

Result<> Field::write_to(WholeFile& file, kernport_type as) const {
  return scan(0, volume(grid), as,
              [&](std::span<const std::byte> chunk) { return file.write(chunk); });
}

}  // namespace kernport::files
