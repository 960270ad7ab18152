// The OpenCL backend, for any driver of version 1.2 or later.
#pragma once

#include <atomic>
#include <kernport/sdk/dialect.hpp>
#include <mutex>

#include "driver/api.hpp"
#include "shared/caller.hpp"

namespace kernport::opencl {

// The language is the only target that every driver shares.
inline constexpr const char* language_version = "CL1.2";

// Gives something back when it is destroyed.
using Hold = std::shared_ptr<void>;

struct Device {
  static Result<std::uint32_t> count();
  static Result<kernport_device_info> describe(std::uint32_t index);
  static sdk::Made<Device> open(std::uint32_t index);
  static const void* extension(const Device* device, std::string_view name);

  [[nodiscard]] Result<Owned<cl_command_queue>> create_queue(
      cl_command_queue_properties properties = 0) const;
  // Counts bytes against the size of the device.
  [[nodiscard]] Result<Hold> reserve(std::uint64_t size);

  cl_device_id id = nullptr;
  Owned<cl_context> context;
  Owned<cl_command_queue> allocation_queue;
  kernport_features features = 0;
  std::uint64_t offset_alignment = 1;  // of a sub-buffer, in bytes
  std::uint64_t memory_bytes = 0;
  std::atomic<std::uint64_t> reserved_bytes = 0;
};

class Compiler {
 public:
  static sdk::Made<Compiler> open(Device* device, const std::string& architecture);
  explicit Compiler(const Device* device) : device_(device) {}

  [[nodiscard]] static std::string architecture() { return language_version; }
  [[nodiscard]] sdk::Dialect dialect() const;
  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> compile(const sdk::Source& source) const;
  [[nodiscard]] Result<sdk::Compiled> link(std::span<const sdk::Source> sources) const;

 private:
  const Device* device_;  // may be null
};

struct Buffer {
  static sdk::Made<Buffer> allocate(Device& device, std::uint64_t size);
  // Neither counts it nor uses it.
  static sdk::Made<Buffer> make(Device& device, std::uint64_t size, cl_mem_flags flags = 0,
                                void* host_memory = nullptr);

  // The part from `offset` to the end, which is how a kernel is given a place in a buffer.
  [[nodiscard]] Result<Owned<cl_mem>> tail(std::uint64_t offset) const;

  Device& device;
  std::uint64_t size;
  Hold backing = {};  // what must outlive `memory`
  Owned<cl_mem> memory;
  void* shared_address = nullptr;  // of a managed buffer
};

struct View {
  cl_mem image;
  Owned<cl_sampler> sampler;  // null in a surface
};

struct Kernel {
  [[nodiscard]] Result<kernport_kernel_info> describe() const { return info; }
  // Returns the sub-buffers, which must live until the kernel is enqueued.
  [[nodiscard]] Result<std::vector<Owned<cl_mem>>> set_arguments(
      sdk::Arguments arguments, std::uint32_t shared_memory_bytes) const;

  Owned<cl_kernel> handle;
  std::string name;
  cl_uint parameter_count = 0;
  std::vector<bool> takes_memory;  // for each parameter; false if the driver does not say
  kernport_kernel_info info{};
  std::mutex arguments_mutex;  // a cl_kernel holds its arguments until it is enqueued
};

struct Module {
  static sdk::Made<Module> load(Device& device, std::string_view binary);
  [[nodiscard]] sdk::Made<Kernel> kernel(const std::string& name) const;

  cl_device_id device;
  Owned<cl_program> program;
};

struct Event {
  [[nodiscard]] Result<bool> happened() const;
  [[nodiscard]] Result<> wait() const;

  Owned<cl_event> handle;
};

struct HostCall {
  void run() const;

  Owned<cl_event> ready;  // the function runs after this
  kernport_host_function* function;
  void* context;
  Owned<cl_event> returned;  // a user event, which `run` completes
};

struct Queue {
  static sdk::Made<Queue> create(Device& device);
  Queue(Device& owner, Owned<cl_command_queue> created)
      : device(owner), handle(std::move(created)) {}

  Result<> write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size);
  Result<> read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size);
  Result<> copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                std::uint64_t size);
  Result<> launch(Kernel& kernel, const kernport_launch_shape& shape, sdk::Arguments arguments);
  Result<> wait(Event& event);
  Result<> finish();
  sdk::Made<Event> record();

  // Calls one of the clEnqueue functions, with no events.
  template <class Function, class... Args>
  Result<> enqueue(std::string_view action, Function function, Args... args) {
    KERNPORT_TRY(check(action, function(handle.get(), args..., 0, nullptr, nullptr)));
    return flush();
  }
  // A driver may hold work back until it is flushed, and flushing does not wait for the work.
  Result<> flush();
  // Holds back later work. It is not flushed.
  Result<> wait_for(cl_event event);

  Device& device;
  Owned<cl_command_queue> handle;
  // Extensions make these when they first need them.
  std::unique_ptr<shared::Caller<HostCall>> caller;
  std::unique_ptr<Buffer> stamp;
  Owned<cl_command_queue> stamp_queue;
};

}  // namespace kernport::opencl
