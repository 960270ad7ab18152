// Modules are code objects, and kernels their __global__ functions.
#include "backend.hpp"

namespace kernport::hip {

sdk::Made<Module> Module::load(Device& device, std::string_view bytes) {
  KERNPORT_LET(binary, cuda_family::unpack(bytes));
  KERNPORT_TRY(check_image(binary.image));
  auto made = std::make_unique<Module>(device, std::move(binary));
  KERNPORT_TRY(device.call("load a module", &Api::hipModuleLoadData, &made->loaded.handle,
                           made->binary.image.c_str()));
  return made;
}

sdk::Made<Kernel> Module::kernel(const std::string& name) const {
  if (name.empty()) return sdk::no_such_kernel(name);
  const Device& device = loaded.device;
  const char* symbol = cuda_family::symbol_of(binary.instances, name);
  hipFunction_t function = nullptr;
  const hipError_t code =
      device.enter(&Api::hipModuleGetFunction, &function, loaded.handle, symbol);
  if (code == hipErrorNotFound) return sdk::no_such_kernel(name);
  KERNPORT_TRY(device.api.check("load a kernel", code));

  KERNPORT_LET(layout, layout_of(function, binary.image, symbol));
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < layout.sizes.size(); ++at)
    bytes = std::max(bytes, layout.offsets[at] + layout.sizes[at]);
  return std::make_unique<Kernel>(
      Kernel{&device, function, {name, std::move(layout.sizes)}, std::move(layout.offsets), bytes});
}

}  // namespace kernport::hip
