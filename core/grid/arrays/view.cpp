#include "grid/arrays/view.hpp"

#include <algorithm>
#include <kernport/runtime.hpp>
#include <numeric>

#include "grid/storage/array.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

// No memory holds as many, and a few such sizes in bytes still add up within 64 bits.
constexpr std::int64_t vast = std::int64_t{1} << 56;

Result<> check_rank(std::size_t rank) {
  if (rank <= max_axes) return {};
  return refuse("an array has at most {} axes, not {}", max_axes, rank);
}

Result<View> slice_axis(const View& view, std::uint32_t axis, const kernport_slice& slice) {
  const std::int64_t extent = view.shape[axis];
  if (slice.step == 0) {
    if (slice.start < -extent || slice.start >= extent)
      return refuse("the index {} is off axis {}, which has {} cells", slice.start, axis, extent);
    return at_index(view, axis, slice.start < 0 ? slice.start + extent : slice.start);
  }
  const std::int64_t step = std::clamp(slice.step, -vast, vast);
  const std::int64_t low = step > 0 ? 0 : -1;
  const std::int64_t high = low + extent;
  const auto place = [&](std::int64_t end, std::int64_t if_open) {
    return end == KERNPORT_OPEN_END ? if_open : std::clamp(end < 0 ? end + extent : end, low, high);
  };
  const std::int64_t first = place(slice.start, step > 0 ? low : high);
  const std::int64_t stop = place(slice.stop, step > 0 ? high : low);
  const std::int64_t distance = step > 0 ? stop - first : first - stop;
  const std::int64_t count = distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0;
  View part = part_of(view, axis, count > 0 ? first : 0, count, step);
  if (count == extent) part.ghosts[axis] = view.ghosts[axis];
  return part;
}

}  // namespace

std::int64_t count_cells(const View& view) {
  return std::accumulate(view.shape, view.shape + view.rank, std::int64_t{1}, std::multiplies());
}

Result<View> dense(kernport_type type, Numbers shape) {
  if (kernport_type_name(type) == nullptr) return refuse("{} is not a type", type);
  KERNPORT_TRY(check_rank(shape.size()));
  View view{.struct_size = sizeof view, .type = type, .rank = detail::count(shape)};
  std::int64_t size = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] < 0)
      return refuse("the shape {} has a negative extent", grid::shape_text(shape));
    if (shape[axis] > vast / size)
      return refuse("the shape {} is too large for any memory", grid::shape_text(shape));
    view.shape[axis] = shape[axis];
    view.strides[axis] = size;
    size *= std::max<std::int64_t>(shape[axis], 1);
  }
  return view;
}

bool fits_in(const View& view, std::uint64_t elements) {
  const auto size = static_cast<std::int64_t>(std::min<std::uint64_t>(elements, vast));
  if (view.offset < 0 || view.offset >= size) return false;
  for (std::uint32_t axis = 0; axis < view.rank; ++axis) {
    const std::int64_t steps = view.shape[axis] + 2 * view.ghosts[axis] - 1;
    const std::int64_t stride = view.strides[axis];
    if (steps > 0 && (stride > size / steps || stride < -size / steps)) return false;
  }
  const auto [first, count] = stretch_of(with_ghosts(view));
  return first >= 0 && first + count <= size;
}

Result<View> checked(const View* theirs) {
  KERNPORT_LET(view, read_struct(theirs));
  if (view.buffer == nullptr) return refuse("the array has no buffer");
  KERNPORT_TRY(check_rank(view.rank));
  KERNPORT_TRY(dense(view.type, shape_of(view)));
  for (const std::int64_t layers : Numbers(view.ghosts, view.rank))
    if (layers < 0 || layers > vast) return refuse("an array cannot have {} ghost layers", layers);

  const kernport_buffer_info buffer = Buffer::share(view.buffer).info();
  const std::uint64_t elements = buffer.size / cell_bytes(view);
  if (!fits_in(view, elements))
    return refuse("the {} array reaches outside its buffer of {} elements",
                  grid::shape_text(shape_of(view)), elements);
  const View whole = with_ghosts(view);
  KERNPORT_TRY(dense(view.type, shape_of(whole)));
  if (reinterpret_cast<std::uintptr_t>(buffer.host_memory) % cell_bytes(view) != 0)
    return refuse("the array's memory is not aligned to its {}-byte cells", cell_bytes(view));
  return view;
}

