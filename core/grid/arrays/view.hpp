// The arithmetic of strided views. Nothing here touches a cell.
#pragma once

#include <kernport/arrays.h>

#include <kernport/result.hpp>
#include <span>
#include <string>

namespace kernport::arrays {

using View = kernport_array;
using Numbers = std::span<const std::int64_t>;

inline constexpr std::uint32_t max_axes = KERNPORT_MAX_RANK + 1;

inline Numbers shape_of(const View& view) { return {view.shape, view.rank}; }
inline std::int64_t cell_bytes(const View& view) { return kernport_type_size(view.type); }
std::int64_t count_cells(const View& view);

// In C order, with no buffer. Refuses a type or a shape that no array can have.
[[nodiscard]] Result<View> dense(kernport_type type, Numbers shape);
// Whether it stays within that many elements, ghosts and all.
bool fits_in(const View& view, std::uint64_t elements);
// A caller's view, which all other functions can then trust.
[[nodiscard]] Result<View> checked(const View* theirs);

// The elements from its lowest cell to its highest. It must not be empty.
struct Stretch {
  std::int64_t first;
  std::int64_t count;
};
Stretch stretch_of(const View& view);

// `count` cells of one axis, from `first` on. They may lie among its ghosts, which it loses.
View part_of(View view, std::uint32_t axis, std::int64_t first, std::int64_t count,
             std::int64_t step = 1);
// One index of an axis, which goes.
View at_index(View view, std::uint32_t axis, std::int64_t index);
void exchange_axes(View& view, std::uint32_t a, std::uint32_t b);
View with_ghosts(View view);

[[nodiscard]] Result<View> slice(View view, std::span<const kernport_slice> slices);
[[nodiscard]] Result<View> transpose(const View& view, std::span<const std::uint32_t> axes);
[[nodiscard]] Result<View> interior(View view, Numbers layers);

// Gives two views of one shape, which is not empty, the fewest axes that pair the same cells. The
// strides of `leader` are then in falling order, and none is negative. At least one axis stays.
void simplify(View& leader, View& follower);

}  // namespace kernport::arrays
