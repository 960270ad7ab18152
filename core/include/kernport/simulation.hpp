// Simulations in C++: a program with a shape, a device and data. simulation.h gives the rules.
#pragma once

#include <kernport/simulation.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <exception>
#include <functional>
#include <kernport/cells.hpp>
#include <kernport/program.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kernport {

// The extent of each axis, in NumPy's order.
using Shape = std::vector<std::int64_t>;

// Told how many steps are done. False ends the run with Status::cancelled. An exception ends it
// too, and reaches the caller.
using Progress = std::function<bool(std::uint64_t done, std::uint64_t total)>;

struct SimulationOptions {
  Device device = {};                   // empty: the best that can run the program
  std::string schedule = {};            // empty: chosen for each kernel
  Module module = {};                   // from Program::compile: then nothing is compiled
  std::uint32_t fuse = 0;               // steps in one sweep. 0: as many as pays; 1: none are fused
  const kernport_team* team = nullptr;  // among which the grid is split: see docs/mpi.md
  std::array<std::uint32_t, KERNPORT_MAX_RANK> parts = {};  // along each axis. 0: as suits best
};

namespace detail {

// The result points into `options`.
inline kernport_simulation_options c_options_of(const SimulationOptions& options) {
  return {sizeof(kernport_simulation_options),
          options.device.get(),
          null_if_empty(options.schedule),
          options.module.get(),
          options.team,
          options.fuse,
          {options.parts[0], options.parts[1], options.parts[2], options.parts[3]},
          0};
}

}  // namespace detail

