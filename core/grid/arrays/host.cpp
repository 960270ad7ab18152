#include "grid/arrays/host.hpp"

#include <optional>

#include "grid/arrays/copy.hpp"
#include "grid/arrays/kernels.hpp"
#include "grid/arrays/layout.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

constexpr std::int64_t most_staged_bytes = 64 << 20;

Result<View> host_view(const View& array, const HostCells& host) {
  if (host.type != array.type) {
    const char* const given = kernport_type_name(host.type);
    return refuse("the array is {}, but the data is {}", kernport_type_name(array.type),
                  given != nullptr ? given : "of no known type");
  }
  KERNPORT_LET(view, dense(array.type, shape_of(array)));
  const auto cells = static_cast<std::uint64_t>(count_cells(view));
  if (host.strides == nullptr) {
    if (host.count == cells) return view;
    return refuse("the array has {} elements, but the data has {}", cells, host.count);
  }
  std::copy_n(host.strides, view.rank, view.strides);
  if (std::ranges::min(view.strides) < 0)
    return refuse("the host's strides cannot be negative: reverse the array with a slice instead");
  if (cells > 0 && !fits_in(view, host.count))
    return refuse("with these strides the array reaches beyond the host's {} elements", host.count);
  return view;
}

// One side of a box copy, if the view has the form of one. Without `unit_rows`, each cell is a row.
std::optional<std::pair<kernport_pitched, kernport_box>> as_box(const View& view, bool unit_rows) {
  const auto size = static_cast<std::uint64_t>(cell_bytes(view));
  kernport_pitched place{.offset = view.offset * size};
  kernport_box box{size, 1, 1};
  std::uint32_t axis = view.rank;
  std::int64_t reach = unit_rows ? view.shape[--axis] : 1;
  box.row_bytes *= reach;
  for (const auto& [count, pitch] :
       {std::tie(box.rows, place.row_pitch), std::tie(box.slices, place.slice_pitch)}) {
    if (axis == 0) break;
    if (view.strides[--axis] < reach) return std::nullopt;
    count = view.shape[axis];
    pitch = view.strides[axis] * size;
    reach += (view.shape[axis] - 1) * view.strides[axis];
  }
  if (axis > 0) return std::nullopt;
  return std::pair(place, box);
}

bool have_unit_rows(const View& a, const View& b) {
  return a.rank > 0 && a.strides[a.rank - 1] == 1 && b.strides[b.rank - 1] == 1;
}

struct Transfer {
  const Queue& queue;
  void* memory;
  Direction direction;

  // Each level of recursion takes an axis away.
  Result<> by_boxes(const View& device, const View& host) const {
    const bool unit_rows = have_unit_rows(device, host);
    const auto there = as_box(device, unit_rows);
    const auto here = as_box(host, unit_rows);
    if (there && here)
      return check(direction == Direction::upload
                       ? kernport_queue_write_box(queue.get(), device.buffer, &there->first, memory,
                                                  &here->first, &here->second)
                       : kernport_queue_read_box(queue.get(), memory, &here->first, device.buffer,
                                                 &there->first, &here->second));
    for (std::int64_t index = 0; index < host.shape[0]; ++index)
      KERNPORT_TRY(by_boxes(at_index(device, 0, index), at_index(host, 0, index)));
    return {};
  }

  // Cells that lie in another order are rearranged on the device. Each level of recursion halves
  // their number.
  Result<> enqueue(View array, View host) const {
    simplify(host, array);
    if (have_unit_rows(array, host) && as_box(array, true)) return by_boxes(array, host);
    if (count_cells(host) * cell_bytes(host) > most_staged_bytes) {
      const std::int64_t half = host.shape[0] / 2;
      const std::int64_t rest = host.shape[0] - half;
      KERNPORT_TRY(enqueue(part_of(array, 0, 0, half), part_of(host, 0, 0, half)));
      KERNPORT_TRY(queue.finish());  // so that the next stage takes the memory of the last
      return enqueue(part_of(array, 0, half, rest), part_of(host, 0, half, rest));
    }
    KERNPORT_LET(stage, allocate(device_of(array), array.type, shape_of(array)));
    if (direction == Direction::download) KERNPORT_TRY(copy(queue, stage.view, array));
    View staged = stage.view;
    simplify(host, staged);
    KERNPORT_TRY(by_boxes(staged, host));
    return direction == Direction::upload ? copy(queue, array, stage.view) : Result<>();
  }
};

}  // namespace

Result<> transfer(const Queue& queue, const View& array, const HostCells& host,
                  Direction direction) {
  KERNPORT_LET(view, host_view(array, host));
  KERNPORT_TRY(check_writable(direction == Direction::upload ? array : view));
  if (count_cells(array) == 0) return {};
  if (host.data == nullptr) return refuse("the host's data is NULL");
  // A queue that records refuses this, before it has kept the address of the host's memory.
  KERNPORT_TRY(queue.finish());
  const Result<> enqueued = Transfer{queue, host.data, direction}.enqueue(array, view);
  // After a failure too: a part of the work may be using that memory.
  const Result<> finished = queue.finish();
  return enqueued ? finished : enqueued;
}

}  // namespace kernport::arrays
