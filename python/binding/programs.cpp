// Programs, as plain tuples that Python's Program gives names to.
#include "devices.hpp"

namespace kernport::python {
namespace {

nb::list names_of(const std::vector<kernport_scalar_info>& scalars) {
  nb::list names;
  for (const kernport_scalar_info& scalar : scalars) names.append(scalar.name);
  return names;
}

nb::list fields_of(const Program& program) {
  nb::list fields;
  for (const kernport_field_info& field : program.fields())
    fields.append(nb::make_tuple(field.name, field.type, field.rank, field.components,
                                 field.shaping, field.is_changed != 0));
  return fields;
}

}  // namespace

void bind_programs(nb::module_& module) {
  nb::class_<Program>(module, "Parsed")
      .def(nb::new_([](const nb::bytes& text, const std::string& name) {
        const std::string_view characters(text.c_str(), text.size());
        whole(name);
        return without_gil([&] { return Program::parse(characters, name); });
      }))
      .def("warnings", [](const Program& self) { return std::string(self.warnings()); })
      .def("fields", fields_of,
           nb::sig("def fields(self) -> list[tuple[str, int, int, int, int, bool]]"))
      .def(
          "scalars",
          [](const Program& self) {
            return nb::make_tuple(names_of(self.parameters()), names_of(self.states()),
                                  names_of(self.reductions()), names_of(self.records()));
          },
          nb::sig("def scalars(self) -> tuple[list[str], list[str], list[str], list[str]]"))
      .def("kernels",
           [](const Program& self) {
             const std::vector<std::string_view> names = self.kernels();
             return std::vector<std::string>(names.begin(), names.end());
           })
      .def("uses", [](const Program& self,
                      std::uint32_t kernel) { return must(self.uses_of(kernel)).fields; })
      .def("emit",
           [](const Program& self, const Machine& machine, const std::string& schedule) {
             whole(schedule);
             return without_gil([&] {
               return machine.device.compiler().and_then(
                   [&](const Compiler& compiler) { return self.emit(compiler, schedule); });
             });
           })
      .def("emit_for",
           [](const Program& self, const std::string& backend, const std::string& schedule) {
             whole(backend + schedule);
             return without_gil([&] {
               return Compiler::open(backend).and_then(
                   [&](const Compiler& compiler) { return self.emit(compiler, schedule); });
             });
           });
}

}  // namespace kernport::python
