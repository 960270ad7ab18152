// "global/1". A module's __device__ and __constant__ variables.
#include <kernport/sdk/extensions/global.hpp>

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

Result<sdk::Global<Buffer>> find(Module& loaded, const std::string& name) {
  if (name.empty()) return sdk::no_such_global(name);
  CUdeviceptr address = 0;
  std::size_t size = 0;
  const CUresult code = loaded.device.enter(&Api::cuModuleGetGlobal, &address, &size, loaded.handle,
                                            cuda_family::symbol_of(loaded.instances, name));
  if (code == CUDA_ERROR_NOT_FOUND) return sdk::no_such_global(name);
  KERNPORT_TRY(loaded.device.api.check("find a module's variable", code));
  return sdk::Global<Buffer>{Buffer::borrow(loaded.device, address), size};
}

}  // namespace

sdk::Extension global_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::cuModuleGetGlobal),
                      sdk::make_global_extension<Module, Kernel, Buffer, find>());
}

}  // namespace kernport::cuda
