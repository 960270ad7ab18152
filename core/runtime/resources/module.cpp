// The C functions of modules.
#include "runtime/resources/module.hpp"

#include "support/abi.hpp"
#include "support/fail.hpp"

using namespace kernport;
using namespace kernport::runtime;

namespace {

Result<> load(kernport_device& device, std::string_view binary, kernport_module** out_module) {
  KERNPORT_TRY(device.health.usable());
  kernport_plugin_module* loaded = nullptr;
  KERNPORT_TRY(device.health.check(
      device.plugin.module_load(device.native.get(), binary.data(), binary.size(), &loaded)));
  Owned<kernport_plugin_module> native(loaded, device.plugin.module_unload);
  device.backend.reached(Backend::Step::loaded_module);
  *out_module = new kernport_module(device, std::move(native));
  return {};
}

Result<> build_and_load(kernport_device& device, const kernport_build& theirs,
                        kernport_module** out_module) {
  KERNPORT_TRY(device.health.usable());
  KERNPORT_LET(build, read_build(&theirs));
  return device.compiler->build(
      build, [&](const std::string& binary) { return load(device, binary, out_module); });
}

}  // namespace

kernport_status kernport_module_compile(kernport_device* device, const kernport_source* source,
                                        kernport_module** out_module) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, source, out_module);
    return build_and_load(*device, {sizeof(kernport_build), 1, &source}, out_module);
  });
}

kernport_status kernport_module_build(kernport_device* device, const kernport_build* build,
                                      kernport_module** out_module) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, build, out_module);
    return build_and_load(*device, *build, out_module);
  });
}

kernport_status kernport_module_load(kernport_device* device, const void* binary, uint64_t size,
                                     kernport_module** out_module) {
  return guard([&]() -> Result<> {
    if (size == 0) return refuse("the binary is empty");
    KERNPORT_REQUIRE(device, binary, out_module);
    // Some drivers take no size, and read a binary that is text up to its terminating zero.
    return load(*device, std::string(static_cast<const char*>(binary), size), out_module);
  });
}

void kernport_module_retain(kernport_module* module) { retain(module); }
void kernport_module_release(kernport_module* module) { release(module); }
