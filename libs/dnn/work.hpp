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

// A copy of an array of f32 or f16, with 1 to 4 axes, that lies within its buffer.
[[nodiscard]] Result<kernport_array> read_array(const char* name, const kernport_array* array);

// Whether the stretches of memory from their first cells to their last meet.
[[nodiscard]] bool overlap(const kernport_array& a, const kernport_array& b);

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
    if (!keep(libs::require(theirs, name))) return {};
    const Result<Struct> ours = libs::read_struct(theirs);
    if (!ours) keep(Failure(ours.error()));
    return ours.value_or(Struct{});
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
  struct Taken {
    Use use;
    kernport_array array;
    bool written;
    kernport_dnn_role in_place;
  };

  Extents take(Taken taken, const std::optional<Extents>& shape);
  void check_form(const Taken& taken);
  void check_apart(const Taken& later);
  bool keep(const Result<>& result);
  void refuse(fmt::string_view message, fmt::format_args args);

  std::vector<Taken> taken_;
  bool fits_nchw_ = true;
  bool fits_nhwc_ = true;
  std::optional<Error> error_;
};

// Checks an activation, and puts it in the task.
void set_activation(Work& work, const kernport_dnn_activation* activation);

}  // namespace kernport::dnn
