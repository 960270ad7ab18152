#include "common.hpp"

#include <chrono>
#include <thread>

namespace kernport::python {
namespace {

// The call is C, so only the end of the thread can unwind it.
auto unless_exiting(const auto& call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace

void take_gil(PyThreadState* thread) noexcept {
  unless_exiting([&] { PyEval_RestoreThread(thread); });
}

nb::object call_python(nb::handle function, const nb::tuple& arguments) {
  PyObject* const result =
      unless_exiting([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

void raise(const Error& error) {
  const auto bytes = [](const std::string& text) { return nb::bytes(text.data(), text.size()); };
  const nb::object exception =
      call_python(nb::module_::import_("kernport.errors").attr("_from_core"),
                  nb::make_tuple(static_cast<int>(error.status), bytes(error.message),
                                 error.vendor_code, bytes(error.log)));
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

kernport_scalar scalar_from(nb::handle number) {
  if (!PyFloat_Check(number.ptr()) && PyIndex_Check(number.ptr()) != 0) {
    // An array of no axes has the method whatever its type, so this may fail for a float.
    const nb::object index = nb::steal(PyNumber_Index(number.ptr()));
    if (!index.is_valid()) PyErr_Clear();
    if (std::int64_t integer = 0; index.is_valid() && nb::try_cast(index, integer))
      return Array::Number(integer);
    if (std::uint64_t natural = 0; index.is_valid() && nb::try_cast(index, natural))
      return Array::Number(natural);
  }
  const double real = PyFloat_AsDouble(number.ptr());
  if (real == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return Array::Number(real);
}

nb::object number_from(const kernport_scalar& scalar) {
  if (scalar.type == KERNPORT_BOOL) return nb::bool_(scalar.as.natural != 0);
  if (scalar.type <= KERNPORT_F64) return nb::float_(scalar.as.real);
  return scalar.type <= KERNPORT_I64 ? nb::int_(scalar.as.integer) : nb::int_(scalar.as.natural);
}

const std::string& whole(const std::string& text) {
  if (text.find('\0') != std::string::npos) refuse("a name or a path cannot hold a NUL character");
  return text;
}

}  // namespace kernport::python

NB_MODULE(_core, module) {
  using namespace kernport::python;
  // Devices and their queues stay open until the process ends.
  nb::set_leak_warnings(false);
  module.doc() = "The C ABI of kernport. Only the package itself should import it.";
  module.def("version", [] { return std::string(kernport::version()); });
  for (const auto bind : {bind_devices, bind_queues, bind_views, bind_dlpack, bind_streams,
                          bind_programs, bind_calls, bind_simulations})
    bind(module);
}
