// What all of the binding shares: errors as exceptions, numbers, and waiting without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <kernport/kernport.hpp>

namespace kernport::python {

namespace nb = nanobind;
using namespace nb::literals;

// As the class of kernport.errors for its status.
[[noreturn]] void raise(const Error& error);
[[noreturn]] inline void refuse(std::string message) {
  raise({Status::bad_input, std::move(message)});
}

template <class T>
T must(Result<T> result) {
  if (!result) raise(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}
inline void must(kernport_status status) { must(check(status)); }

// At exit, Python before 3.14 ends a daemon thread that wants the GIL by unwinding its stack, which
// aborts the process in a C++ frame. In these two, such a thread sleeps for ever instead.
void take_gil(PyThreadState* thread) noexcept;
nb::object call_python(nb::handle function, const nb::tuple& arguments = {});

struct GilReleased {
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() { take_gil(thread); }

  PyThreadState* thread = PyEval_SaveThread();
};

// For a call that may wait or compile. It must touch no Python object.
auto without_gil(const auto& call) {
  return must([&] {
    const GilReleased released;
    return call();
  }());
}

kernport_scalar scalar_from(nb::handle number);
nb::object number_from(const kernport_scalar& scalar);
// Refuses text that C would cut short.
const std::string& whole(const std::string& text);

void bind_devices(nb::module_& module);
void bind_queues(nb::module_& module);
void bind_views(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_streams(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_calls(nb::module_& module);
void bind_simulations(nb::module_& module);

}  // namespace kernport::python
