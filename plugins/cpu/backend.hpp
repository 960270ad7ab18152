// The CPU backend. It has no vendor, so driver/ holds what one would provide.
#pragma once

#include <chrono>
#include <kernport/sdk/dialect.hpp>
#include <kernport/sdk/mapped.hpp>
#include <map>

#include "driver/code.hpp"
#include "driver/memory.hpp"
#include "driver/timeline.hpp"

namespace kernport::cpu {

// The dynamic shared memory of a group, at most.
inline constexpr std::size_t scratch_bytes = 256 << 10;

struct Device : sdk::Pinned {
  static Result<std::uint32_t> count();
  static Result<kernport_device_info> describe(std::uint32_t index);
  static sdk::Made<Device> open(std::uint32_t index);
  static const void* extension(const Device* device, std::string_view name);

  explicit Device(std::uint32_t threads) : team(threads) {}

  [[nodiscard]] Result<std::shared_ptr<Timeline>> start_timeline(std::int32_t priority);
  // Null unless one of this device's is at that address.
  [[nodiscard]] std::shared_ptr<Timeline> timeline_at(const void* address);

  Team team;

 private:
  Turnstile turns_;
  std::mutex timelines_mutex_;
  std::map<const void*, std::weak_ptr<Timeline>> timelines_;
};

class Compiler {
 public:
  static sdk::Made<Compiler> open(Device* device, const std::string& architecture);
  explicit Compiler(std::string architecture) : architecture_(std::move(architecture)) {}

  [[nodiscard]] const std::string& architecture() const { return architecture_; }
  [[nodiscard]] sdk::Dialect dialect() const;
  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> compile(const sdk::Source& source) const;

 private:
  std::string architecture_;
};

struct Buffer {
  static sdk::Made<Buffer> allocate(Device& device, std::uint64_t size);
  static Result<sdk::Mapped<Buffer>> allocate_mapped(Device& device, std::uint64_t size);
  static sdk::Made<Buffer> borrow(Device& device, void* memory, std::uint64_t size);

  std::byte* data;
  Memory owned;  // null if the data is borrowed
};

struct Kernel {
  using Function = void(void* const* arguments, const std::uint32_t* group_id,
                        const std::uint32_t* group_count);

  static Result<kernport_kernel_info> describe();

  Function* function;
};

struct Module {
  static sdk::Made<Module> load(Device& device, std::string_view binary);
  [[nodiscard]] sdk::Made<Kernel> kernel(const std::string& name) const;

  Code code;
};

struct Event {
  [[nodiscard]] Result<bool> happened() const;
  [[nodiscard]] Result<> wait() const;

  Milestone milestone;
  std::shared_ptr<std::chrono::steady_clock::time_point> time = {};  // if it is timed
};

struct Queue {
  static sdk::Made<Queue> create(Device& device, std::int32_t priority = 0);

  Result<> write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size);
  Result<> read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size);
  Result<> copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                std::uint64_t size);
  Result<> launch(Kernel& kernel, const kernport_launch_shape& shape, sdk::Arguments arguments);
  Result<> wait(Event& event);
  Result<> finish();
  sdk::Made<Event> record();

  // Enqueues a copy or a fill.
  template <class Transfer>
  Result<> transfer(const Transfer& work) {
    // One part takes less time than waking a thread for it.
    if (work.parts() == 1 && timeline->is_idle()) {
      work(0, 1);
    } else {
      timeline->submit(work.parts(), 0, [&](std::byte*) { return work; });
    }
    return {};
  }

  Device& device;
  std::shared_ptr<Timeline> timeline;  // shared with queues that wrap this one
};

}  // namespace kernport::cpu
