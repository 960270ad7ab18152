// What every plugin's "dnn/1" needs: reading tasks, keeping what was made of them, and the table.
#pragma once

#include <kernport/extensions/dnn.h>

#include <array>
#include <kernport/sdk/boundary.hpp>
#include <unordered_map>
#include <utility>

namespace kernport::dnn_tasks {

using Task = kernport_dnn_task;
using Algorithms = std::vector<kernport_dnn_algorithm>;

// Where the array of each role begins, or null.
using Addresses = std::array<std::byte*, KERNPORT_DNN_ROLE_WORKSPACE + 1>;

[[nodiscard]] inline bool has(const Task& task, kernport_dnn_role role) {
  return (task.roles >> role & 1) != 0;
}

// The bits of a range of operations.
[[nodiscard]] constexpr std::uint64_t operations(kernport_dnn_operation first,
                                                 kernport_dnn_operation last) {
  return (std::uint64_t{2} << last) - (std::uint64_t{1} << first);
}

[[nodiscard]] inline kernport_dnn_algorithm algorithm(std::uint32_t id, std::string_view name,
                                                      std::uint64_t workspace_bytes,
                                                      bool deterministic = true) {
  kernport_dnn_algorithm made{sizeof made, id, workspace_bytes, 0, deterministic};
  sdk::set_text(made.name, name);
  return made;
}

// The plans of the latest tasks. The caller locks.
template <class Plan>
class Plans {
 public:
  // Null for a new task, until the caller sets it.
  [[nodiscard]] std::shared_ptr<Plan>& of(Task task, std::uint32_t variant = 0) {
    constexpr std::size_t most = 1024;
    key_.assign(reinterpret_cast<const char*>(&variant), sizeof variant);
    if (const std::int32_t* lengths = std::exchange(task.lengths, nullptr))
      key_.append(reinterpret_cast<const char*>(lengths), task.x[1] * sizeof *lengths);
    key_.append(reinterpret_cast<const char*>(&task), sizeof task);
    if (plans_.size() >= most && !plans_.contains(key_)) plans_.clear();
    return plans_[key_];
  }

  void clear() { plans_.clear(); }

 private:
  std::string key_;  // kept, so that a look-up allocates nothing
  std::unordered_map<std::string, std::shared_ptr<Plan>> plans_;
};

// `Library` has the static functions `describe`, `algorithms`, `enqueue` and `address_of`.
template <class Device, class Queue, class Buffer, class Library>
inline constexpr kernport_dnn_extension table = {
    sizeof(kernport_dnn_extension),
    [](kernport_plugin_device* device, kernport_dnn_library* out_library) {
      return sdk::describe(out_library,
                           [&] { return Library::describe(sdk::object<Device>(device)); });
    },
    [](kernport_plugin_device* device, const Task* task,
       void (*offer)(void*, const kernport_dnn_algorithm*), void* context) {
      return sdk::guard([&]() -> Result<> {
        KERNPORT_LET(all, Library::algorithms(sdk::object<Device>(device), sdk::widen(*task)));
        for (const kernport_dnn_algorithm& each : all) offer(context, &each);
        return {};
      });
    },
    [](kernport_plugin_queue* queue, const Task* task, std::uint32_t id,
       const kernport_dnn_operand* operands, std::uint32_t count) {
      return sdk::guard([&]() -> Result<> {
        Addresses at{};
        for (std::size_t role = 0; role < std::min<std::size_t>(count, at.size()); ++role) {
          const auto* buffer = sdk::object_or_null<Buffer>(operands[role].buffer);
          if (buffer == nullptr) continue;
          at[role] = Library::address_of(*buffer) + operands[role].offset;
          // Only a plugin knows where a buffer begins.
          if (reinterpret_cast<std::uintptr_t>(at[role]) % 16 != 0)
            return sdk::fail(Status::bad_input,
                             "an array is in a borrowed or wrapped buffer that does not begin at a "
                             "multiple of 16 bytes: transform it first");
        }
        return Library::enqueue(sdk::object<Queue>(queue), sdk::widen(*task), id, at);
      });
    }};

}  // namespace kernport::dnn_tasks
