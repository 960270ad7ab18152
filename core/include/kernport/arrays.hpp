// Arrays in C++. arrays.h gives the rules.
#pragma once

#include <kernport/arrays.h>

#include <kernport/simulation.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace kernport {

struct ArrayOptions {
  std::uint32_t components = 0;  // unless 0, the extent of one more axis, the last
  kernport_layout layout = KERNPORT_STRUCT_OF_ARRAYS;
  std::uint32_t ghosts = 0;  // layers beyond both ends of each axis of the shape
  kernport_memory_kind memory = KERNPORT_MEMORY_DEVICE;
};

// A view of a buffer, which it keeps alive, and the queue in which its work goes. Copies and views
// share their cells, so a const array is like a const pointer.
class Array {
 public:
  using Strides = std::vector<std::int64_t>;  // in elements. Empty: those of C order

  // As in Python: `3` is an index, `{}` is `:`, `{1, -1}` is `1:-1` and `{{}, {}, 2}` is `::2`.
  struct Slice {
    using End = std::optional<std::int64_t>;
    Slice() : Slice({}, {}) {}
    Slice(std::int64_t index) : c{index, 0, 0}, is_index(true) {}
    Slice(End start, End stop, std::int64_t step = 1)
        : c{start.value_or(KERNPORT_OPEN_END), stop.value_or(KERNPORT_OPEN_END), step} {}

    kernport_slice c;
    bool is_index = false;
  };

  // Any number. An integer keeps all its 64 bits.
  struct Number : kernport_scalar {
    Number(double value = 0) : kernport_scalar{KERNPORT_F64, {.real = value}} {}
    Number(std::signed_integral auto value) : kernport_scalar{KERNPORT_I64, {.integer = value}} {}
    Number(std::unsigned_integral auto value) : kernport_scalar{KERNPORT_U64, {.natural = value}} {}
  };

  struct GhostRule {
    GhostRule(kernport_ghost_kind kind, Number value = {}) : c{kind, value} {}

    kernport_ghost_rule c;
  };

  Array() : Array({}, {}) {}
  // Adds a reference to the view's buffer.
  Array(Queue queue, const kernport_array& view)
      : queue_(std::move(queue)), buffer_(Buffer::share(view.buffer)), view_(view) {
    view_.struct_size = sizeof view_;
  }

  // New arrays

  [[nodiscard]] static Result<Array> zeros(const Queue& queue, kernport_type type,
                                           const Shape& shape, const ArrayOptions& options = {}) {
    const kernport_array_options c_options = {sizeof c_options, options.components, options.layout,
                                              options.ghosts, options.memory};
    KERNPORT_LET(array, make(queue, kernport_array_zeros, queue.get(), type, shape.data(),
                             detail::count(shape), &c_options));
    kernport_buffer_release(array.view_.buffer);
    return std::move(array);
  }
  // Its ghosts are zero.
  [[nodiscard]] static Result<Array> ones(const Queue& queue, kernport_type type,
                                          const Shape& shape, const ArrayOptions& options = {}) {
    KERNPORT_LET(array, zeros(queue, type, shape, options));
    KERNPORT_TRY(array.fill(1));
    if (options.memory != KERNPORT_MEMORY_DEVICE) KERNPORT_TRY(queue.finish());
    return std::move(array);
  }

  // A view of any buffer, with no copy. Device::borrow and Device::wrap_buffer make buffers of the
  // caller's host and device memory.
  [[nodiscard]] static Result<Array> over(const Queue& queue, const Buffer& buffer,
                                          kernport_type type, const Shape& shape,
                                          const Strides& strides = {}, std::int64_t offset = 0) {
    KERNPORT_LET(steps, c_strides(strides, shape.size()));
    return make(queue, kernport_array_view, buffer.get(), type, shape.data(), steps,
                detail::count(shape), offset);
  }

  [[nodiscard]] kernport_type type() const { return view_.type; }
  [[nodiscard]] Shape shape() const { return Shape(view_.shape, view_.shape + view_.rank); }
  [[nodiscard]] Strides strides() const {
    return Strides(view_.strides, view_.strides + view_.rank);
  }
  [[nodiscard]] std::size_t size() const {
    std::size_t elements = 1;
    for (const std::int64_t extent : shape()) elements *= static_cast<std::size_t>(extent);
    return elements;
  }
  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  [[nodiscard]] const kernport_array* get() const { return &view_; }

  // Views

  [[nodiscard]] Result<Array> slice(std::initializer_list<Slice> slices) const {
    return slice(std::span(slices.begin(), slices.size()));
  }
  [[nodiscard]] Result<Array> slice(std::span<const Slice> slices) const {
    std::vector<kernport_slice> c_slices;
    for (const Slice& each : slices) {
      if (each.c.step == 0 && !each.is_index)
        return Failure(Error{Status::bad_input, "the step of a slice cannot be 0"});
      c_slices.push_back(each.c);
    }
    return make(queue_, kernport_array_slice, get(), c_slices.data(), detail::count(c_slices));
  }
  // One index of the last axis.
  [[nodiscard]] Result<Array> component(std::int64_t index) const {
    std::vector<Slice> slices(view_.rank > 0 ? view_.rank - 1 : 0);
    slices.emplace_back(index);
    return slice(slices);
  }
  // With no axes it reverses them.
  [[nodiscard]] Result<Array> transpose(const std::vector<std::uint32_t>& axes = {}) const {
    return make(queue_, kernport_array_transpose, get(), axes.data(), detail::count(axes));
  }
  // Turns that many cells at both ends of each of the first axes into ghosts.
  [[nodiscard]] Result<Array> interior(const std::vector<std::int64_t>& layers) const {
    return make(queue_, kernport_array_interior, get(), layers.data(), detail::count(layers));
  }
  [[nodiscard]] Result<Array> with_ghosts() const {
    return make(queue_, kernport_array_with_ghosts, get());
  }

