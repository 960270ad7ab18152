// Modules are the libraries that the test hiprtc has packed, and launches call their kernels.
#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <map>

#include "runtime.hpp"

using namespace kernport::test::hip;

struct ihipModuleSymbol_t {
  const kp_kernel* kernel;
  int device;
  std::weak_ptr<kernport::sdk::Library> library;
};

struct ihipModule_t {
  std::shared_ptr<kernport::sdk::Library> library;
  int device;
  std::map<std::string, ihipModuleSymbol_t> functions;
  std::map<std::string, void*> variables;  // their addresses on the device
};

namespace kernport::test::hip {
namespace {

constexpr unsigned items_on_a_unit = 2 * most_items;
constexpr unsigned groups_on_a_unit = 16;

Result<sdk::Library> load_library(const char* image) {
  Elf64_Ehdr header;
  Elf64_Phdr segment;
  std::memcpy(&header, image, sizeof header);
  std::memcpy(&segment, image + header.e_phoff, sizeof segment);
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const auto file = directory->path() / "module.so";
  KERNPORT_TRY(sdk::write_file(file, {image + segment.p_offset, segment.p_filesz}));
  return sdk::Library::open(file.string());
}

// Of a bundle, the test runtime takes the first code object.
const char* code_object_of(const char* image) {
  while (std::strncmp(image, ELFMAG, SELFMAG) != 0) ++image;
  return image;
}

std::uint64_t volume(dim3 sides) { return std::uint64_t{sides.x} * sides.y * sides.z; }

unsigned occupancy(std::uint64_t items, std::size_t dynamic_shared) {
  return std::min<std::uint64_t>({groups_on_a_unit, items_on_a_unit / items,
                                  shared_bytes / std::max<std::size_t>(dynamic_shared, 1)});
}

std::string copy_arguments(const kp_kernel& kernel, void** pointers, void** extra) {
  require(pointers == nullptr || extra == nullptr, "the arguments are given in both ways");
  std::string block(kernel.argument_bytes, '\0');
  if (extra != nullptr) {
    require(extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END,
            "`extra` is not in HIP's order");
    require(*static_cast<std::size_t*>(extra[3]) == block.size(), "`extra` has the wrong size");
    return {static_cast<const char*>(extra[1]), block.size()};
  }
  require(pointers != nullptr || block.empty(), "the arguments are missing");
  for (unsigned at = 0; at < kernel.parameter_count; ++at)
    std::memcpy(&block[kernel.parameters[at].offset], pointers[at], kernel.parameters[at].size);
  return block;
}

std::string with_real_addresses(std::string block, const ihipModuleSymbol_t& function) {
  const kp_kernel& kernel = *function.kernel;
  for (const kp_parameter& parameter : std::span(kernel.parameters, kernel.parameter_count)) {
    if (!parameter.is_pointer) continue;
    void* address = nullptr;
    std::memcpy(&address, &block[parameter.offset], sizeof address);
    address = for_kernel(address, function.device);
    std::memcpy(&block[parameter.offset], &address, sizeof address);
  }
  return block;
}

}  // namespace

Work make_launch(const hipKernelNodeParams& launch, bool cooperative) {
  const ihipModuleSymbol_t& function = *static_cast<hipFunction_t>(launch.func);
  const dim3 count = launch.gridDim;
  const dim3 size = launch.blockDim;
  const unsigned shared = launch.sharedMemBytes;
  require(function.device == current_device(), "the kernel is another device's");
  require(volume(count) > 0 && count.y <= 65536 && count.z <= 65536 && shared <= shared_bytes,
          "the launch's shape is out of range");
  require(std::uint64_t{count.x} * size.x <= UINT32_MAX, "the items are too many to count",
          hipErrorLaunchFailure);
  require(volume(size) > 0 && volume(size) <= function.kernel->most_items,
          "the groups exceed the kernel's launch bounds", hipErrorLaunchFailure);
  require(!cooperative || volume(count) <= compute_units * occupancy(volume(size), shared),
          "the groups cannot all run at once", hipErrorCooperativeLaunchTooLarge);
  return [=, block = copy_arguments(*function.kernel, launch.kernelParams, launch.extra)] {
    require(!function.library.expired(), "the kernel's module is gone", hipErrorIllegalAddress);
    run({*function.kernel, with_real_addresses(block, function).data(), count, size, shared,
         gpus[function.device].wave_size, cooperative});
  };
}

}  // namespace kernport::test::hip

hipError_t hipModuleLoadData(hipModule_t* loaded, const void* image) {
  return serve([&] {
    const auto library = load_library(code_object_of(static_cast<const char*>(image)));
    if (!library) throw Refusal{hipErrorInvalidImage, library.error().message};
    require(static_cast<const char*>(library->symbol("kp_architecture")) ==
                gpus[current_device()].processor(),
            "the code is for another architecture", hipErrorNoBinaryForGpu);
    *loaded =
        new ihipModule_t{std::make_shared<kernport::sdk::Library>(*library), current_device()};
  });
}

hipError_t hipModuleUnload(hipModule_t loaded) {
  return serve([&] {
    for (const auto& [name, address] : loaded->variables) unmap(address);
    delete loaded;
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t loaded, const char* name) {
  return serve([&] {
    const void* kernel = loaded->library->symbol((std::string("kp_kernel_") + name).c_str());
    require(kernel != nullptr, "no such kernel", hipErrorNotFound);
    *function = &loaded->functions[name];
    **function = {static_cast<const kp_kernel*>(kernel), loaded->device, loaded->library};
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t loaded,
                              const char* name) {
  return serve([&] {
    void* const bytes = loaded->library->symbol(name);
    Dl_info place;
    void* entry = nullptr;
    require(dladdr1(bytes, &place, &entry, RTLD_DL_SYMENT) != 0 && entry != nullptr &&
                ELF64_ST_TYPE(static_cast<Elf64_Sym*>(entry)->st_info) == STT_OBJECT,
            "no such variable", hipErrorNotFound);
    *size = static_cast<Elf64_Sym*>(entry)->st_size;
    if (!loaded->variables.contains(name)) loaded->variables[name] = map_variable(bytes, *size);
    *address = loaded->variables[name];
  });
}

// It does not know what a kernel needs of registers and shared memory until it runs it.
hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute which, hipFunction_t function) {
  return serve([&] {
    *value = which == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? function->kernel->most_items : 0;
  });
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* groups, hipFunction_t, int items,
                                                              size_t dynamic_shared) {
  return serve([&] {
    require(items > 0, "the groups are empty");
    *groups = occupancy(items, dynamic_shared);
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups_x, unsigned groups_y,
                                 unsigned groups_z, unsigned items_x, unsigned items_y,
                                 unsigned items_z, unsigned shared, hipStream_t stream,
                                 void** arguments, void** extra) {
  return serve([&] {
    require(arguments == nullptr, "ROCm 5 promises to take arguments only in `extra`");
    enqueue(stream, make_launch({{items_x, items_y, items_z},
                                 extra,
                                 function,
                                 {groups_x, groups_y, groups_z},
                                 nullptr,
                                 shared}));
  });
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned groups_x,
                                            unsigned groups_y, unsigned groups_z, unsigned items_x,
                                            unsigned items_y, unsigned items_z, unsigned shared,
                                            hipStream_t stream, void** arguments) {
  return serve([&] {
    require_no_capture(stream);
    const hipKernelNodeParams launch{{items_x, items_y, items_z},    nullptr,   function,
                                     {groups_x, groups_y, groups_z}, arguments, shared};
    enqueue(stream, make_launch(launch, /*cooperative=*/true));
  });
}
