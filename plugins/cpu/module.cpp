// A module is a shared library, and a kernel is one of its functions.
#include "backend.hpp"

namespace kernport::cpu {

sdk::Made<Module> Module::load(Device& /*device*/, std::string_view binary) {
  KERNPORT_LET(code, Code::load(binary));
  return std::make_unique<Module>(Module{std::move(code)});
}

sdk::Made<Kernel> Module::kernel(const std::string& name) const {
  void* function = code.function(name.c_str());
  if (function == nullptr) return sdk::no_such_kernel(name);
  return std::make_unique<Kernel>(Kernel{reinterpret_cast<Kernel::Function*>(function)});
}

}  // namespace kernport::cpu