Stretch stretch_of(const View& view) {
  Stretch stretch{view.offset, 1};
  for (std::uint32_t axis = 0; axis < view.rank; ++axis) {
    const std::int64_t reach = std::max<std::int64_t>(view.shape[axis] - 1, 0) * view.strides[axis];
    stretch.first += std::min<std::int64_t>(reach, 0);
    stretch.count += std::abs(reach);
  }
  return stretch;
}

View part_of(View view, std::uint32_t axis, std::int64_t first, std::int64_t count,
             std::int64_t step) {
  view.offset += first * view.strides[axis];
  if (count > 1) view.strides[axis] *= step;
  view.shape[axis] = count;
  view.ghosts[axis] = 0;
  return view;
}

View at_index(View view, std::uint32_t axis, std::int64_t index) {
  view.offset += index * view.strides[axis];
  for (; axis + 1 < view.rank; ++axis) exchange_axes(view, axis, axis + 1);
  view.shape[axis] = view.strides[axis] = view.ghosts[axis] = 0;
  --view.rank;
  return view;
}

void exchange_axes(View& view, std::uint32_t a, std::uint32_t b) {
  for (std::int64_t* by_axis : {view.shape, view.strides, view.ghosts})
    std::swap(by_axis[a], by_axis[b]);
}

View with_ghosts(View view) {
  for (std::uint32_t axis = 0; axis < view.rank; ++axis)
    view = part_of(view, axis, -view.ghosts[axis], view.shape[axis] + 2 * view.ghosts[axis]);
  return view;
}

Result<View> slice(View view, std::span<const kernport_slice> slices) {
  if (slices.size() > view.rank)
    return refuse("there are {} slices for an array of {} axes", slices.size(), view.rank);
  for (std::uint32_t axis = detail::count(slices); axis-- > 0;) {
    KERNPORT_LET(part, slice_axis(view, axis, slices[axis]));
    view = part;
  }
  return view;
}

Result<View> transpose(const View& view, std::span<const std::uint32_t> axes) {
  std::vector<std::uint32_t> reversed(view.rank);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  if (axes.empty()) axes = reversed;
  if (!std::ranges::is_permutation(axes, reversed))
    return refuse("a transpose must name each of the array's {} axes once", view.rank);
  View turned = view;
  for (std::uint32_t axis = 0; axis < view.rank; ++axis) {
    turned.shape[axis] = view.shape[axes[axis]];
    turned.strides[axis] = view.strides[axes[axis]];
    turned.ghosts[axis] = view.ghosts[axes[axis]];
  }
  return turned;
}

Result<View> interior(View view, Numbers layers) {
  if (layers.size() > view.rank)
    return refuse("there are ghost layers for {} axes, but the array has {}", layers.size(),
                  view.rank);
  for (std::uint32_t axis = 0; axis < layers.size(); ++axis) {
    const std::int64_t width = layers[axis];
    if (width < 0 || width > (view.shape[axis] - 1) / 2)
      return refuse("axis {} has {} cells, so it cannot have an interior within {} ghost layers",
                    axis, view.shape[axis], width);
    const std::int64_t ghosts = view.ghosts[axis] + width;
    view = part_of(view, axis, width, view.shape[axis] - 2 * width);
    view.ghosts[axis] = ghosts;
  }
  return view;
}

void simplify(View& leader, View& follower) {
  const std::array both = {&leader, &follower};
  for (std::uint32_t axis = leader.rank; axis-- > 0;) {
    const std::int64_t extent = leader.shape[axis];
    const bool flips = leader.strides[axis] < 0;
    for (View* view : both)
      *view = extent == 1 ? at_index(*view, axis, 0)
                          : part_of(*view, axis, flips ? extent - 1 : 0, extent, flips ? -1 : 1);
  }
  for (std::uint32_t axis = 0; axis < leader.rank; ++axis) {
    const auto widest = std::max_element(leader.strides + axis, leader.strides + leader.rank);
    const auto other = static_cast<std::uint32_t>(widest - leader.strides);
    for (View* view : both) exchange_axes(*view, axis, other);
  }
  for (std::uint32_t axis = leader.rank; axis-- > 1;) {
    const auto joins = [&](const View* view) {
      return view->strides[axis - 1] == view->strides[axis] * view->shape[axis];
    };
    if (!std::ranges::all_of(both, joins)) continue;
    for (View* view : both) {
      view->shape[axis] *= view->shape[axis - 1];
      *view = at_index(*view, axis - 1, 0);
    }
  }
  if (leader.rank > 0) return;
  for (View* view : both) view->shape[0] = view->strides[0] = view->rank = 1;
}

}  // namespace kernport::arrays
