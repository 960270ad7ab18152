// The kinds of command that a queue runs and a graph keeps. Each is a value that `make` has checked
// against a device, and that points to what the caller passed:
//
//   uses(use)      calls `use` with each resource that must outlive it
//   submit(target) hands it to the plugin, emulating what the plugin lacks, and allocates nothing
//   label()        names it in traces and drawings
#pragma once

#include <kernport/interop.h>

#include <array>
#include <optional>
#include <span>

#include "runtime/resources/buffer.hpp"
#include "runtime/resources/image.hpp"
#include "runtime/resources/module.hpp"
#include "runtime/trace.hpp"
#include "runtime/work/box.hpp"

namespace kernport::runtime {

// Where commands go: the plugin's side of a queue, or a queue that captures them for a graph.
struct Target {
  Target(kernport_device& its_device, kernport_plugin_queue* its_queue)
      : device(its_device), queue(its_queue) {
    constexpr std::size_t usual_arguments = 128;
    arguments.reserve(usual_arguments);
  }

  // Calls a plugin's function whose first parameter is the queue.
  template <class Function, class... Arguments>
  [[nodiscard]] Result<> call(Function* function, Arguments... others) const {
    return device.health.check(function(queue, others...));
  }

  kernport_device& device;
  kernport_plugin_queue* queue;
  std::vector<kernport_plugin_argument> arguments;  // room for those of one launch
};

struct Launch {
  static Result<Launch> make(kernport_device& device, kernport_kernel* kernel,
                             const kernport_launch_shape* shape, const kernport_argument* arguments,
                             std::uint32_t count, bool cooperative);

  void uses(auto&& use) const {
    use(*kernel->module);
    for (const kernport_argument& argument : arguments) {
      if (argument.buffer != nullptr) use(*argument.buffer);
      if (argument.view != nullptr) use(*argument.view);
    }
  }
  Result<> submit(Target& target) const;
  trace::Label label() const;
  bool is_empty() const { return shape.group_count[0] == 0; }
  // It points into this launch and into `target`.
  kernport_plugin_launch for_plugin(Target& target) const;

  kernport_kernel* kernel;
  kernport_launch_shape shape;
  std::span<const kernport_argument> arguments;
  bool cooperative;
};

// Every transfer of bytes is a box, and a plain range is a box of one row.
struct Copy {
  // In `buffer`, or, if that is null, in the caller's `memory`.
  struct Side {
    kernport_buffer* buffer;
    const void* memory;
    kernport_pitched place;
  };

  // What a host call needs to copy from one place on the host to another.
  struct OnHost : Resource<OnHost> {
    using Resource::Resource;
    std::byte* to_memory = nullptr;
    const std::byte* from_memory = nullptr;
    PlacedBox to = {};
    PlacedBox from = {};
  };

  static Result<Copy> make(kernport_device& device, Side to, Side from, kernport_box box);
  static Result<Copy> make_range(kernport_device& device, kernport_buffer* to,
                                 std::uint64_t to_offset, kernport_buffer* from,
                                 std::uint64_t from_offset, std::uint64_t size);

  void uses(auto&& use) const {
    for (kernport_buffer* buffer : {to.buffer, from.buffer, stage.get()})
      if (buffer != nullptr) use(*buffer);
    if (host_call) use(*host_call);
  }
  Result<> submit(Target& target) const;
  trace::Label label() const;
  bool is_empty() const { return box.row_bytes == 0; }

  Side to;
  Side from;
  kernport_box box;
  Ref<OnHost> host_call = {};
  // The way round on a plugin with no host calls. Each byte has a place of its own in it, since a
  // graph may run the copy several times at once.
  Ref<kernport_buffer> stage = {};
};

struct Fill {
  // Patterns on the host, from which a plugin that cannot fill copies.
  struct Seed : Resource<Seed> {
    using Resource::Resource;
    std::vector<std::byte> bytes;
  };

  static Result<Fill> make(kernport_device& device, kernport_buffer* to, std::uint64_t offset,
                           std::uint64_t size, const void* pattern, std::uint32_t pattern_size);

  void uses(auto&& use) const {
    use(*to);
    if (seed) use(*seed);
    if (stage) use(*stage);
  }
  Result<> submit(Target& target) const;
  trace::Label label() const;
  bool is_empty() const { return size == 0; }

  kernport_buffer* to;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t pattern_size;
  std::array<std::byte, 8> pattern = {};
  Ref<Seed> seed = {};
  Ref<kernport_buffer> stage = {};  // filled first if `to` is on the host; runs may share it
};

struct ImageCopy {
  enum class Way { to_image, from_image };

  static Result<ImageCopy> make(kernport_device& device, Way way, kernport_image* image,
                                kernport_buffer* buffer, std::uint64_t offset);
  // Between the image and the caller's `size` bytes.
  static Result<ImageCopy> make_on_host(kernport_device& device, Way way, kernport_image* image,
                                        const void* memory, std::uint64_t size);

  void uses(auto&& use) const {
    use(*image);
    use(*buffer);
    if (host_leg) host_leg->uses(use);
  }
  Result<> submit(Target& target) const;
  trace::Label label() const;

  Way way;
  kernport_image* image;
  Ref<kernport_buffer> buffer;
  std::uint64_t offset;
  std::optional<Copy> host_leg = {};  // between the host and `buffer`, which is then a stage
};

struct Prefetch {
  static Result<Prefetch> make(kernport_device& device, kernport_buffer* buffer,
                               std::uint64_t offset, std::uint64_t size, std::uint32_t to_host);

  void uses(auto&& use) const { use(*buffer); }
  Result<> submit(Target& target) const;
  trace::Label label() const;
  bool is_empty() const { return size == 0; }

  kernport_buffer* buffer;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t to_host;
};

struct HostCall {
  static Result<HostCall> make(kernport_device& device, kernport_host_function* function,
                               void* context);

  void uses(auto&&) const {}
  Result<> submit(Target& target) const;
  static trace::Label label() { return {"call", "host call"}; }

  kernport_host_function* function;
  void* context;
};

struct Foreign {
  static Result<Foreign> make(kernport_device& device, const kernport_foreign_work* work);

  void uses(auto&& use) const {
    for (kernport_buffer* buffer : buffers) use(*buffer);
  }
  Result<> submit(Target& target) const;
  trace::Label label() const { return {"foreign", name}; }

  decltype(kernport_foreign_work::enqueue) enqueue;
  std::span<const std::byte> data;
  std::string name;
  std::vector<kernport_buffer*> buffers;
  std::vector<kernport_plugin_buffer*> plugin_buffers = {};
  const void* extension = nullptr;
};

// Such a command never reaches a plugin.
template <class Command>
bool is_empty(const Command& command) {
  if constexpr (requires { command.is_empty(); }) return command.is_empty();
  return false;
}

// The most memory that a fill or a peer copy takes to pass bytes through.
inline constexpr std::uint64_t max_stage_bytes = 4 << 20;

}  // namespace kernport::runtime
