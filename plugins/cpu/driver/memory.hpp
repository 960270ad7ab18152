// Memory for buffers.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cpu {

struct FreeMemory {
  void operator()(std::byte* memory) const noexcept;

  std::uint64_t size;
};

using Memory = std::unique_ptr<std::byte, FreeMemory>;

// Aligned to 128 bytes. Fails if touching it could get the process killed.
[[nodiscard]] Result<Memory> allocate_memory(std::uint64_t size);

// What is free, less what earlier allocations may still touch.
[[nodiscard]] std::uint64_t allocatable_memory();

// How each system provides a large buffer, which begins `offset` bytes into its pages.
[[nodiscard]] Result<std::byte*> map_buffer(std::uint64_t size, std::uint64_t offset);
void unmap_buffer(std::byte* memory, std::uint64_t size);

Failure cannot_allocate(std::uint64_t size, std::string_view why);
Failure too_little_free(std::uint64_t size, std::uint64_t free);

}  // namespace kernport::cpu
