// Small buffers come from the heap, and large ones from the system.
#include "memory.hpp"

#include <fmt/core.h>

#include <atomic>
#include <new>

namespace kernport::cpu {
namespace {

constexpr std::align_val_t alignment{128};
constexpr std::uint64_t large = 1 << 20;

// Arrays that start alike within their pages evict each other from the caches. An odd multiple of
// the alignment moves successive buffers through all of its places in a small page.
std::uint64_t next_offset() {
  constexpr std::uint64_t stagger = std::uint64_t{39} * 128;
  constexpr std::uint64_t period = 32;
  static std::atomic<std::uint64_t> count = 0;
  return count++ % period * stagger;
}

}  // namespace

Failure cannot_allocate(std::uint64_t size, std::string_view why) {
  return sdk::fail(Status::out_of_memory, fmt::format("cannot allocate {} bytes: {}", size, why));
}

Failure too_little_free(std::uint64_t size, std::uint64_t free) {
  return cannot_allocate(size, fmt::format("the host has only {} free for this process", free));
}

Result<Memory> allocate_memory(std::uint64_t size) {
  if (size >= large) {
    KERNPORT_LET(mapped, map_buffer(size, next_offset()));
    return Memory(mapped, {size});
  }
  void* memory = operator new(size, alignment, std::nothrow);
  if (memory == nullptr) return cannot_allocate(size, "the heap is full");
  return Memory(static_cast<std::byte*>(memory), {size});
}

void FreeMemory::operator()(std::byte* memory) const noexcept {
  if (size >= large) return unmap_buffer(memory, size);
  operator delete(memory, alignment);
}

}  // namespace kernport::cpu
