// Boxes within an array, whose elements are counted in C order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace kernport::checkpoint {

using Extents = std::vector<std::int64_t>;

struct Interval {
  std::int64_t start = 0;
  std::int64_t stop = 0;

  std::int64_t length() const { return stop - start; }
  bool operator==(const Interval&) const = default;
};

// One interval for each axis.
using Region = std::vector<Interval>;

inline Region all_of(std::span<const std::int64_t> shape) {
  Region region;
  for (const std::int64_t extent : shape) region.push_back({0, extent});
  return region;
}

inline Extents shape_of(const Region& region) {
  Extents shape;
  for (const Interval& interval : region) shape.push_back(interval.length());
  return shape;
}

inline std::int64_t count_of(const Region& region) {
  std::int64_t count = 1;
  for (const Interval& interval : region) count *= interval.length();
  return count;
}

inline Region overlap_of(Region first, const Region& second) {
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    const std::int64_t start = std::max(first[axis].start, second[axis].start);
    first[axis] = {start, std::max(start, std::min(first[axis].stop, second[axis].stop))};
  }
  return first;
}

// Where in `outer` an element of `inner` stands.
inline std::int64_t place_in(const Region& outer, const Region& inner, std::int64_t element) {
  std::int64_t place = 0;
  std::int64_t stride = 1;
  for (std::size_t axis = outer.size(); axis-- > 0;) {
    place += (inner[axis].start - outer[axis].start + element % inner[axis].length()) * stride;
    element /= inner[axis].length();
    stride *= outer[axis].length();
  }
  return place;
}

// How many elements of `inner` in a row have no gap between them in `outer`.
inline std::int64_t run_in(const Region& outer, const Region& inner) {
  std::int64_t run = 1;
  for (std::size_t axis = outer.size(); axis-- > 0;) {
    run *= inner[axis].length();
    if (inner[axis] != outer[axis]) break;
  }
  return run;
}

// The next box of at most `most` elements that follow each other, where the last ended at `first`.
inline Region chunk_from(Region region, std::int64_t first, std::int64_t most) {
  for (auto axis = region.rbegin(); axis != region.rend(); ++axis) {
    const std::int64_t length = axis->length();
    axis->start += first % length;
    axis->stop = std::min(axis->stop, axis->start + std::max<std::int64_t>(most, 1));
    first /= length;
    most /= length;
  }
  return region;
}

}  // namespace kernport::checkpoint
