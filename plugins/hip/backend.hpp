// The HIP backend: AMD's runtime and hiprtc.
#pragma once

#include <kernport/sdk/dialect.hpp>
#include <set>

#include "driver/platform.hpp"
#include "shared/cuda_family/binary.hpp"
#include "shared/cuda_family/device.hpp"
#include "shared/cuda_family/parameters.hpp"

namespace kernport::hip {

struct Device : cuda_family::DriverCalls<Device, Api> {
  static Result<std::uint32_t> count();
  static Result<kernport_device_info> describe(std::uint32_t index);
  static sdk::Made<Device> open(std::uint32_t index);
  static const void* extension(const Device* device, std::string_view name);

  using DriverCalls::DriverCalls;

  // Calls a function of the runtime on this device. Other users of HIP find their thread's current
  // device as they left it, and no error of ours as its last.
  template <class Function, class... Args>
  hipError_t enter(Function Api::*function, Args... args) const {
    int current = 0;
    hipError_t code = api.hipGetDevice(&current);
    const bool switches = code == hipSuccess && current != ordinal;
    if (switches) code = api.hipSetDevice(ordinal);
    if (code == hipSuccess) code = (api.*function)(args...);
    if (switches) static_cast<void>(api.hipSetDevice(current));
    if (code != hipSuccess) static_cast<void>(api.hipGetLastError());
    return code;
  }

  // False too if the runtime does not know it.
  [[nodiscard]] bool has_attribute(hipDeviceAttribute_t which) const;

  int ordinal = 0;
  std::string architecture;
};

template <class Handle, auto release>
using Resource = cuda_family::Resource<Device, Handle, release>;

class Compiler {
 public:
  static sdk::Made<Compiler> open(Device* device, const std::string& architecture);
  explicit Compiler(Target target) : target_(std::move(target)) {}

  [[nodiscard]] const std::string& architecture() const { return target_.architecture; }
  [[nodiscard]] sdk::Dialect dialect() const;
  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> compile(sdk::Source source,
                                              std::span<const std::string> expressions = {}) const;

 private:
  Target target_;
};

// HIP's functions take memory now as a pointer and now as a hipDeviceptr_t, which is one only on
// AMD's platform.
[[nodiscard]] inline hipDeviceptr_t as_device_pointer(void* memory) {
  return std::bit_cast<hipDeviceptr_t>(memory);
}

struct Buffer : Resource<void*, &Api::hipFree> {
  using Resource::Resource;
  static sdk::Made<Buffer> allocate(Device& device, std::uint64_t size);
  // Memory that something else frees.
  static std::unique_ptr<Buffer> borrow(const Device& device, void* memory);

  // The host and the devices share one address space.
  [[nodiscard]] void* pointer(std::uint64_t offset) const {
    return static_cast<std::byte*>(handle) + offset;
  }
  [[nodiscard]] hipDeviceptr_t at(std::uint64_t offset) const {
    return as_device_pointer(pointer(offset));
  }

  hip::Resource<void*, &Api::hipHostFree> pinned{device};  // the owner, if this is host memory
};

using View = cuda_family::View<Resource<hipTextureObject_t, &Api::hipDestroyTextureObject>,
                               Resource<hipSurfaceObject_t, &Api::hipDestroySurfaceObject>>;

struct Kernel {
  [[nodiscard]] Result<kernport_kernel_info> describe() const;
  // Refuses a launch whose items HIP cannot count.
  [[nodiscard]] Result<> check(const kernport_launch_shape& shape) const;
  // Why the runtime has refused to launch it.
  [[nodiscard]] Failure refusal(hipError_t code, const kernport_launch_shape& shape) const;

  const Device* device;
  hipFunction_t handle;
  cuda_family::Signature signature;
  std::vector<std::size_t> offsets;  // of its parameters
  std::size_t argument_bytes;
};

struct Module : sdk::Pinned {
  static sdk::Made<Module> load(Device& device, std::string_view bytes);
  Module(const Device& device, cuda_family::Binary from)
      : binary(std::move(from)), loaded(device) {}

  [[nodiscard]] sdk::Made<Kernel> kernel(const std::string& name) const;

  cuda_family::Binary binary;  // the runtime may read it as long as it is loaded
  Resource<hipModule_t, &Api::hipModuleUnload> loaded;
};

struct Event : Resource<hipEvent_t, &Api::hipEventDestroy> {
  using Resource::Resource;
  [[nodiscard]] Result<bool> happened() const;
  [[nodiscard]] Result<> wait() const;
};

struct Queue : Resource<hipStream_t, &Api::hipStreamDestroy> {
  using Resource::Resource;
  static sdk::Made<Queue> create(Device& device);

  Result<> write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size);
  Result<> read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size);
  Result<> copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                std::uint64_t size);
  Result<> launch(Kernel& kernel, const kernport_launch_shape& shape, sdk::Arguments arguments);
  Result<> wait(Event& event);
  Result<> finish();
  sdk::Made<Event> record(unsigned flags = hipEventDisableTiming);

  // Fails if the queue is a graph's, for what HIP would run at once in place of capturing it.
  [[nodiscard]] Result<> outside_graphs(const char* action) const;

  cuda_family::Parameters<Buffer, View> parameters;
  std::vector<std::byte> argument_block;
  std::set<int> peers;  // the devices that it has asked for direct access to
  bool captures = false;
};

}  // namespace kernport::hip
