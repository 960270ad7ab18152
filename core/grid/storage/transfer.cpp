#include "grid/storage/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>

namespace kernport::grid {
namespace {

using codegen::divide_up;

constexpr std::int64_t staged_bytes = 8 << 20;

// Part of one row, in one component. Places count elements.
struct Run {
  std::int64_t on_host;
  std::int64_t in_buffer;
  std::int64_t count;
};

// Some cells of one component, and the stretch of the buffer that holds them.
class Piece {
 public:
  Piece(const Grid& grid, const Array& array, int component, std::int64_t first, std::int64_t stop)
      : grid_(grid), array_(array), component_(component), first_(first), stop_(stop) {
    for_each_run([&](const Run& run) {
      const std::int64_t last = run.in_buffer + (run.count - 1) * step();
      lowest_ = std::min({lowest_, run.in_buffer, last});
      highest_ = std::max({highest_, run.in_buffer, last});
    });
  }

  std::int64_t lowest() const { return lowest_; }
  std::int64_t byte_offset() const { return lowest_ * array_.cell_size; }
  std::size_t byte_size() const { return (highest_ - lowest_ + 1) * array_.cell_size; }
  std::int64_t step() const { return array_.layout.strides[grid_.rank - 1]; }

  void for_each_run(const std::function<void(const Run&)>& body) const {
    const codegen::Layout& layout = array_.layout;
    for (std::int64_t cell = first_; cell < stop_;) {
      Run run{cell * array_.components + component_,
              layout.offset + component_ * layout.component_stride,
              std::min(stop_ - cell, grid_.row_length() - cell % grid_.row_length())};
      std::int64_t rest = cell;
      for (int axis = grid_.rank - 1; axis >= 0; rest /= grid_.shape[axis--])
        run.in_buffer += rest % grid_.shape[axis] * layout.strides[axis];
      body(run);
      cell += run.count;
    }
  }

 private:
  const Grid& grid_;
  const Array& array_;
  int component_;
  std::int64_t first_;
  std::int64_t stop_;
  std::int64_t lowest_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t highest_ = 0;
};

bool is_dense(const Grid& grid, const Array& array) {
  const std::vector<Array::Axis> axes = array.axes(grid);
  std::int64_t size = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); size *= axis++->extent)
    if (axis->extent > 1 && axis->stride != size) return false;
  return true;
}

// Neighbours on the host may lie anywhere in a caller's view, so that goes in one piece.
Result<> for_each_piece(const Grid& grid, const Array& array, std::int64_t first,
                        std::int64_t count, const std::function<Result<>(const Piece&)>& body) {
  const std::int64_t most =
      array.is_own ? std::max<std::int64_t>(staged_bytes / array.cell_size, 1) : grid.cells();
  for (int component = 0; component < array.components; ++component) {
    const std::int64_t stop = divide_up(first + count - component, array.components);
    for (std::int64_t cell = divide_up(first - component, array.components); cell < stop;
         cell += most)
      KERNPORT_TRY(body(Piece(grid, array, component, cell, std::min(cell + most, stop))));
  }
  return {};
}

template <int Size>
void copy_strided(std::byte* to, std::int64_t to_step, const std::byte* from,
                  std::int64_t from_step, std::int64_t count) {
  for (std::int64_t at = 0; at < count; ++at)
    std::memcpy(to + at * to_step * Size, from + at * from_step * Size, Size);
}

void copy_cells(int size, std::byte* to, std::int64_t to_step, const std::byte* from,
                std::int64_t from_step, std::int64_t count) {
  if (to_step == 1 && from_step == 1) {
    std::memcpy(to, from, count * size);
    return;
  }
  const auto copy = size == 1   ? copy_strided<1>
                    : size == 2 ? copy_strided<2>
                    : size == 4 ? copy_strided<4>
                                : copy_strided<8>;
  copy(to, to_step, from, from_step, count);
}

}  // namespace

Window window_on(Grid grid, Array array, const codegen::Box& box) {
  for (int axis = 0; axis < grid.rank; ++axis) {
    // Whole planes have nothing between them that is not theirs.
    if (axis > 0 && box[axis].count() != grid.shape[axis]) array.is_own = false;
    array.layout.offset += box[axis].first * array.layout.strides[axis];
    grid.shape[axis] = box[axis].count();
  }
  return {grid, std::move(array)};
}

Result<> upload(const Queue& queue, const Grid& grid, const Array& to, std::int64_t first,
                std::span<const std::byte> from) {
  const int size = to.cell_size;
  if (is_dense(grid, to)) return queue.write(to.buffer, (to.layout.offset + first) * size, from);
  std::vector<std::byte> staged;
  return for_each_piece(
      grid, to, first, std::ssize(from) / size, [&](const Piece& piece) -> Result<> {
        staged.resize(piece.byte_size());
        if (!to.is_own) KERNPORT_TRY(queue.read(staged, to.buffer, piece.byte_offset()));
        piece.for_each_run([&](const Run& run) {
          copy_cells(size, &staged[(run.in_buffer - piece.lowest()) * size], piece.step(),
                     &from[(run.on_host - first) * size], to.components, run.count);
        });
        return queue.write(to.buffer, piece.byte_offset(), staged);
      });
}

Result<> download(const Queue& queue, const Grid& grid, const Array& from, std::int64_t first,
                  std::span<std::byte> to) {
  const int size = from.cell_size;
  if (is_dense(grid, from)) return queue.read(to, from.buffer, (from.layout.offset + first) * size);
  std::vector<std::byte> staged;
  return for_each_piece(
      grid, from, first, std::ssize(to) / size, [&](const Piece& piece) -> Result<> {
        staged.resize(piece.byte_size());
        KERNPORT_TRY(queue.read(staged, from.buffer, piece.byte_offset()));
        piece.for_each_run([&](const Run& run) {
          copy_cells(size, &to[(run.on_host - first) * size], from.components,
                     &staged[(run.in_buffer - piece.lowest()) * size], piece.step(), run.count);
        });
        return {};
      });
}

}  // namespace kernport::grid
