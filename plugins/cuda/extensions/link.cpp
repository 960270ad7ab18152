// "link/1". With the toolkit's nvJitLink where there is one, else with the driver's linker.
#include <fmt/core.h>

#include <kernport/sdk/extensions/link.hpp>
#include <kernport/sdk/files.hpp>

#include "driver/jit_link.hpp"
#include "extensions.hpp"

namespace kernport::cuda {
namespace {

bool has_linker(const Device* device) {
  return device != nullptr && device->has(&Api::cuLinkCreate, &Api::cuLinkAddData,
                                          &Api::cuLinkComplete, &Api::cuLinkDestroy);
}

Result<std::string> run_drivers_linker(const Device& device, std::span<Object> objects) {
  JitLog log;
  Resource<CUlinkState, &Api::cuLinkDestroy> state(device);
  KERNPORT_TRY(device.call("start its linker", &Api::cuLinkCreate, log.count(), log.options(),
                           log.values(), &state.handle));
  const auto refusal = [&](CUresult code) {
    return fail_to_link(objects, "CUDA", log.text(), code);
  };
  for (auto& [name, image] : objects) {
    const CUresult code = device.enter(
        &Api::cuLinkAddData, state.handle, is_cubin(image) ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_PTX,
        image.data(), image.size(), name.c_str(), 0U, nullptr, nullptr);
    if (code != CUDA_SUCCESS) return refusal(code);
  }
  void* cubin = nullptr;
  std::size_t size = 0;
  const CUresult code = device.enter(&Api::cuLinkComplete, state.handle, &cubin, &size);
  if (code != CUDA_SUCCESS) return refusal(code);
  return std::string(static_cast<const char*>(cubin), size);
}

// The objects are PTX if the GPU is newer than the toolkit, and then only the driver knows it.
Result<std::string> run_linker(const Compiler& compiler, std::span<Object> objects) {
  KERNPORT_LET(toolkit, compiler.toolkit());
  if (!toolkit.linker.empty() && is_cubin(objects.front().image)) {
    return run_jit_link(toolkit, compiler.architecture(), objects);
  }
  if (has_linker(compiler.device())) return run_drivers_linker(*compiler.device(), objects);
  return sdk::fail(
      Status::not_found,
      fmt::format("linking with no device needs an nvJitLink that knows {}, and none came with {}: "
                  "set CUDA_HOME to a newer toolkit, of CUDA 12 at least",
                  compiler.architecture(), sdk::text_of(toolkit.nvrtc)));
}

Result<sdk::Compiled> link(const Compiler& compiler, std::span<const sdk::Source> sources) {
  std::vector<Object> objects;
  std::string log;
  for (sdk::Source source : sources) {
    source.options.emplace_back("--relocatable-device-code=true");
    KERNPORT_LET(compiled, compiler.compile(source));
    objects.push_back({source.name, std::move(compiled.binary)});
    log += compiled.log;
  }
  KERNPORT_LET(cubin, run_linker(compiler, objects));
  return sdk::Compiled{std::move(cubin), std::move(log)};
}

}  // namespace

sdk::Extension link_extension() { return sdk::make_link_extension<Compiler, link>(); }

}  // namespace kernport::cuda
