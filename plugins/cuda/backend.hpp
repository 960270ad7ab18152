// The CUDA backend: NVIDIA's driver API and NVRTC.
#pragma once

#include <kernport/sdk/dialect.hpp>
#include <set>

#include "driver/api.hpp"
#include "driver/binary.hpp"
#include "driver/toolkit.hpp"
#include "shared/cuda_family/device.hpp"
#include "shared/cuda_family/parameters.hpp"

namespace kernport::cuda {

// Holds the device's primary context, which the CUDA runtime, CuPy and PyTorch share.
struct Device : cuda_family::DriverCalls<Device, Api> {
  static Result<std::uint32_t> count();
  static Result<kernport_device_info> describe(std::uint32_t index);
  static sdk::Made<Device> open(std::uint32_t index);
  static const void* extension(const Device* device, std::string_view name);

  using DriverCalls::DriverCalls;
  ~Device();

  // Calls a function of the driver in this context, and leaves the caller's own current.
  template <class Function, class... Args>
  CUresult enter(Function Api::*function, Args... args) const {
    CUcontext current = nullptr;
    api.cuCtxGetCurrent(&current);
    if (current == context) return (api.*function)(args...);
    if (const CUresult code = api.cuCtxPushCurrent(context); code != CUDA_SUCCESS) return code;
    const CUresult code = (api.*function)(args...);
    api.cuCtxPopCurrent(&current);
    return code;
  }

  // 0 if the driver does not know it.
  [[nodiscard]] std::uint32_t attribute(CUdevice_attribute which) const;

  int ordinal = 0;
  CUdevice handle = 0;
  CUcontext context = nullptr;
  std::string architecture;
  int driver_version = 0;
  mutable std::shared_ptr<void> dnn;  // what dnn/1 keeps, from its first use
  std::shared_ptr<void> blas;         // made on first use, in blas/cublas.cpp
};

template <class Handle, auto release>
using Resource = cuda_family::Resource<Device, Handle, release>;

class Compiler {
 public:
  static sdk::Made<Compiler> open(Device* device, const std::string& architecture);
  Compiler(std::string architecture, const Device* device)
      : architecture_(std::move(architecture)), device_(device) {}

  [[nodiscard]] const std::string& architecture() const { return architecture_; }
  [[nodiscard]] const Device* device() const { return device_; }
  [[nodiscard]] static sdk::Dialect dialect();
  [[nodiscard]] Result<Toolkit> toolkit() const;
  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> compile(sdk::Source source,
                                              std::span<const std::string> expressions = {}) const;

 private:
  std::string architecture_;
  const Device* device_;  // may be null
};

struct Buffer : Resource<CUdeviceptr, &Api::cuMemFree> {
  using Resource::Resource;
  static sdk::Made<Buffer> allocate(Device& device, std::uint64_t size);
  // Memory that something else frees.
  static std::unique_ptr<Buffer> borrow(const Device& device, CUdeviceptr address);

  [[nodiscard]] CUdeviceptr at(std::uint64_t offset) const { return handle + offset; }
  // The host and the devices share one address space.
  [[nodiscard]] void* pointer() const { return std::bit_cast<void*>(handle); }

  cuda::Resource<void*, &Api::cuMemFreeHost> pinned{device};  // the owner, if this is host memory
};

using View = cuda_family::View<Resource<CUtexObject, &Api::cuTexObjectDestroy>,
                               Resource<CUsurfObject, &Api::cuSurfObjectDestroy>>;
using Parameters = cuda_family::Parameters<Buffer, View>;

struct Kernel {
  [[nodiscard]] Result<kernport_kernel_info> describe() const;
  [[nodiscard]] Result<std::uint32_t> attribute(CUfunction_attribute which) const;
  // Why the driver has refused to launch it.
  [[nodiscard]] Failure refusal(CUresult code, const kernport_launch_shape& shape) const;

  const Device* device;
  CUfunction handle;
  cuda_family::Signature signature;
};

struct Module : Resource<CUmodule, &Api::cuModuleUnload> {
  using Resource::Resource;
  static sdk::Made<Module> load(Device& device, std::string_view bytes);
  [[nodiscard]] sdk::Made<Kernel> kernel(const std::string& name) const;

  cuda_family::Instances instances;
};

struct Event : Resource<CUevent, &Api::cuEventDestroy> {
  using Resource::Resource;
  [[nodiscard]] Result<bool> happened() const;
  [[nodiscard]] Result<> wait() const;
};

struct Queue : Resource<CUstream, &Api::cuStreamDestroy> {
  using Resource::Resource;
  static sdk::Made<Queue> create(Device& device);

  Result<> write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size);
  Result<> read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size);
  Result<> copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                std::uint64_t size);
  Result<> launch(Kernel& kernel, const kernport_launch_shape& shape, sdk::Arguments arguments);
  Result<> wait(Event& event);
  Result<> finish();
  sdk::Made<Event> record(CUevent_flags flags = CU_EVENT_DISABLE_TIMING);

  // Fails if the queue is a graph's, for what a graph cannot hold.
  [[nodiscard]] Result<> outside_graphs(const char* action) const;

  Parameters parameters;
  std::set<CUcontext> peers;  // those that it has asked for direct access to
  bool captures = false;
  bool needs_context = false;  // a launch outside it has failed
};

}  // namespace kernport::cuda
