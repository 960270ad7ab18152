// What the headers from kernport_add_kernels() are made of. embedded.h gives the rules.
#pragma once

#include <kernport/embedded.h>

#include <concepts>
#include <kernport/arrays.hpp>
#include <kernport/records.hpp>
#include <span>
#include <string>
#include <vector>

namespace kernport {

[[nodiscard]] inline Result<Simulation> load(const kernport_embedded& embedded, const Shape& shape,
                                             const SimulationOptions& options = {}) {
  const kernport_simulation_options c_options = detail::c_options_of(options);
  return detail::create<Simulation>(kernport_load_embedded, &embedded, shape.data(),
                                    detail::count(shape), &c_options);
}

// The parts of a simulation, with their types known to the C++ compiler. Each keeps it alive.
namespace typed {

class Part {
 public:
  Part(Simulation simulation, std::string name)
      : simulation_(std::move(simulation)), name_(std::move(name)) {}

  // As in the text.
  [[nodiscard]] const std::string& name() const { return name_; }

 protected:
  [[nodiscard]] const Simulation& simulation() const { return simulation_; }

 private:
  Simulation simulation_;
  std::string name_;
};

// Also an array.
template <Cell T>
struct Field : Part {
  using Part::Part;
  using value_type = T;

  [[nodiscard]] Result<> write(std::span<const T> from) const {
    return simulation().write(name(), from);
  }
  [[nodiscard]] Result<> read(std::span<T> to) const { return simulation().read(name(), to); }
  [[nodiscard]] auto read() const { return simulation().template read<T>(name()); }
  [[nodiscard]] Result<> bind(std::span<T> memory) const {
    return simulation().bind(name(), memory);
  }
  [[nodiscard]] Result<> bind(const Array& array) const {
    return bind_arrays(simulation(), {{name(), array}});
  }
  [[nodiscard]] Result<Shape> shape() const { return simulation().shape_of(name()); }
  [[nodiscard]] Result<> reshape(const Shape& extents) const {
    return simulation().reshape(name(), extents);
  }
};

template <Cell T>
struct Scalar : Part {
  using Part::Part;
  using value_type = T;

  [[nodiscard]] Result<T> get() const {
    KERNPORT_LET(scalar, simulation().get_scalar(name()));
    if constexpr (std::floating_point<T>) return static_cast<T>(scalar.as.real);
    if constexpr (std::signed_integral<T>) return static_cast<T>(scalar.as.integer);
    if constexpr (std::unsigned_integral<T>) return static_cast<T>(scalar.as.natural);
  }
};

// Also a state.
template <Cell T>
struct Parameter : Scalar<T> {
  using Scalar<T>::Scalar;

  [[nodiscard]] Result<> set(T value) const { return this->simulation().set(this->name(), value); }
};

template <Cell T>
struct Record : Part {
  using Part::Part;
  using value_type = T;

  [[nodiscard]] Result<std::vector<T>> read() const { return read_record<T>(simulation(), name()); }
};

struct Kernel : Part {
  using Part::Part;

  [[nodiscard]] Result<> operator()() const { return simulation().call(name()); }
};

}  // namespace typed
}  // namespace kernport
