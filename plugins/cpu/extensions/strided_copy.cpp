// "strided_copy/1": rows, shared among the threads.
#include <cstring>
#include <kernport/sdk/extensions/strided_copy.hpp>

#include "driver/transfer.hpp"
#include "extensions.hpp"

namespace kernport::cpu {
namespace {

struct Rows {
  explicit Rows(const sdk::BoxSide<Buffer>& side)
      : start((side.buffer != nullptr ? side.buffer->data : side.host_memory) + side.place.offset),
        row_pitch(side.place.row_pitch),
        slice_pitch(side.place.slice_pitch) {}

  [[nodiscard]] std::byte* at(std::uint64_t row, std::uint64_t slice) const {
    return start + row * row_pitch + slice * slice_pitch;
  }

  std::byte* start;
  std::uint64_t row_pitch;
  std::uint64_t slice_pitch;
};

struct BoxCopy {
  [[nodiscard]] std::uint64_t rows() const { return box.rows * box.slices; }
  // A row costs a cache line, however short it is.
  [[nodiscard]] std::uint64_t rows_in_a_part() const {
    return 1 + Transfer::part_size / std::max<std::uint64_t>(box.row_bytes, 64);
  }
  [[nodiscard]] std::uint64_t parts() const { return 1 + (rows() - 1) / rows_in_a_part(); }

  void operator()(std::uint64_t first, std::uint64_t last) const {
    const std::uint64_t end = std::min(last * rows_in_a_part(), rows());
    for (std::uint64_t index = first * rows_in_a_part(); index < end; ++index) {
      const std::uint64_t row = index % box.rows;
      const std::uint64_t slice = index / box.rows;
      std::memcpy(to.at(row, slice), from.at(row, slice), box.row_bytes);
    }
  }

  Rows to;
  Rows from;
  kernport_box box;
};

Result<> copy(Queue& queue, const sdk::BoxSide<Buffer>& to, const sdk::BoxSide<Buffer>& from,
              const kernport_box& box) {
  return queue.transfer(BoxCopy{Rows(to), Rows(from), box});
}

}  // namespace

sdk::Extension strided_copy_extension() {
  return sdk::make_strided_copy_extension<Queue, Buffer, copy>();
}

}  // namespace kernport::cpu
