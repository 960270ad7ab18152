// "global/1". A module's __device__ and __constant__ variables.
#include <kernport/sdk/extensions/global.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<sdk::Global<Buffer>> find(Module& owner, const std::string& name) {
  if (name.empty()) return sdk::no_such_global(name);
  const Device& device = owner.loaded.device;
  hipDeviceptr_t address{};
  std::size_t size = 0;
  const hipError_t code =
      device.enter(&Api::hipModuleGetGlobal, &address, &size, owner.loaded.handle,
                   cuda_family::symbol_of(owner.binary.instances, name));
  if (code == hipErrorNotFound) return sdk::no_such_global(name);
  KERNPORT_TRY(device.api.check("find a module's variable", code));
  return sdk::Global<Buffer>{Buffer::borrow(device, std::bit_cast<void*>(address)), size};
}

}  // namespace

sdk::Extension global_extension() {
  return sdk::make_global_extension<Module, Kernel, Buffer, find>();
}

}  // namespace kernport::hip
