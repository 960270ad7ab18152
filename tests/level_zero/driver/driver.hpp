// A Level Zero driver for tests, whose GPUs are the CPU. It takes every liberty that the
// specification gives a driver, and ends the process on what the specification forbids.
#pragma once

#include <level_zero/ze_ddi.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <string>

struct _ze_device_handle_t {
  const char* name;
  std::uint32_t id;
  std::uint64_t memory_bytes;
  bool is_able;  // it has f64, and subgroups
  std::uint64_t used_bytes = 0;
};

struct _ze_context_handle_t {
  int children = 0;
};

namespace kernport::test::ze {

inline constexpr std::uint32_t max_group_items = 1024;
inline constexpr std::uint32_t subgroup_size = 16;
inline constexpr std::uint32_t local_memory_bytes = 64 << 10;
inline constexpr std::uint32_t compute_group = 1;  // the first only copies
inline constexpr std::uint32_t tick_nanoseconds = 80;
inline constexpr std::uint32_t tick_bits = 36;

inline void require(bool holds, const std::string& rule) {
  if (holds) return;
  std::fprintf(stderr, "test driver: %s\n", rule.c_str());
  std::abort();
}

// Debian's validation layer does not look at it.
inline void require_type(const auto* structure, ze_structure_type_t type) {
  require(structure->stype == type, "a structure has the wrong stype");
}

// The base of whatever must end before its context.
struct Child {
  explicit Child(ze_context_handle_t parent) : context(parent) { ++context->children; }
  Child(const Child&) = delete;
  ~Child() { --context->children; }

  ze_context_handle_t context;
};

inline std::mutex& driver_mutex() {
  static auto& mutex = *new std::mutex;
  return mutex;
}

// Makes an entry of a table from a function, which runs under the driver's one lock. If it returns
// nothing, it has succeeded.
template <auto function>
constexpr auto entry = [](auto... args) -> ze_result_t {
  const std::lock_guard lock(driver_mutex());
  if constexpr (std::is_void_v<decltype(function(args...))>) {
    function(args...);
    return ZE_RESULT_SUCCESS;
  } else {
    return function(args...);
  }
};

template <class Object>
void destroy(Object* object) {
  delete object;
}

// Opens the allocation that holds these bytes while it lives. Device memory is closed otherwise.
class Access {
 public:
  Access(const void* start, std::size_t size);
  Access(const Access&) = delete;
  ~Access();

 private:
  struct Allocation* allocation_;  // null for the host's ordinary memory
};

[[nodiscard]] bool is_allocated(const void* address);
[[nodiscard]] std::string own_file();

using Work = std::function<void()>;

void append_work(ze_command_list_handle_t list, Work work, ze_event_handle_t signal,
                 std::uint32_t wait_count, ze_event_handle_t* waits);

void add_devices(ze_dditable_t& tables);
void add_memory(ze_dditable_t& tables);
void add_modules(ze_dditable_t& tables);
void add_lists(ze_dditable_t& tables);

}  // namespace kernport::test::ze
