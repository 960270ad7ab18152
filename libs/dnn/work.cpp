#include "work.hpp"

namespace kernport::dnn {
namespace {

// The vendors' fastest kernels load this many bytes at a time.
constexpr std::int64_t alignment = 16;

// Whether the cells lie without gaps when the axes go in this order, from the fastest.
bool is_dense(const kernport_array& array, std::array<std::uint32_t, 4> axes) {
  std::int64_t stride = 1;
  for (const std::uint32_t axis : axes) {
    if (axis >= array.rank || array.shape[axis] == 1) continue;
    if (array.strides[axis] != stride) return false;
    stride *= array.shape[axis];
  }
  return true;
}

// In bytes: the first, and the one after the last.
std::pair<std::int64_t, std::int64_t> stretch_of(const kernport_array& array) {
  std::int64_t first = array.offset;
  std::int64_t last = array.offset;
  for (std::uint32_t axis = 0; axis < array.rank; ++axis) {
    const std::int64_t reach = (array.shape[axis] - 1) * array.strides[axis];
    (reach < 0 ? first : last) += reach;
  }
  const std::int64_t cell = kernport_type_size(array.type);
  return {first * cell, (last + 1) * cell};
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
  KERNPORT_TRY(libs::require(array, name));
  KERNPORT_LET(given, libs::read_struct(array));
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

bool overlap(const kernport_array& a, const kernport_array& b) {
  if (a.buffer != b.buffer) return false;
  const auto one = stretch_of(a);
  const auto other = stretch_of(b);
  return one.first < other.second && other.first < one.second;
}

Work::Work(kernport_dnn_operation operation) {
  task.struct_size = sizeof task;
  task.operation = operation;
  taken_.reserve(4);
}

Extents Work::read(const Use& use, const std::optional<Extents>& shape) {
  return take({use, {}, false, role_count}, shape);
}

Extents Work::write(const Use& use, const std::optional<Extents>& shape,
                    kernport_dnn_role in_place) {
  return take({use, {}, true, in_place}, shape);
}

void Work::add_memo(const Buffer& memo) {
  places[KERNPORT_DNN_ROLE_MEMO] = {memo.get(), 0, memo.size()};
}

Extents Work::take(Taken taken, const std::optional<Extents>& shape) {
  const Use& use = taken.use;
  if (error_ || (use.optional && use.array == nullptr)) return {};
  const Result<kernport_array> array = read_array(use.name, use.array);
  if (!array) {
    error_ = array.error();
    return {};
  }
  taken.array = *array;
  const Extents found = extents_of(*array);
  if (shape && found != *shape)
    expect(false, "'{}' has the shape {}, but must have {}", use.name, found.text(), shape->text());
  expect(found.count() > 0, "'{}' has no cells", use.name);
  check_form(taken);
  check_apart(taken);
  if (error_) return {};

  const std::uint64_t cell = kernport_type_size(array->type);
  places[use.role] = {array->buffer, array->offset * cell, found.count() * cell};
  task.roles |= std::uint64_t{1} << use.role;
  if (std::int64_t* slot = shape_in(task, use.role)) std::copy_n(found.cells.begin(), 4, slot);
  taken_.push_back(taken);
  return found;
}

void Work::check_form(const Taken& taken) {
  const kernport_array& array = taken.array;
  const char* name = taken.use.name;
  if (task.type == 0) task.type = array.type;
  const kernport_type type =
      taken.use.form == Form::statistic ? kernport_type{KERNPORT_F32} : task.type;
  expect(array.type == type, "'{}' is {}, but must be {}", name, kernport_type_name(array.type),
         kernport_type_name(type));
  expect(array.offset * kernport_type_size(array.type) % alignment == 0,
         "'{}' must begin at a multiple of {} bytes in its buffer", name, alignment);

  const bool nchw = is_dense(array, {3, 2, 1, 0});
  if (taken.use.form != Form::tensor)
    return expect(nchw, "'{}' must lie in C order without gaps: transform it first", name);
  const bool nhwc = is_dense(array, {1, 3, 2, 0});
  expect(nchw || nhwc, "'{}' must lie as NCHW or NHWC without gaps: transform it first", name);
  fits_nchw_ &= nchw;
  fits_nhwc_ &= nhwc;
  expect(fits_nchw_ || fits_nhwc_, "'{}' is {}, and another tensor is {}: transform one first",
         name, nchw ? "NCHW" : "NHWC", nchw ? "NHWC" : "NCHW");
}

void Work::check_apart(const Taken& later) {
  for (const Taken& earlier : taken_) {
    if (!earlier.written && !later.written) continue;
    if (later.in_place == earlier.use.role && later.array.offset == earlier.array.offset) continue;
    expect(!overlap(later.array, earlier.array), "'{}' overlaps '{}'", later.use.name,
           earlier.use.name);
  }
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

bool Work::keep(const Result<>& result) {
  if (!result && !error_) error_ = result.error();
  return result.has_value();
}

void Work::refuse(fmt::string_view message, fmt::format_args args) {
  if (!error_) error_ = Error{Status::bad_input, fmt::vformat(message, args)};
}

}  // namespace kernport::dnn
