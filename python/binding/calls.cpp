// Launches of generated and of hand-written kernels. This is the hot path.
#include <algorithm>
#include <map>
#include <mutex>

#include "operands.hpp"

namespace kernport::python {
namespace {

[[noreturn]] void refuse_call(const std::string& message) { throw nb::type_error(message.c_str()); }

// One kernel of a program. Python's Kernel derives from it, and deals with all other arrays.
class Caller {
 public:
  Caller(Program program, std::uint32_t kernel, Machine* machine, std::string schedule,
         const std::vector<std::string>& required)
      : program_(std::move(program)),
        kernel_(kernel),
        machine_(machine),
        schedule_(std::move(schedule)),
        uses_(must(program_.uses_of(kernel))),
        name_(program_.kernels()[kernel]) {
    for (const kernport_field_info& field : program_.fields()) add_name(field.name);
    for (const kernport_scalar_info& parameter : program_.parameters()) {
      if (std::ranges::count(required, parameter.name) > 0) required_.push_back(names_.size());
      add_name(parameter.name);
    }
    for (std::size_t field = 0; field < uses_.fields.size(); ++field)
      if (uses_.fields[field] != 0) positional_.push_back(field);
    required_.insert(required_.begin(), positional_.begin(), positional_.end());
    for (std::size_t at = 0; at < uses_.reductions.size(); ++at)
      if ((uses_.reductions[at] & KERNPORT_WRITES) != 0)
        reductions_.emplace_back(program_.reductions()[at].name);
  }

  // `named` may be null.
  nb::object call(nb::handle self, const nb::tuple& arrays, nb::handle named) {
    std::array<std::byte, 2048> room;
    std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
    std::pmr::vector<nb::handle> given(names_.size(), &memory);
    match(arrays, named, given);

    const std::size_t field_count = uses_.fields.size();
    Operands operands(field_count);
    std::pmr::vector<const kernport_array*> views(field_count, &memory);
    for (std::size_t field = 0; field < field_count; ++field) {
      if (!given[field].is_valid()) continue;
      views[field] =
          operands.take(given[field], (uses_.fields[field] & KERNPORT_WRITES) != 0, names_[field]);
      if (views[field] == nullptr)
        return call_python(self.attr("_call_converted"), nb::make_tuple(by_name(given)));
    }
    std::pmr::vector<kernport_scalar> parameters(names_.size() - field_count, &memory);
    for (std::size_t at = 0; at < parameters.size(); ++at)
      if (given[field_count + at].is_valid()) parameters[at] = scalar_from(given[field_count + at]);

    const std::shared_ptr<Lane> lane = operands.begin(machine_);
    const kernport_kernel_call whole_call = {
        sizeof whole_call,         kernel_,  views.data(), parameters.data(), detail::count(views),
        detail::count(parameters), iteration};
    nb::object result = enqueue(*lane, whole_call);
    operands.end(*lane);
    return result;
  }

  std::uint64_t iteration = 0;

 private:
  void add_name(const char* name) {
    places_[name] = names_.size();
    names_.emplace_back(name);
  }

  void match(const nb::tuple& arrays, nb::handle named, std::span<nb::handle> given) const {
    if (arrays.size() > positional_.size())
      refuse_call("kernel '" + name_ + "' takes " + std::to_string(positional_.size()) +
                  " arrays, but got " + std::to_string(arrays.size()) + ": parameters go by name");
    for (std::size_t at = 0; at < arrays.size(); ++at) given[positional_[at]] = arrays[at];
    PyObject *key = nullptr, *value = nullptr;
    for (Py_ssize_t next = 0;
         named.is_valid() && PyDict_Next(named.ptr(), &next, &key, &value) != 0;) {
      const nb::handle name = key, place = PyDict_GetItem(places_.ptr(), key);
      if (!place.is_valid())
        refuse_call("kernel '" + name_ + "' has no field or parameter '" +
                    nb::cast<std::string>(name) + "'");
      if (std::exchange(given[nb::cast<std::size_t>(place)], value).is_valid())
        refuse_call("kernel '" + name_ + "' got '" + nb::cast<std::string>(name) + "' twice");
    }
    for (const std::size_t at : required_)
      if (!given[at].is_valid()) refuse_call("kernel '" + name_ + "' needs '" + names_[at] + "'");
  }

  nb::dict by_name(std::span<const nb::handle> given) const {
    nb::dict all;
    for (std::size_t at = 0; at < given.size(); ++at)
      if (given[at].is_valid()) all[names_[at].c_str()] = given[at];
    return all;
  }

  nb::object enqueue(const Lane& lane, const kernport_kernel_call& whole_call) {
    Launcher& launcher = launchers_[&lane.machine];
    if (!launcher)
      launcher = must(Launcher::create(program_, lane.machine.device, {whole(schedule_)}));
    const auto start = [&] {
      return check(kernport_launcher_enqueue(launcher.get(), lane.queue.get(), &whole_call));
    };
    if (reductions_.empty()) {
      without_gil(start);
      return nb::none();
    }
    if (lane.recording != nullptr)
      refuse("kernel '" + name_ + "' returns its reductions, so a graph cannot record it");
    std::vector<kernport_scalar> values;
    without_gil([&]() -> Result<> {
      const std::lock_guard lock(reducing_);
      KERNPORT_TRY(start());
      for (const std::string& name : reductions_) {
        KERNPORT_LET(value, launcher.get_scalar(lane.queue, name));
        values.push_back(value);
      }
      return {};
    });
    nb::dict results;
    for (std::size_t at = 0; at < values.size(); ++at)
      results[reductions_[at].c_str()] = number_from(values[at]);
    return results;
  }

