#include "devices.hpp"

#include <cstring>
#include <list>

#include "queues.hpp"

namespace kernport::python {
namespace {

std::list<Machine>& machines() {
  static auto& all = *new std::list<Machine>;
  return all;
}

Place place_of(std::string_view backend) {
  if (backend == "cpu") return on_host;
  if (backend == "cuda") return on_cuda;
  if (backend == "hip") return on_rocm;
  return backend == "opencl" ? on_opencl : elsewhere;
}

std::int32_t ordinal_of(const Machine& machine) {
  const std::string backend(machine.device.backend());
  for (std::uint32_t index = 0;; ++index) {
    const auto listed = detail::describe<kernport_device_info>(kernport_backend_describe_device,
                                                               backend.c_str(), index);
    if (!listed) return 0;
    if (std::memcmp(listed->uuid, machine.info.uuid, sizeof listed->uuid) == 0 &&
        std::strcmp(listed->name, machine.info.name) == 0)
      return static_cast<std::int32_t>(index);
  }
}

Machine& open_machine(const DeviceRequest& request) {
  return Machine::of(without_gil([&] { return Device::open(request); }));
}

nb::list list_backends() {
  nb::list all;
  for (const Backend& backend : without_gil(backends)) {
    nb::list names;
    for (const kernport_device_info& device : backend.devices) names.append(+device.name);
    all.append(nb::make_tuple(backend.name, backend.description, backend.problem, names));
  }
  return all;
}

}  // namespace

Machine& Machine::of(const Device& device) {
  for (Machine& machine : machines())
    if (machine.device == device) return machine;
  Machine& machine =
      machines().emplace_back(Machine{device, device.info(), place_of(device.backend())});
  machine.ordinal = ordinal_of(machine);
  return machine;
}

Machine& Machine::usual() { return open_machine({}); }

Machine& Machine::named(const std::string& name) {
  const std::size_t colon = whole(name).find(':');
  return open_machine({name.substr(0, colon), colon == name.npos ? "" : name.substr(colon + 1)});
}

Machine& Machine::at(Place place, std::int32_t ordinal) {
  for (Machine& machine : machines())
    if (machine.place == place && machine.ordinal == ordinal) return machine;
  if (place != on_cuda && place != on_rocm)
    raise({Status::unsupported,
           "arrays can come from the host, CUDA and ROCm, but this one is on "
           "DLPack's device type " +
               std::to_string(place)});
  return open_machine({place == on_cuda ? "cuda" : "hip", std::to_string(ordinal)});
}

const std::shared_ptr<Lane>& Machine::own_lane() {
  if (!lane) lane = std::make_shared<Lane>(*this, must(device.queue()));
  return lane;
}

void bind_devices(nb::module_& module) {
  constexpr auto lasting = nb::rv_policy::reference;
  nb::class_<Machine>(module, "Device", "A CPU or a GPU, through one backend. See `device`.")
      .def_prop_ro("name", [](const Machine& self) { return std::string(self.info.name); })
      .def_prop_ro("backend",
                   [](const Machine& self) { return std::string(self.device.backend()); })
      .def_prop_ro("architecture",
                   [](const Machine& self) { return std::string(self.info.architecture); })
      .def_prop_ro("is_gpu",
                   [](const Machine& self) { return self.info.kind == KERNPORT_DEVICE_GPU; })
      .def_prop_ro(
          "has_f64",
          [](const Machine& self) { return (self.info.features & KERNPORT_FEATURE_F64) != 0; })
      .def_prop_ro(
          "reaches_host",
          [](const Machine& self) {
            return (self.info.features & KERNPORT_FEATURE_HOST_MEMORY) != 0;
          },
          "Whether its kernels work on NumPy's arrays with no copy.")
      .def_prop_ro("memory_bytes", [](const Machine& self) { return self.info.memory_bytes; })
      .def_prop_ro("compute_units", [](const Machine& self) { return self.info.compute_units; })
      .def_prop_ro("queue", &Machine::own_lane, "Where work goes that has no other queue.")
      .def_prop_ro("_place",
                   [](const Machine& self) { return std::pair(+self.place, self.ordinal); })
      .def(
          "supports",
          [](const Machine& self, const std::string& capability) {
            return self.device.supports(whole(capability)) != KERNPORT_ABSENT;
          },
          "capability"_a, "Such as 'graph/1'.")
      .def(
          "trim", [](const Machine& self) { without_gil([&] { return self.device.trim_pool(); }); },
          "Gives the pool's idle memory back to the driver.")
      .def("__eq__",
           [](const Machine& self, nb::handle other) {
             return nb::isinstance<Machine>(other) && &nb::cast<const Machine&>(other) == &self;
           })
      .def("__hash__", [](const Machine& self) { return std::hash<const void*>()(&self); })
      .def("__repr__", [](const Machine& self) {
        return nb::str("<kernport.Device {}: {}>")
            .format(self.device.backend().data(), +self.info.name);
      });

  module.def("open_device", &Machine::named, lasting);
  module.def(
      "device_at",
      [](std::int32_t place, std::int32_t ordinal) -> Machine& {
        return Machine::at(static_cast<Place>(place), ordinal);
      },
      lasting);
  module.def("list_backends", list_backends,
             nb::sig("def list_backends() -> list[tuple[str, str, str, list[str]]]"));
}

}  // namespace kernport::python