  // Work that does not wait

  [[nodiscard]] Result<> fill(const Number& value) const {
    return check(kernport_array_fill(queue_.get(), get(), &value));
  }
  // Uniform in [0, 1).
  [[nodiscard]] Result<> random(std::uint64_t seed) const {
    return check(kernport_array_random(queue_.get(), get(), seed));
  }
  [[nodiscard]] Result<> copy_from(const Array& other) const {
    return with(other, kernport_array_copy);
  }
  // Trades cells, where std::swap would trade views.
  [[nodiscard]] Result<> swap_cells(const Array& other) const {
    return with(other, kernport_array_swap_cells);
  }
  // One rule, or a low and a high one for each axis.
  [[nodiscard]] Result<> sync_ghosts(const std::vector<GhostRule>& rules) const {
    std::vector<kernport_ghost_rule> c_rules;
    c_rules.reserve(rules.size());
    for (const GhostRule& rule : rules) c_rules.push_back(rule.c);
    return check(
        kernport_array_sync_ghosts(queue_.get(), get(), c_rules.data(), detail::count(c_rules)));
  }
  [[nodiscard]] Result<> sync_ghosts(kernport_ghost_kind kind = KERNPORT_GHOST_PERIODIC,
                                     const Number& value = {}) const {
    return sync_ghosts(std::vector{GhostRule(kind, value)});
  }

  // Copies that wait. The strides are those of the host's cells.

  [[nodiscard]] Result<> upload(ConstCells from, const Strides& strides = {}) const {
    KERNPORT_LET(steps, c_strides(strides, view_.rank));
    return check(
        kernport_array_upload(queue_.get(), get(), from.type, from.data, from.count, steps));
  }
  [[nodiscard]] Result<> download(Cells to, const Strides& strides = {}) const {
    KERNPORT_LET(steps, c_strides(strides, view_.rank));
    return check(kernport_array_download(queue_.get(), get(), to.type, to.data, to.count, steps));
  }
  // The cells of a slice, or all, in C order.
  template <Cell T>
  requires(!std::same_as<T, bool>)  // a vector of them is not an array
      [[nodiscard]] Result<std::vector<T>> gather(std::initializer_list<Slice> slices = {}) const {
    KERNPORT_LET(part, slice(slices));
    std::vector<T> cells(part.size());
    KERNPORT_TRY(part.download(cells));
    return cells;
  }

 private:
  template <class Function, class... Args>
  static Result<Array> make(const Queue& queue, Function function, Args... args) {
    KERNPORT_LET(view, detail::describe<kernport_array>(function, args...));
    return Array(queue, view);
  }

  static Result<const std::int64_t*> c_strides(const Strides& strides, std::size_t rank) {
    if (strides.empty()) return nullptr;
    if (strides.size() == rank) return strides.data();
    return Failure(Error{Status::bad_input, "give one stride for each axis, or none"});
  }

  // The work takes its place in both arrays' queues.
  Result<> with(const Array& other, decltype(kernport_array_copy)* function) const {
    const auto follow = [](const Queue& later, const Queue& earlier) -> Result<> {
      if (later == earlier) return {};
      KERNPORT_LET(event, earlier.record());
      return later.wait(event);
    };
    KERNPORT_TRY(follow(queue_, other.queue_));
    KERNPORT_TRY(check(function(queue_.get(), get(), other.get())));
    return follow(other.queue_, queue_);
  }

  Queue queue_;
  Buffer buffer_;
  kernport_array view_;
};

struct FieldArray {
  std::string field;
  Array array;
};

// Makes the arrays these fields, with no copy. They share one queue, which the simulation takes.
[[nodiscard]] inline Result<> bind_arrays(const Simulation& simulation,
                                          const std::vector<FieldArray>& arrays) {
  for (const FieldArray& each : arrays)
    if (each.array.queue() != arrays.front().array.queue())
      return Failure(Error{Status::bad_input, "arrays that are bound together need one queue"});
  for (const auto& [field, array] : arrays) {
    KERNPORT_TRY(simulation.bind_array(field, *array.get()));
    KERNPORT_TRY(simulation.use_queue(array.queue()));
  }
  return {};
}

// A simulation of the program on these arrays. Its shape and device are those of the first that is
// a field with no shape of its own.
[[nodiscard]] inline Result<Simulation> on_arrays(const Program& program,
                                                  const std::vector<FieldArray>& arrays,
                                                  SimulationOptions options = {}) {
  for (const auto& [name, array] : arrays) {
    KERNPORT_LET(field, program.field(name));
    if (field.shaping != KERNPORT_SHAPED_BY_SIMULATION) continue;
    Shape shape = array.shape();
    if (shape.size() > field.rank) shape.resize(field.rank);
    if (!options.device) options.device = Device::share(array.buffer().info().device);
    KERNPORT_LET(simulation, Simulation::create(program, shape, options));
    KERNPORT_TRY(bind_arrays(simulation, arrays));
    return std::move(simulation);
  }
  return Failure(Error{Status::bad_input,
                       "none of the arrays is a field that has the simulation's shape: create the "
                       "simulation yourself, and call bind_arrays"});
}

}  // namespace kernport
