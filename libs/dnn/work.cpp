#include "work.hpp"

#include <bit>
#include <span>
#include <utility>

namespace kernport::dnn {
namespace {

// The vendors' fastest kernels load this many bytes at a time.
constexpr std::int64_t alignment = 16;

using Axes = std::array<std::uint32_t, 4>;  // from the fastest
constexpr Axes nchw_axes = {3, 2, 1, 0};
constexpr Axes nhwc_axes = {1, 3, 2, 0};

// Whether the cells lie without gaps when the axes go in this order.
bool is_dense(const kernport_array& array, const Axes& axes) {
  std::int64_t stride = 1;
  for (const std::uint32_t axis : axes) {
    if (axis >= array.rank || array.shape[axis] == 1) continue;
    if (array.strides[axis] != stride) return false;
    stride *= array.shape[axis];
  }
  return true;
}

std::int64_t cell_bytes(const kernport_array& array) { return array.type == KERNPORT_F16 ? 2 : 4; }

// Whether read_array would take it as it is. Core's check of any view would be most of the cost of
// a call, so it is left for the arrays that are unusual or wrong.
bool is_plainly_sound(const kernport_array* array) {
  constexpr std::int64_t most = INT32_MAX;
  if (array == nullptr || array->struct_size != sizeof *array || array->rank < 1 ||
      array->rank > 4 || (array->type != KERNPORT_F32 && array->type != KERNPORT_F16) ||
      array->offset < 0 || array->offset > most || array->buffer == nullptr)
    return false;
  std::int64_t count = 1;
  for (const std::int64_t cells : std::span(array->shape, array->rank)) {
    if (cells < 1 || cells > most) return false;
    count *= cells;
    if (count > most) return false;
  }
  kernport_buffer_info buffer{.struct_size = sizeof buffer};
  return (is_dense(*array, nchw_axes) || is_dense(*array, nhwc_axes)) &&
         kernport_buffer_describe(array->buffer, &buffer) == KERNPORT_OK &&
         std::cmp_less_equal((array->offset + count) * cell_bytes(*array), buffer.size) &&
         reinterpret_cast<std::uintptr_t>(buffer.host_memory) % alignment == 0;
}

bool overlap(const Place& a, const Place& b) {
  return a.buffer == b.buffer && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

std::int64_t* shape_in(kernport_dnn_task& task, kernport_dnn_role role) {
  if (role == KERNPORT_DNN_ROLE_X || role == KERNPORT_DNN_ROLE_DX) return task.x;
  if (role == KERNPORT_DNN_ROLE_W || role == KERNPORT_DNN_ROLE_DW) return task.w;
  if (role == KERNPORT_DNN_ROLE_Y || role == KERNPORT_DNN_ROLE_DY) return task.y;
  return nullptr;
}

}  // namespace

std::string Extents::text() const {
  std::string list = "[";
  for (std::uint32_t axis = 0; axis < rank; ++axis)
    list += fmt::format("{}{}", axis == 0 ? "" : ", ", cells[axis]);
  return list + "]";
}

Extents extents(std::initializer_list<std::int64_t> cells) {
  Extents shape{detail::count(cells)};
  std::copy(cells.begin(), cells.end(), shape.cells.begin());
  return shape;
}

Extents extents_of(const kernport_array& array) {
  Extents shape{array.rank};
  std::copy_n(array.shape, array.rank, shape.cells.begin());
  return shape;
}

Result<kernport_array> read_array(const char* name, const kernport_array* array) {
  KERNPORT_LET(given, read_argument(name, array));
  if (given.rank < 1 || given.rank > 4)
    return libs::refuse("'{}' has {} axes, but must have 1 to 4", name, given.rank);
  kernport_array view{.struct_size = sizeof view};
  if (kernport_array_view(given.buffer, given.type, given.shape, given.strides, given.rank,
                          given.offset, &view) != KERNPORT_OK)
    return libs::refuse("'{}' is wrong: {}", name, kernport_last_error()->message);
  if (view.type != KERNPORT_F32 && view.type != KERNPORT_F16)
    return libs::refuse("'{}' is {}, but must be f32 or f16", name, kernport_type_name(view.type));
  return view;
}

Work::Work(kernport_dnn_operation operation) {
  task.struct_size = sizeof task;
  task.operation = operation;
}

Extents Work::read(const Use& use, const std::optional<Extents>& shape) {
  return take(use, shape, role_count);
}

Extents Work::write(const Use& use, const std::optional<Extents>& shape,
                    kernport_dnn_role in_place) {
  written_ |= bit_of(use.role);
  return take(use, shape, in_place);
}

void Work::add_memo(const Buffer& memo) {
  places[KERNPORT_DNN_ROLE_MEMO] = {memo.get(), 0, memo.size()};
  written_ |= bit_of(KERNPORT_DNN_ROLE_MEMO);  // going back too
  add_role(KERNPORT_DNN_ROLE_MEMO, "memo", role_count);
}

Extents Work::take(const Use& use, const std::optional<Extents>& shape,
                   kernport_dnn_role in_place) {
  if (error_ || (use.optional && use.array == nullptr)) return {};
  if (is_plainly_sound(use.array)) return take_sound(use, *use.array, shape, in_place);
  const Result<kernport_array> array = read_array(use.name, use.array);
  return keep(array) ? take_sound(use, *array, shape, in_place) : Extents{};
}

Extents Work::take_sound(const Use& use, const kernport_array& array,
                         const std::optional<Extents>& shape, kernport_dnn_role in_place) {
  const Extents found = extents_of(array);
  if (shape && found != *shape)
    expect(false, "'{}' has the shape {}, but must have {}", use.name, found.text(), shape->text());
  expect(found.count() > 0, "'{}' has no cells", use.name);
  check_form(use, array);
  if (error_) return {};

  const std::uint64_t cell = cell_bytes(array);
  places[use.role] = {array.buffer, array.offset * cell, found.count() * cell};
  add_role(use.role, use.name, in_place);
  if (std::int64_t* slot = shape_in(task, use.role)) std::copy_n(found.cells.begin(), 4, slot);
  return found;
}

void Work::check_form(const Use& use, const kernport_array& array) {
  const char* name = use.name;
  if (task.type == 0) task.type = array.type;
  const kernport_type type = use.form == Form::statistic ? kernport_type{KERNPORT_F32} : task.type;
  if (array.type != type)
    expect(false, "'{}' is {}, but must be {}", name, kernport_type_name(array.type),
           kernport_type_name(type));
  expect(array.offset * cell_bytes(array) % alignment == 0,
         "'{}' must begin at a multiple of {} bytes in its buffer", name, alignment);

  const bool nchw = is_dense(array, nchw_axes);
  if (use.form != Form::tensor)
    return expect(nchw, "'{}' must lie in C order without gaps: transform it first", name);
  const bool nhwc = is_dense(array, nhwc_axes);
  expect(nchw || nhwc, "'{}' must lie as NCHW or NHWC without gaps: transform it first", name);
  fits_nchw_ &= nchw;
  fits_nhwc_ &= nhwc;
  expect(fits_nchw_ || fits_nhwc_, "'{}' is {}, and another tensor is {}: transform one first",
         name, nchw ? "NCHW" : "NHWC", nchw ? "NHWC" : "NCHW");
}

void Work::add_role(kernport_dnn_role role, const char* name, kernport_dnn_role in_place) {
  const std::uint64_t others = task.roles & ~bit_of(role);
  std::uint64_t rivals = (written_ & bit_of(role)) != 0 ? others : others & written_;
  for (; rivals != 0; rivals &= rivals - 1) {
    const kernport_dnn_role rival = std::countr_zero(rivals);
    if (rival == in_place && places[rival].offset == places[role].offset) continue;
    expect(!overlap(places[role], places[rival]), "'{}' overlaps '{}'", name, names_[rival]);
  }
  names_[role] = name;
  task.roles |= bit_of(role);
}

void Work::expect_rank(const char* name, const Extents& shape, std::uint32_t rank) {
  expect(shape.rank == rank, "'{}' has {} axes, but must have {}", name, shape.rank, rank);
}

void Work::set_kind(const char* what, std::uint32_t kind, std::uint32_t last) {
  expect(kind <= last, "{} is not a kind of {}", kind, what);
  task.kind = kind;
}

Result<> Work::finish() {
  if (error_) return Failure(*error_);
  task.layout = fits_nchw_ ? KERNPORT_DNN_NCHW : KERNPORT_DNN_NHWC;
  return {};
}

void Work::refuse(fmt::string_view message, fmt::format_args args) {
  if (!error_) error_ = Error{Status::bad_input, fmt::vformat(message, args)};
}

}  // namespace kernport::dnn
