#include "grid/program.hpp"

#include "codegen/schedule/footprint.hpp"

using namespace kernport;

namespace {

std::vector<bool> find_changed_fields(const codegen::Program& program) {
  std::vector<bool> is_changed(program.fields.size());
  for (const codegen::Kernel& kernel : program.kernels) {
    for (const codegen::Store& store : kernel.stores) is_changed[store.field] = true;
    if (kernel.body.empty()) continue;
    for (const codegen::FieldUse& use : footprint_of(program, kernel).fields)
      if (use.written) is_changed[use.field] = true;
  }
  for (const codegen::Block* block : {&program.init, &program.step, &program.finish})
    for (const codegen::Action& action : *block)
      if (const auto* swap = std::get_if<codegen::Swap>(&action))
        is_changed[swap->first] = is_changed[swap->second] = true;
  return is_changed;
}

}  // namespace

kernport_program::kernport_program(codegen::Program parsed)
    : ir(std::move(parsed)),
      features(needs_f64(ir) ? KERNPORT_FEATURE_F64 : 0),
      is_changed(find_changed_fields(ir)) {}

Result<> kernport_program::check_runs_on(const Device& device) const {
  const kernport_device_info info = device.info();
  if ((features & ~info.features & KERNPORT_FEATURE_F64) == 0) return {};
  return fail(Status::unsupported, "the program needs f64, which {} lacks", info.name);
}
