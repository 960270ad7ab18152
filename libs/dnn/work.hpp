// One call's arrays, checked and gathered into a task for the plugin.
#pragma once

#include <kernport/extensions/dnn.h>

#include <array>
#include <kernport/runtime.hpp>
#include <optional>
#include <string>
#include <vector>

#include "shared/abi.hpp"

namespace kernport::dnn {

inline constexpr std::uint32_t role_count = KERNPORT_DNN_ROLE_WORKSPACE + 1;

[[nodiscard]] constexpr std::uint64_t bit_of(kernport_dnn_role role) {
  return std::uint64_t{1} << role;
}

// A shape. Axes beyond the rank have one cell.
struct Extents {
  std::uint32_t rank = 4;
  std::array<std::int64_t, 4> cells = {1, 1, 1, 1};

  [[nodiscard]] std::int64_t operator[](std::size_t axis) const { return cells[axis]; }
  [[nodiscard]] std::int64_t count() const { return cells[0] * cells[1] * cells[2] * cells[3]; }
  [[nodiscard]] std::string text() const;
  friend bool operator==(const Extents&, const Extents&) = default;
};

[[nodiscard]] Extents extents(std::initializer_list<std::int64_t> cells);
[[nodiscard]] Extents extents_of(const kernport_array& array);

// A copy of the caller's struct, or an error with its name.
template <class Struct>
[[nodiscard]] Result<Struct> read_argument(const char* name, const Struct* theirs) {
  if (theirs != nullptr && theirs->struct_size == sizeof(Struct)) return *theirs;
  KERNPORT_TRY(libs::require(theirs, name));
  Result<Struct> ours = libs::read_struct(theirs);
  if (!ours) ours.error().message = fmt::format("'{}' is wrong: {}", name, ours.error().message);
  return ours;
}

// A copy of an array of f32 or f16, with 1 to 4 axes, that lies within its buffer.
[[nodiscard]] Result<kernport_array> read_array(const char* name, const kernport_array* array);

enum class Form {
  tensor,
  plain,      // in C order
  statistic,  // the same, but f32 whatever the tensors are
};

struct Use {
  kernport_dnn_role role;
  const char* name;
  const kernport_array* array;
  Form form = Form::tensor;
  bool optional = false;
};

struct Place {
  kernport_buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// It keeps its first error, and gives shapes of ones from then on, so that a call's checks read as
// a list.
class Work {
 public:
  explicit Work(kernport_dnn_operation operation);

  // With a shape, the array must have it.
  Extents read(const Use& use, const std::optional<Extents>& shape = {});
  // The result may lie exactly over the array of the role `in_place`.
  Extents write(const Use& use, const std::optional<Extents>& shape = {},
                kernport_dnn_role in_place = role_count);
  void add_memo(const Buffer& memo);

  // All zero if it is refused.
  template <class Struct>
  Struct settings(const char* name, const Struct* theirs) {
    const Result<Struct> ours = read_argument(name, theirs);
    return keep(ours) ? *ours : Struct{};
  }

  template <class... Args>
  void expect(bool truth, fmt::format_string<Args...> otherwise, Args&&... args) {
    if (!truth) refuse(otherwise, fmt::make_format_args(args...));
  }
  void expect_rank(const char* name, const Extents& shape, std::uint32_t rank);
  void set_kind(const char* what, std::uint32_t kind, std::uint32_t last);

  // The first error, if any. Else the task is complete, but for what the context adds.
  [[nodiscard]] Result<> finish();

  kernport_dnn_task task{};
  std::vector<std::int32_t> lengths;
  std::array<Place, role_count> places;

 private:
  Extents take(const Use& use, const std::optional<Extents>& shape, kernport_dnn_role in_place);
  Extents take_sound(const Use& use, const kernport_array& array,
                     const std::optional<Extents>& shape, kernport_dnn_role in_place);
  void check_form(const Use& use, const kernport_array& array);
  // Its place is set. It must be apart from the others, unless both are only read.
  void add_role(kernport_dnn_role role, const char* name, kernport_dnn_role in_place);
  void refuse(fmt::string_view message, fmt::format_args args);

  template <class T>
  bool keep(const Result<T>& result) {
    if (!result && !error_) error_ = result.error();
    return result.has_value();
  }

  std::array<const char*, role_count> names_{};
  std::uint64_t written_ = 0;  // a bit for each role
  bool fits_nchw_ = true;
  bool fits_nhwc_ = true;
  std::optional<Error> error_;
};

// Checks an activation, and puts it in the task.
void set_activation(Work& work, const kernport_dnn_activation* activation);

}  // namespace kernport::dnn
