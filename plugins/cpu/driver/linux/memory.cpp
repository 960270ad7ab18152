// Large buffers are mapped in huge pages and left untouched, so that each page lands near the
// thread that first writes it. Linux would promise more of those than it has, so we keep count.
#include "driver/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "driver/machine.hpp"

namespace kernport::cpu {
namespace {

constexpr std::uint64_t huge_page = 2 << 20;
// Left for page tables, the compiler and the rest of the program.
constexpr std::uint64_t reserve = 32 << 20;

std::uint64_t untouched_bytes(std::byte* start, std::uint64_t size) {
  const std::uint64_t page = getpagesize();
  std::vector<unsigned char> resident((size + page - 1) / page);
  if (mincore(start, size, resident.data()) != 0) return size;
  return page * std::count_if(resident.begin(), resident.end(), [](int in) { return in % 2 == 0; });
}

std::byte* huge_page_of(std::byte* address) {
  return address - reinterpret_cast<std::uintptr_t>(address) % huge_page;
}

// Starts on a huge page. Null on failure.
std::byte* map_pages(std::uint64_t size) {
  const std::uint64_t page = getpagesize();
  size = (size + page - 1) / page * page;
  void* mapped =
      mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  auto* const first = static_cast<std::byte*>(mapped);
  std::byte* const start = huge_page_of(first + huge_page - 1);
  if (start != first) munmap(first, start - first);
  munmap(start + size, first + huge_page - start);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

class Mappings {
 public:
  Result<std::byte*> allocate(std::uint64_t size, std::uint64_t offset) {
    const std::lock_guard lock(mutex_);
    if (const std::uint64_t free = unpromised_memory(); size > free) {
      return too_little_free(size, free);
    }
    std::byte* start = map_pages(offset + size);
    if (start == nullptr) return cannot_allocate(size, "the system refuses to map them");
    std::byte* first_page = start + offset - offset % getpagesize();
    promised_[start] = {first_page, start + offset + size};
    return start + offset;
  }

  void free(std::byte* memory, std::uint64_t size) {
    const std::lock_guard lock(mutex_);
    std::byte* start = huge_page_of(memory);
    promised_.erase(start);
    munmap(start, memory + size - start);
  }

  std::uint64_t room() {
    const std::lock_guard lock(mutex_);
    return unpromised_memory();
  }

 private:
  std::uint64_t unpromised_memory() {
    std::uint64_t owed = reserve;
    std::erase_if(promised_, [&](const auto& mapping) {
      const std::uint64_t untouched = untouched_bytes(mapping.second.data(), mapping.second.size());
      owed += untouched;
      return untouched == 0;
    });
    const std::uint64_t free = free_memory();
    return free - std::min(free, owed);
  }

  std::mutex mutex_;
  // By mapping, the pages of the buffers that the system may not yet have had to provide in full.
  std::map<std::byte*, std::span<std::byte>> promised_;
};

// Never destroyed: a global buffer may outlive it otherwise.
Mappings& mappings() {
  static auto* const all = new Mappings;
  return *all;
}

}  // namespace

Result<std::byte*> map_buffer(std::uint64_t size, std::uint64_t offset) {
  return mappings().allocate(size, offset);
}

void unmap_buffer(std::byte* memory, std::uint64_t size) { mappings().free(memory, size); }

std::uint64_t allocatable_memory() { return mappings().room(); }

}  // namespace kernport::cpu
