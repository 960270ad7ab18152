#include "grid/storage/array.hpp"

#include <algorithm>

#include "codegen/schedule/schedule.hpp"
#include "runtime/work/private_api.hpp"
#include "support/fail.hpp"

namespace kernport::grid {
namespace {

constexpr std::int64_t line_bytes = 128;
constexpr std::int64_t rows_worth_a_zero_row = 32;
// Components that lie a multiple of a page apart would all compete for one set of a cache. An odd
// multiple of this spreads them over the sets.
constexpr std::int64_t skew_cells = 64;
constexpr std::int64_t cells_worth_a_skew = 1024;
constexpr std::int64_t most_bytes = std::int64_t{1} << 62;

constexpr std::int64_t round_up(std::int64_t number, std::int64_t unit) {
  return codegen::divide_up(number, unit) * unit;
}

// All fields of a grid have one pitch, so that kernels compute one index for all. Short rows settle
// for less alignment: padding may cost a twelfth of the arrays, or a few megabytes unless they are
// only tables.
std::int64_t choose_row_pitch(const codegen::Program& program, const Grid& grid, int which) {
  std::int64_t narrowest = 8;
  std::int64_t cell_bytes = 0;
  bool has_fields = false;
  for (const Field& field : program.fields) {
    if (field.grid != which) continue;
    narrowest = std::min<std::int64_t>(narrowest, size_of(field.type));
    cell_bytes += std::int64_t{size_of(field.type)} * component_count(field);
    has_fields |= !field.is_array;
  }
  const std::int64_t length = grid.row_length();
  const std::int64_t spare =
      std::max(length / 12, has_fields ? (8 << 20) / cell_bytes / (grid.cells() / length) : 0);
  std::int64_t unit = line_bytes / narrowest;
  while (round_up(length, unit) - length > spare) unit /= 2;
  return round_up(length, unit);
}

// `first` is the buffer's own address in elements.
int count_aligned_lanes(const Grid& grid, const Array& array, std::int64_t first) {
  std::int64_t starts = first + array.layout.offset;
  std::int64_t last_row = array.layout.offset;
  std::vector<Array::Axis> axes = array.axes(grid);
  axes.erase(axes.begin() + grid.rank - 1);
  for (const auto [extent, stride] : axes) {
    if (extent > 1) starts |= stride;
    last_row += std::max<std::int64_t>(0, (extent - 1) * stride);
  }
  int lanes = codegen::max_lanes;
  while (lanes > 1 && (starts % lanes != 0 || last_row + round_up(grid.row_length(), lanes) >
                                                  array.layout.buffer_elements))
    lanes /= 2;
  return lanes;
}

Array unallocated(const Field& field, const codegen::Layout& layout) {
  return {.layout = layout, .cell_size = size_of(field.type), .components = component_count(field)};
}

bool stays_in_buffer(const Grid& grid, const Array& array) {
  const std::int64_t size = array.layout.buffer_elements;
  std::int64_t lowest = array.layout.offset;
  std::int64_t highest = lowest;
  if (lowest < 0 || highest >= size) return false;
  for (const auto [extent, stride] : array.axes(grid)) {
    if (extent == 1) continue;
    if (stride > size / (extent - 1) || stride < -size / (extent - 1)) return false;
    (stride < 0 ? lowest : highest) += (extent - 1) * stride;
  }
  return lowest >= 0 && highest < size;
}

}  // namespace

Result<Grid> make_grid(const codegen::Program& program, std::span<const std::int64_t> shape,
                       int which) {
  if (which == codegen::main_grid && std::ssize(shape) != program.rank)
    return refuse("the shape {} has rank {}, but the program's fields have rank {}",
                  shape_text(shape), shape.size(), program.rank);
  std::int64_t room = most_bytes;
  for (const Field& field : program.fields)
    if (field.grid == which)
      room = std::min(room, most_bytes / size_of(field.type) / component_count(field));
  for (const std::int64_t extent : shape) {
    if (extent < 1)
      return refuse("the shape {} has no cells: each extent must be 1 or more", shape_text(shape));
    room /= extent;
  }
  if (room == 0)
    return refuse("the shape {} is too large: a field's size overflows", shape_text(shape));

  Grid grid{.leading = leading_axes(program, which)};
  grid.rank = grid.leading + static_cast<int>(shape.size());
  std::ranges::copy(shape, grid.shape.begin() + grid.leading);
  grid.row_pitch = choose_row_pitch(program, grid, which);
  return grid;
}

std::string shape_text(std::span<const std::int64_t> shape) {
  std::string text;
  for (const std::int64_t extent : shape)
    text += fmt::format("{}{}", text.empty() ? "" : "x", extent);
  return text.empty() ? "()" : text;
}

std::vector<Array::Axis> Array::axes(const Grid& grid) const {
  std::vector<Axis> all;
  for (int axis = 0; axis < grid.rank; ++axis)
    all.push_back({grid.shape[axis], layout.strides[axis]});
  all.push_back({components, layout.component_stride});
  return all;
}

codegen::Layout own_layout(const Grid& grid, const Field& field) {
  codegen::Layout layout{.padded = true};
  std::int64_t size = 1;
  for (int axis = grid.rank - 1; axis >= 0; --axis) {
    layout.strides[axis] = size;
    size *= axis == grid.rank - 1 ? grid.row_pitch : grid.shape[axis];
  }
  const std::int64_t component = round_up(size, line_bytes);
  layout.component_stride = component + (component >= cells_worth_a_skew ? skew_cells : 0);
  layout.zero_row = size / grid.row_pitch >= rows_worth_a_zero_row;
  if (layout.zero_row) layout.offset = round_up(grid.row_pitch, line_bytes);
  layout.buffer_elements =
      layout.offset + layout.component_stride * (component_count(field) - 1) + component;
  layout.aligned_lanes = count_aligned_lanes(grid, unallocated(field, layout), 0);
  return layout;
}

std::uint64_t own_bytes(const Grid& grid, const Field& field) {
  return static_cast<std::uint64_t>(own_layout(grid, field).buffer_elements) * size_of(field.type);
}

Result<> zero_once(const Queue& queue, const Buffer& buffer) {
  if (!runtime::is_recording(*queue.get())) return queue.fill(buffer, std::uint32_t{0});
  KERNPORT_LET(other, Device::share(buffer.info().device).queue());
  KERNPORT_TRY(other.fill(buffer, std::uint32_t{0}));
  return other.finish();
}

Result<Array> allocate_array(const Device& device, const Queue& queue, const Grid& grid,
                             const Field& field) {
  Array array = unallocated(field, own_layout(grid, field));
  const std::uint64_t bytes = own_bytes(grid, field);
  Result<Buffer> buffer = device.allocate(bytes);
  if (!buffer) {
    buffer.error().message.insert(0, fmt::format("field '{}': ", field.name));
    return Failure(std::move(buffer.error()));
  }
  KERNPORT_TRY(zero_once(queue, *buffer));
  array.buffer = std::move(*buffer);
  array.is_own = true;
  return array;
}

Result<> check_type(const Field& field, kernport_type type) {
  if (type == static_cast<kernport_type>(field.type)) return {};
  const char* given = kernport_type_name(type);
  return refuse("field '{}' is {}, but the data is {}", field.name, name_of(field.type),
                given != nullptr ? given : "of no known type");
}

Result<Array> adopt_array(const Grid& grid, const Field& field, const kernport_array& view) {
  const kernport_array wanted = dense_view(grid, field, {});
  const std::span wanted_shape(wanted.shape, wanted.rank);
  const std::span shape(view.shape, std::min<std::size_t>(view.rank, std::size(view.shape)));
  if (view.rank != wanted.rank || !std::ranges::equal(shape, wanted_shape))
    return refuse("field '{}' has the shape {}, but the array has the shape {}", field.name,
                  shape_text(wanted_shape), shape_text(shape));

  Array array = unallocated(field, {.offset = view.offset});
  array.buffer = Buffer::share(view.buffer);
  const auto [address, bytes] = runtime::addresses_of(*view.buffer);
  array.layout.buffer_elements = static_cast<std::int64_t>(bytes / array.cell_size);
  // The stride of a lone cell says nothing, and could be anything.
  for (int axis = 0; axis < grid.rank; ++axis)
    array.layout.strides[axis] = grid.shape[axis] > 1 ? view.strides[axis - grid.leading] : 1;
  std::copy_n(view.ghosts, grid.rank - grid.leading, array.ghosts.begin() + grid.leading);
  if (field.components > 1) array.layout.component_stride = view.strides[view.rank - 1];

  if (!stays_in_buffer(grid, array))
    return refuse("the array for field '{}' reaches outside its buffer of {} elements", field.name,
                  array.layout.buffer_elements);
  if (address % array.cell_size != 0)
    return refuse("the memory for field '{}' is not aligned to its {}-byte cells", field.name,
                  array.cell_size);
  array.layout.aligned_lanes =
      count_aligned_lanes(grid, array, static_cast<std::int64_t>(address / array.cell_size));
  return array;
}

kernport_array dense_view(const Grid& grid, const Field& field, const Buffer& buffer) {
  kernport_array view{sizeof view, static_cast<kernport_type>(field.type), buffer.get()};
  const std::span shape = grid.declared_shape();
  view.rank = static_cast<std::uint32_t>(shape.size()) + (field.components > 0 ? 1 : 0);
  std::int64_t size = 1;
  for (int axis = static_cast<int>(view.rank) - 1; axis >= 0; --axis) {
    view.shape[axis] = axis < std::ssize(shape) ? shape[axis] : field.components;
    view.strides[axis] = size;
    size *= view.shape[axis];
  }
  return view;
}

}  // namespace kernport::grid
