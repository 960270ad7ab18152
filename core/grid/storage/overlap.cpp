#include "grid/storage/overlap.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/work/private_api.hpp"

namespace kernport::grid {
namespace {

// Buffers that have addresses all lie in one space. Any other is a space of its own.
struct Place {
  const kernport_buffer* space;
  std::int64_t byte;

  bool operator==(const Place&) const = default;
};

Place place_of(const Array& array) {
  const std::uintptr_t start = array.buffer ? runtime::addresses_of(*array.buffer.get()).start : 0;
  return {start != 0 ? nullptr : array.buffer.get(),
          static_cast<std::int64_t>(start) + array.layout.offset * array.cell_size};
}

// Up to `most` times `size`.
struct Term {
  std::int64_t size;
  std::int64_t most;
};

// Whether the terms, largest first, can add up to `target`. Says so when it runs out of tries.
bool can_reach(std::span<const Term> terms, std::int64_t target, int& tries) {
  if (terms.empty()) return target == 0;
  const auto [size, most] = terms.front();
  std::int64_t rest = 0;
  std::int64_t unit = size;
  for (const Term& term : terms.subspan(1)) {
    rest += term.size * term.most;
    unit = std::gcd(unit, term.size);
  }
  if (target < 0 || target % unit != 0) return false;
  const std::int64_t fewest = codegen::divide_up(std::max<std::int64_t>(target - rest, 0), size);
  for (std::int64_t times = std::min(most, target / size); times >= fewest; --times)
    if (--tries < 0 || can_reach(terms.subspan(1), target - times * size, tries)) return true;
  return false;
}

}  // namespace

bool are_identical(const Array& a, const Array& b) {
  return place_of(a) == place_of(b) && a.cell_size == b.cell_size && a.components == b.components &&
         a.layout.strides == b.layout.strides &&
         a.layout.component_stride == b.layout.component_stride;
}

// They share a byte if steps up from the lowest byte of one and down from the highest byte of the
// other can meet.
bool may_overlap(const Grid& grid_of_a, const Array& a, const Grid& grid_of_b, const Array& b) {
  if (place_of(a).space != place_of(b).space) return false;
  std::int64_t distance = place_of(b).byte + b.cell_size - 1 - place_of(a).byte;
  std::map<std::int64_t, std::int64_t, std::greater<>> steps = {{1, a.cell_size + b.cell_size - 2}};
  for (const bool is_b : {false, true}) {
    const Array& array = is_b ? b : a;
    for (const auto [extent, stride] : array.axes(is_b ? grid_of_b : grid_of_a)) {
      if (extent == 1 || stride == 0) continue;
      const std::int64_t size = std::abs(stride) * array.cell_size;
      steps[size] += extent - 1;
      if ((stride > 0) == is_b) distance += size * (extent - 1);
    }
  }
  std::vector<Term> terms;
  for (const auto& [size, most] : steps)
    if (most > 0) terms.push_back({size, most});
  int tries = 1 << 20;
  return can_reach(terms, distance, tries);
}

bool may_overlap_itself(const Grid& grid, const Array& array) {
  std::vector<Array::Axis> axes = array.axes(grid);
  std::ranges::sort(axes, {}, [](const Array::Axis& axis) { return std::abs(axis.stride); });
  std::int64_t span = 0;
  for (const auto [extent, stride] : axes) {
    if (extent > 1 && std::abs(stride) <= span) return true;
    span += (extent - 1) * std::abs(stride);
  }
  return false;
}

}  // namespace kernport::grid
