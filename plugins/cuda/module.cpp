// Modules are CUBIN, fatbin or PTX, and kernels their __global__ functions.
#include "backend.hpp"

namespace kernport::cuda {
namespace {

// The driver tells their number only by refusing the index after the last.
std::optional<std::vector<std::size_t>> parameter_sizes(const Device& device, CUfunction function) {
  if (!device.has(&Api::cuFuncGetParamInfo)) return std::nullopt;
  for (std::vector<std::size_t> sizes;;) {
    std::size_t offset = 0;
    std::size_t size = 0;
    const CUresult code =
        device.enter(&Api::cuFuncGetParamInfo, function, sizes.size(), &offset, &size);
    if (code == CUDA_ERROR_INVALID_VALUE) return sizes;
    if (code != CUDA_SUCCESS) return std::nullopt;
    sizes.push_back(size);
  }
}

}  // namespace

sdk::Made<Module> Module::load(Device& device, std::string_view bytes) {
  KERNPORT_LET(binary, unpack(bytes));
  auto loaded = std::make_unique<Module>(device);
  loaded->instances = std::move(binary.instances);
  JitLog log;
  auto outcome = device.call("load a module", &Api::cuModuleLoadDataEx, &loaded->handle,
                             binary.image.c_str(), log.count(), log.options(), log.values());
  if (outcome) return loaded;
  outcome.error().log = log.text();
  return Failure(std::move(outcome.error()));
}

sdk::Made<Kernel> Module::kernel(const std::string& name) const {
  if (name.empty()) return sdk::no_such_kernel(name);
  CUfunction function = nullptr;
  const CUresult code = device.enter(&Api::cuModuleGetFunction, &function, handle,
                                     cuda_family::symbol_of(instances, name));
  if (code == CUDA_ERROR_NOT_FOUND) return sdk::no_such_kernel(name);
  KERNPORT_TRY(device.api.check("load a kernel", code));
  return std::make_unique<Kernel>(
      Kernel{&device, function, {name, parameter_sizes(device, function)}});
}

}  // namespace kernport::cuda