  Program program_;
  std::uint32_t kernel_;
  Machine* machine_;  // null: that of the arrays
  std::string schedule_;
  Program::Uses uses_;
  std::string name_;
  std::vector<std::string> names_;  // of the fields, then of the parameters
  nb::dict places_;                 // in that list
  std::vector<std::size_t> positional_, required_;
  std::vector<std::string> reductions_;
  std::map<const Machine*, Launcher> launchers_;
  std::mutex reducing_;
};

// As the type's own slot, since a bound method would take the arguments apart and pack them again.
PyObject* call_kernel(PyObject* self, PyObject* arrays, PyObject* named) noexcept {
  try {
    if (!nb::inst_ready(self)) refuse_call("the kernel has not been initialised");
    return nb::inst_ptr<Caller>(self)
        ->call(self, nb::borrow<nb::tuple>(arrays), named)
        .release()
        .ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const nb::builtin_exception& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

// The same for Python's RawKernel.
struct RawCaller {
  RawCaller(Machine& its_machine, const std::string& source, const std::string& name,
            const std::vector<std::string>& options, std::vector<std::size_t> its_constants)
      : machine(its_machine), constants(std::move(its_constants)) {
    kernel = without_gil([&] {
      return machine.device.compile(source, options, name).and_then([&](const Module& module) {
        return module.kernel(name);
      });
    });
  }

  static std::array<std::uint32_t, 3> sides_of(nb::handle sides) {
    std::array<std::uint32_t, 3> all = {1, 1, 1};
    bool is_read = nb::try_cast(sides, all[0]);
    if (!is_read && nb::isinstance<nb::tuple>(sides) && nb::len(sides) - 1 < all.size()) {
      is_read = true;
      for (std::size_t axis = 0; axis < nb::len(sides); ++axis)
        is_read &= nb::try_cast(sides[axis], all[axis]);
    }
    if (!is_read)
      refuse_call("groups are counted by a natural number, or by a tuple of one to three");
    // To core, only the first zero means that there is nothing to do.
    if (all[1] == 0 || all[2] == 0) all[0] = 0;
    return all;
  }

  void call(nb::handle self, nb::handle groups, nb::handle items, const nb::args& values,
            std::uint32_t shared_bytes) const {
    Operands operands(values.size());
    std::vector<kernport_argument> arguments(values.size());
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      const nb::handle value = values[at];
      if (PyBytes_Check(value.ptr()) || nb::isinstance(value, scalar_type)) {
        // Both are immutable, so their bytes last as long as they do.
        Py_buffer bytes;
        if (PyObject_GetBuffer(value.ptr(), &bytes, PyBUF_SIMPLE) != 0) throw nb::python_error();
        arguments[at] = {.value = bytes.buf, .size = static_cast<std::uint64_t>(bytes.len)};
        PyBuffer_Release(&bytes);
        continue;
      }
      const kernport_array* view = operands.take(value, std::ranges::count(constants, at) == 0,
                                                 "argument " + std::to_string(at));
      if (view == nullptr) {
        call_python(self.attr("_call_converted"),
                    nb::make_tuple(groups, items, values, shared_bytes));
        return;
      }
      arguments[at] = {view->buffer,
                       static_cast<std::uint64_t>(view->offset) * kernport_type_size(view->type)};
    }
    const LaunchShape shape{sides_of(groups), sides_of(items), shared_bytes};
    const std::shared_ptr<Lane> lane = operands.begin(&machine);
    without_gil([&] {
      return lane->queue.launch(kernel, shape, std::span<const kernport_argument>(arguments));
    });
    operands.end(*lane);
  }

  Machine& machine;
  std::vector<std::size_t> constants;
  Kernel kernel;
  nb::object scalar_type = nb::module_::import_("numpy").attr("generic");
};

}  // namespace

void bind_calls(nb::module_& module) {
  static const PyType_Slot slots[] = {{Py_tp_call, std::bit_cast<void*>(&call_kernel)},
                                      {0, nullptr}};
  nb::class_<Caller>(module, "Caller", nb::type_slots(slots))
      .def(nb::init<Program, std::uint32_t, Machine*, std::string,
                    const std::vector<std::string>&>(),
           "program"_a, "kernel"_a, "device"_a.none(), "schedule"_a, "required"_a)
      .def_rw("iteration", &Caller::iteration,
              "What `iteration()` gives, and random numbers depend on.");

  nb::class_<RawCaller>(module, "RawCaller")
      .def(nb::init<Machine&, const std::string&, const std::string&,
                    const std::vector<std::string>&, std::vector<std::size_t>>())
      .def(
          "__call__",
          [](nb::pointer_and_handle<RawCaller> self, nb::handle groups, nb::handle items,
             const nb::args& values, std::uint32_t shared_bytes) {
            self.p->call(self.h, groups, items, values, shared_bytes);
          },
          "groups"_a, "items"_a, "arguments"_a, "shared_bytes"_a = 0,
          nb::sig("def __call__(self, groups: int | tuple[int, ...], items: int | tuple[int, ...], "
                  "*arguments: object, shared_bytes: int = 0) -> None"));
}

}  // namespace kernport::python
