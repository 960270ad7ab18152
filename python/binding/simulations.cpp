// Simulations. Python's Simulation keeps other threads out, and orders the arrays that are bound.
#include "views.hpp"

namespace kernport::python {
namespace {

// Runs on the calling thread about ten times a second, which is when Ctrl-C is noticed.
Progress attending_to(const nb::object& progress) {
  return [&progress, thread = PyThreadState_Get()](std::uint64_t done, std::uint64_t total) {
    take_gil(thread);
    const auto release = [](PyThreadState*) { PyEval_SaveThread(); };
    const std::unique_ptr<PyThreadState, decltype(release)> taken(thread);
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress.is_none()) call_python(progress, nb::make_tuple(done, total));
    return true;
  };
}

Simulation create(const Program& program, const Shape& shape, const Machine* machine,
                  const std::string& schedule, std::uint32_t fuse) {
  const SimulationOptions options{.device = machine != nullptr ? machine->device : Device(),
                                  .schedule = whole(schedule),
                                  .fuse = fuse};
  return without_gil([&] { return Simulation::create(program, shape, options); });
}

// Those of the host, in C order.
Cells cells_at(kernport_type type, std::uintptr_t address, std::uint64_t count) {
  return {type, std::bit_cast<void*>(address), count};
}

void bind_files(nb::class_<Simulation>& type) {
  type.def("load",
           [](const Simulation& self, const std::string& field, const nb::bytes& path) {
             const std::string file = whole({path.c_str(), path.size()});
             without_gil([&] { return load_file(self, field, file); });
           })
      .def("save",
           [](const Simulation& self, const std::string& field, const nb::bytes& path) {
             const std::string file = whole({path.c_str(), path.size()});
             without_gil([&] { return save_file(self, field, file); });
           })
      .def("checkpoint",
           [](const Simulation& self, const nb::bytes& path) {
             const std::string directory = whole({path.c_str(), path.size()});
             without_gil([&] {
               return Checkpointer::open(self, directory).and_then([](const Checkpointer& opened) {
                 return opened.save();
               });
             });
           })
      .def("restore", [](const Simulation& self, const nb::bytes& path) {
        const std::string directory = whole({path.c_str(), path.size()});
        without_gil([&] { return restore(self, directory); });
      });
}

void bind_data(nb::class_<Simulation>& type) {
  type.def("shape_of", [](const Simulation& self,
                          const std::string& field) { return must(self.shape_of(field)); })
      .def("reshape", [](const Simulation& self, const std::string& field,
                         const Shape& shape) { must(self.reshape(field, shape)); })
      .def("write",
           [](const Simulation& self, const std::string& field, kernport_type type,
              std::uintptr_t address, std::uint64_t count) {
             without_gil([&] { return self.write(field, cells_at(type, address, count)); });
           })
      .def("read",
           [](const Simulation& self, const std::string& field, kernport_type type,
              std::uintptr_t address, std::uint64_t count) {
             without_gil([&] { return self.read(field, cells_at(type, address, count)); });
           })
      .def("bind", [](const Simulation& self, const std::string& field,
                      const Strided& cells) { must(self.bind_array(field, cells.view)); })
      .def("set",
           [](const Simulation& self, const std::string& name, nb::handle value) {
             const kernport_scalar scalar = scalar_from(value);
             whole(name);
             without_gil([&] { return self.set(name, scalar); });
           })
      .def("get",
           [](const Simulation& self, const std::string& name) {
             whole(name);
             return number_from(without_gil([&] { return self.get_scalar(name); }));
           })
      .def("describe_record",
           [](const Simulation& self, const std::string& name) {
             const kernport_record_info info = must(record_info(self, name));
             return std::vector<std::uint64_t>{info.type, info.rows, info.columns};
           })
      .def("read_record", [](const Simulation& self, const std::string& name, kernport_type type,
                             std::uintptr_t address, std::uint64_t count) {
        must(read_record(self, name, 0, cells_at(type, address, count)));
      });
}

}  // namespace

void bind_simulations(nb::module_& module) {
  nb::class_<Simulation> type(module, "Running");
  type.def(nb::new_(&create), "program"_a, "shape"_a, "device"_a.none(), "schedule"_a, "fuse"_a)
      .def_prop_ro(
          "device", [](const Simulation& self) -> Machine& { return Machine::of(self.device()); },
          nb::rv_policy::reference)
      .def_prop_ro("iteration", &Simulation::iteration)
      .def_prop_ro("has_ended", &Simulation::has_ended)
      .def("use_queue",
           [](const Simulation& self, const Lane& lane) {
             without_gil([&] { return self.use_queue(lane.queue); });
           })
      .def(
          "run",
          [](const Simulation& self, std::uint64_t steps, bool with_finish,
             const nb::object& progress) {
            const Progress attend = attending_to(progress);
            without_gil([&] {
              return with_finish ? self.run(steps, attend) : self.advance(steps, attend);
            });
          },
          "steps"_a, "with_finish"_a, "progress"_a.none())
      .def("call",
           [](const Simulation& self, const std::string& kernel) {
             whole(kernel);
             without_gil([&] { return self.call(kernel); });
           })
      .def("tune",
           [](const Simulation& self, double seconds) {
             const nb::object nobody = nb::none();
             const Progress attend = attending_to(nobody);
             without_gil([&] { return self.tune(seconds, attend); });
           })
      .def("explain", [](const Simulation& self, std::uint64_t steps) {
        return without_gil([&] { return self.explain(steps); });
      });
  bind_data(type);
  bind_files(type);
}

}  // namespace kernport::python
