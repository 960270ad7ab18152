// Windows counts memory as used once it is committed, touched or not, so we need no count.
#include "driver/memory.hpp"

#include <windows.h>

#include "driver/machine.hpp"

namespace kernport::cpu {

Result<std::byte*> map_buffer(std::uint64_t size, std::uint64_t offset) {
  if (const std::uint64_t free = free_memory(); size > free) return too_little_free(size, free);
  void* start = VirtualAlloc(nullptr, offset + size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (start == nullptr) return cannot_allocate(size, "the system refuses to commit them");
  return static_cast<std::byte*>(start) + offset;
}

void unmap_buffer(std::byte* memory, std::uint64_t /*size*/) {
  MEMORY_BASIC_INFORMATION region{};
  VirtualQuery(memory, &region, sizeof region);
  VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
}

std::uint64_t allocatable_memory() { return free_memory(); }

}  // namespace kernport::cpu
