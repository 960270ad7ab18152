// The one device: as much of the host as this process may use.
#include <fmt/core.h>

#include <charconv>
#include <kernport/sdk/process.hpp>
#include <limits>

#include "backend.hpp"
#include "driver/machine.hpp"

namespace kernport::cpu {
namespace {

Result<std::uint32_t> thread_count() {
  constexpr std::uint32_t most = 4096;
  const std::string text = sdk::environment("KERNPORT_CPU_THREADS");
  if (text.empty()) return usable_cores();
  std::uint32_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr == end && count >= 1 && count <= most) {
    return count;
  }
  return sdk::fail(
      Status::bad_input,
      fmt::format("KERNPORT_CPU_THREADS is '{}', but must be a number from 1 to {}", text, most));
}

}  // namespace

Result<std::uint32_t> Device::count() { return 1; }

Result<kernport_device_info> Device::describe(std::uint32_t /*index*/) {
  constexpr std::uint32_t groups = std::numeric_limits<std::int32_t>::max();
  KERNPORT_LET(threads, thread_count());
  const std::uint64_t memory = total_memory();
  kernport_device_info info{
      .kind = KERNPORT_DEVICE_CPU,
      .features = KERNPORT_FEATURE_F64 | KERNPORT_FEATURE_EXACT_F32 | KERNPORT_FEATURE_HOST_MEMORY |
                  KERNPORT_FEATURE_PINNED_ARGUMENTS | KERNPORT_FEATURE_ADDRESSES,
      .memory_bytes = memory,
      .max_buffer_bytes = memory,
      .cache_bytes = processor().last_cache_bytes,
      .local_cache_bytes = processor().level2_cache_bytes,
      .shared_memory_bytes = scratch_bytes,
      .compute_units = threads,
      .subgroup_size = 1,
      .max_group_items = 1,
      .max_group_size = {1, 1, 1},
      .max_group_count = {groups, groups, groups},
      .priority = KERNPORT_PRIORITY_CPU,
  };
  sdk::set_text(info.name, processor().name);
  sdk::set_text(info.architecture, "native");
  return info;
}

sdk::Made<Device> Device::open(std::uint32_t /*index*/) {
  KERNPORT_LET(threads, thread_count());
  try {
    return std::make_unique<Device>(threads);
  } catch (const std::system_error& error) {
    return sdk::fail(Status::out_of_memory,
                     fmt::format("cannot start {} threads ({}): KERNPORT_CPU_THREADS chooses fewer",
                                 threads, error.what()));
  }
}

Result<std::shared_ptr<Timeline>> Device::start_timeline(std::int32_t priority) try {
  auto timeline = std::make_shared<Timeline>(team, turns_, priority);
  const std::lock_guard lock(timelines_mutex_);
  std::erase_if(timelines_, [](const auto& entry) { return entry.second.expired(); });
  timelines_[timeline.get()] = timeline;
  return timeline;
} catch (const std::system_error& error) {
  return sdk::fail(Status::out_of_memory,
                   fmt::format("cannot start a thread for a queue: {}", error.what()));
}

std::shared_ptr<Timeline> Device::timeline_at(const void* address) {
  const std::lock_guard lock(timelines_mutex_);
  const auto found = timelines_.find(address);
  return found != timelines_.end() ? found->second.lock() : nullptr;
}

}  // namespace kernport::cpu