class Simulation : public Handle<Simulation, kernport_simulation, kernport_simulation_retain,
                                 kernport_simulation_release> {
 public:
  using Handle::get;

  [[nodiscard]] static Result<Simulation> create(const Program& program, const Shape& shape,
                                                 const SimulationOptions& options = {}) {
    const kernport_simulation_options c_options = detail::c_options_of(options);
    return detail::create<Simulation>(kernport_simulation_create, program.get(), shape.data(),
                                      static_cast<std::uint32_t>(shape.size()), &c_options);
  }

  [[nodiscard]] kernport_simulation_info info() const {
    return detail::info_of<kernport_simulation_info>(kernport_simulation_describe, get());
  }
  [[nodiscard]] Program program() const { return Program::share(info().program); }
  [[nodiscard]] Device device() const { return Device::share(info().device); }
  [[nodiscard]] std::uint64_t iteration() const { return info().iteration; }
  // Whether the condition of `step until` held when it was last tested.
  [[nodiscard]] bool has_ended() const { return info().has_ended != 0; }
  [[nodiscard]] Shape shape() const {
    const kernport_simulation_info all = info();
    return Shape(all.shape, all.shape + all.rank);
  }

  // Of a field or an array, without its components.
  [[nodiscard]] Result<Shape> shape_of(const std::string& field) const {
    KERNPORT_LET(about, program().field(field));
    Shape extents(about.rank);
    KERNPORT_TRY(check(kernport_simulation_field_shape(get(), field.c_str(), extents.data())));
    return extents;
  }
  // Fills in or changes each `?` in its declaration. Fields whose shapes change are zero again.
  [[nodiscard]] Result<> reshape(const std::string& field, const Shape& extents) const {
    return check(kernport_simulation_reshape(get(), field.c_str(), extents.data(),
                                             static_cast<std::uint32_t>(extents.size())));
  }

  // These copy a whole field.
  [[nodiscard]] Result<> write(const std::string& field, ConstCells from) const {
    return check(kernport_simulation_write(get(), field.c_str(), from.type, from.data, from.count));
  }
  [[nodiscard]] Result<> read(const std::string& field, Cells to) const {
    return check(kernport_simulation_read(get(), field.c_str(), to.type, to.data, to.count));
  }
  template <Cell T>
  requires(!std::same_as<T, bool>)  // a vector of them is not an array
      [[nodiscard]] Result<std::vector<T>> read(const std::string& field) const {
    KERNPORT_LET(about, program().field(field));
    std::size_t count = about.components == 0 ? 1 : about.components;
    KERNPORT_LET(extents, shape_of(field));
    for (const std::int64_t extent : extents) count *= static_cast<std::size_t>(extent);
    std::vector<T> cells(count);
    KERNPORT_TRY(read(field, cells));
    return cells;
  }

  // These copy the elements from `first` on.
  [[nodiscard]] Result<> write_part(const std::string& field, std::uint64_t first,
                                    ConstCells from) const {
    return check(kernport_simulation_write_part(get(), field.c_str(), from.type, first, from.data,
                                                from.count));
  }
  [[nodiscard]] Result<> read_part(const std::string& field, std::uint64_t first, Cells to) const {
    return check(
        kernport_simulation_read_part(get(), field.c_str(), to.type, first, to.data, to.count));
  }

  // These copy the cells that are this member's own: see `own_first` and `own_shape` in info().
  [[nodiscard]] Result<> write_own(const std::string& field, ConstCells from) const {
    return check(
        kernport_simulation_write_own(get(), field.c_str(), from.type, from.data, from.count));
  }
  [[nodiscard]] Result<> read_own(const std::string& field, Cells to) const {
    return check(kernport_simulation_read_own(get(), field.c_str(), to.type, to.data, to.count));
  }

  // Makes the caller's memory the field, with no copy. It must outlive every later call.
  [[nodiscard]] Result<> bind(const std::string& field, Cells memory) const {
    return check(
        kernport_simulation_bind(get(), field.c_str(), memory.type, memory.data, memory.count));
  }
  // The same for a view of a buffer. This sets its `struct_size`.
  [[nodiscard]] Result<> bind_array(const std::string& field, kernport_array array) const {
    array.struct_size = sizeof array;
    return check(kernport_simulation_bind_array(get(), field.c_str(), &array));
  }
  // Its work then follows whatever that queue holds.
  [[nodiscard]] Result<> use_queue(const Queue& queue) const {
    return check(kernport_simulation_use_queue(get(), queue.get()));
  }

  // Changes a parameter or a state. An integer keeps all its 64 bits.
  [[nodiscard]] Result<> set(const std::string& parameter, double value) const {
    return check(kernport_simulation_set(get(), parameter.c_str(), value));
  }
  template <std::signed_integral T>
  [[nodiscard]] Result<> set(const std::string& parameter, T value) const {
    return set(parameter, kernport_scalar{KERNPORT_I64, {.integer = value}});
  }
  template <std::unsigned_integral T>
  [[nodiscard]] Result<> set(const std::string& parameter, T value) const {
    return set(parameter, kernport_scalar{KERNPORT_U64, {.natural = value}});
  }
  [[nodiscard]] Result<> set(const std::string& parameter, const kernport_scalar& value) const {
    return check(kernport_simulation_set_scalar(get(), parameter.c_str(), &value));
  }

  // A parameter, a state, or the last value of a reduction.
  [[nodiscard]] Result<double> get(const std::string& name) const {
    double value = 0;
    KERNPORT_TRY(check(kernport_simulation_get(get(), name.c_str(), &value)));
    return value;
  }
  [[nodiscard]] Result<kernport_scalar> get_scalar(const std::string& name) const {
    kernport_scalar value{};
    KERNPORT_TRY(check(kernport_simulation_get_scalar(get(), name.c_str(), &value)));
    return value;
  }

  // Runs `init` if it has not run yet, then `step` that many times, then `finish`.
  [[nodiscard]] Result<> run(std::uint64_t steps, const Progress& progress = {}) const {
    return watched(kernport_simulation_run, steps, progress);
  }
  // The same without `finish`.
  [[nodiscard]] Result<> advance(std::uint64_t steps, const Progress& progress = {}) const {
    return watched(kernport_simulation_advance, steps, progress);
  }
  // A stop that `progress` asks for in the middle of a block then waits for the end of that block.
  [[nodiscard]] Result<> keep_steps_whole(bool whole = true) const {
    return check(kernport_simulation_keep_steps_whole(get(), whole ? 1 : 0));
  }
  // Runs one kernel on the fields as they are.
  [[nodiscard]] Result<> call(const std::string& kernel) const {
    return check(kernport_simulation_call(get(), kernel.c_str()));
  }

  // Searches for the fastest schedules of `step`, and remembers them. 0 seconds is the default
  // budget. `progress` counts its milliseconds.
  [[nodiscard]] Result<> tune(double seconds = 0, const Progress& progress = {}) const {
    return watched(kernport_simulation_tune, seconds, progress);
  }
  // How a run of that many steps would go now and why, for people to read.
  [[nodiscard]] Result<std::string> explain(std::uint64_t steps) const {
    return detail::take_text(kernport_simulation_explain, get(), steps);
  }

 private:
  // Carries a Progress through the C callback, and its exception around it.
  struct Watcher {
    const Progress& progress;
    std::exception_ptr thrown = nullptr;

    static std::int32_t tell(void* context, std::uint64_t done, std::uint64_t total) noexcept {
      Watcher& self = *static_cast<Watcher*>(context);
#ifdef __cpp_exceptions
      try {
        return self.progress(done, total) ? 0 : 1;
      } catch (...) {
        self.thrown = std::current_exception();
        return 1;
      }
#else
      return self.progress(done, total) ? 0 : 1;
#endif
    }
  };

  template <class Amount>
  Result<> watched(kernport_status (*go)(kernport_simulation*, Amount), Amount amount,
                   const Progress& progress) const {
    if (!progress) return check(go(get(), amount));
    Watcher watcher{progress};
    KERNPORT_TRY(check(kernport_simulation_on_progress(get(), Watcher::tell, &watcher)));
    Result<> result = check(go(get(), amount));
    KERNPORT_TRY(check(kernport_simulation_on_progress(get(), nullptr, nullptr)));
    if (watcher.thrown) std::rethrow_exception(watcher.thrown);
    return result;
  }
};

// Parses the text and creates its simulation on the best device. Logs the warnings.
[[nodiscard]] inline Result<Simulation> load(std::string_view text, const Shape& shape) {
  if (text.find('\0') != std::string_view::npos)
    return Failure(Error{Status::bad_input, "the kernel text holds a NUL byte"});
  return detail::create<Simulation>(kernport_load, std::string(text).c_str(), shape.data(),
                                    static_cast<std::uint32_t>(shape.size()));
}

}  // namespace kernport
