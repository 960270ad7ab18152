// The Level Zero backend, for Intel's GPUs.
#pragma once

#include <deque>
#include <functional>
#include <kernport/sdk/dialect.hpp>
#include <mutex>

#include "driver/api.hpp"
#include "driver/signals.hpp"
#include "shared/caller.hpp"

namespace kernport::level_zero {

// A GPU, and what its driver says of it.
struct Gpu {
  ze_driver_handle_t driver;
  ze_device_handle_t handle;
  kernport_device_info info = {};
  std::string driver_version = {};
  std::uint32_t compute_group = 0;  // the ordinal of the command queues that take kernels
  std::size_t longest_pattern = 0;  // that they fill with, in bytes
  bool has_shared_allocations = false;
  bool has_64_bit_atomics = false;
  double tick_seconds = 0;
  std::uint32_t tick_bits = 0;
};

struct Device {
  static Result<std::uint32_t> count();
  static Result<kernport_device_info> describe(std::uint32_t index);
  static sdk::Made<Device> open(std::uint32_t index);
  static const void* extension(const Device* device, std::string_view name);
  Device(const Gpu& found, Owned<ze_context_handle_t> created)
      : gpu(found), context(std::move(created)) {}

  [[nodiscard]] ze_command_queue_desc_t queue_description(
      ze_command_queue_priority_t priority = ZE_COMMAND_QUEUE_PRIORITY_NORMAL) const;

  const Gpu& gpu;
  Owned<ze_context_handle_t> context;
  Signals signals{context.get(), gpu.handle};
};

class Compiler {
 public:
  static sdk::Made<Compiler> open(Device* device, const std::string& architecture);
  Compiler(const Device* device, std::string architecture)
      : device_(device), architecture_(std::move(architecture)) {}

  [[nodiscard]] const std::string& architecture() const { return architecture_; }
  [[nodiscard]] sdk::Dialect dialect() const;
  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> compile(const sdk::Source& source) const;

 private:
  const Device* device_;  // may be null
  std::string architecture_;
};

struct Buffer {
  static sdk::Made<Buffer> allocate(Device& device, std::uint64_t size);
  static std::unique_ptr<Buffer> owning(Device& device, Allocation allocation);

  [[nodiscard]] std::byte* at(std::uint64_t offset) const {
    return static_cast<std::byte*>(address) + offset;
  }

  Device& device;
  void* address;
  Allocation allocation = {};  // null if the memory is a caller's
};

// Appends one piece of work to a list. It holds all that it needs, so it serves again and again.
using Command = std::function<Result<>(List)>;

struct Kernel {
  [[nodiscard]] Result<kernport_kernel_info> describe() const { return info; }

  Result<> append_to(List list, const kernport_launch_shape& shape, sdk::Arguments arguments);
  // The same for later, with copies of the values.
  [[nodiscard]] Command command(const kernport_launch_shape& shape, sdk::Arguments arguments);

  Owned<ze_kernel_handle_t> handle;
  std::string name;
  std::uint32_t parameter_count = 0;
  kernport_kernel_info info{};
  std::mutex arguments_mutex;  // the handle holds the arguments until the launch is appended
};

struct Module {
  // From SPIR-V or from native code.
  static sdk::Made<Module> load(const Device& device, std::string_view binary) {
    return build(device, {std::string(binary), "the binary", {}});
  }
  // The same, where the source's text is the binary.
  static sdk::Made<Module> build(const Device& device, const sdk::Source& binary);
  [[nodiscard]] sdk::Made<Kernel> kernel(const std::string& name) const;
  [[nodiscard]] Result<std::string> native_binary() const;

  const Device& device;
  Owned<ze_module_handle_t> handle;
  std::string log;
};

struct Event {
  [[nodiscard]] Result<bool> happened() const { return signal->happened(); }
  [[nodiscard]] Result<> wait() const;

  const Gpu& gpu;
  Signal signal;
};

struct HostCall {
  void run() const;

  Signal ready;  // the function runs after this
  kernport_host_function* function;
  void* context;
  Signal returned;
};

// What a graph is given through a queue.
struct Capture {
  std::vector<Command> commands;
  bool bypassed = false;  // someone has taken the list, so the commands are not all
};

class Queue : sdk::Pinned {
 public:
  static sdk::Made<Queue> create(
      Device& device, ze_command_queue_priority_t priority = ZE_COMMAND_QUEUE_PRIORITY_NORMAL);
  Queue(Device& owner, List immediate, Owned<List> owned = nullptr)
      : device(owner), list(immediate), owned_(std::move(owned)) {}
  ~Queue();

  Result<> write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size);
  Result<> read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size);
  Result<> copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                std::uint64_t size);
  Result<> launch(Kernel& kernel, const kernport_launch_shape& shape, sdk::Arguments arguments);
  Result<> wait(Event& event);
  Result<> finish();
  sdk::Made<Event> record();

  // Puts a command after all earlier ones.
  Result<> append(const Command& command);
  // The same for one of the zeCommandListAppend functions that end in events, with none.
  Result<> append(std::string_view action, auto function, auto... args) {
    return append(
        [=](List to) { return check(action, function(to, args..., nullptr, 0, nullptr)); });
  }
  Result<> copy(void* to, const void* from, std::uint64_t size);
  // A signal that `raise` makes happen after all earlier commands.
  Result<Signal> mark(Result<> (*raise)(const Slot&, List) = raise_plainly);
  // Holds back later commands, and holds the signal until they have passed it.
  Result<> hold_until(const Signal& signal);
  [[nodiscard]] Result<> refuse_to_capture(std::string_view what) const;

  Device& device;
  List list;
  Capture* capture = nullptr;  // which takes the commands in place of the list
  std::unique_ptr<shared::Caller<HostCall>> caller;

 private:
  struct Marker {
    Signal signal;
    std::vector<Signal> passed = {};  // what the queue has waited for before it
  };

  static Result<> raise_plainly(const Slot& slot, List to) { return slot.raise_in(to); }
  Result<> append_in_order(const Command& command) const;

  Owned<List> owned_;  // null if the list is a caller's
  std::mutex mutex_;   // `finish` appends too, and may overlap any other call
  std::vector<Signal> awaited_;
  std::deque<Marker> markers_;  // that were not yet seen to have happened
};

}  // namespace kernport::level_zero
