// Memory, copies and fills. A device's addresses are pages that nobody may touch, and its bytes lie
// elsewhere. Work finds them when it runs, so it faults on memory that has been freed.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <set>

#include "runtime.hpp"

namespace kernport::test::hip {
namespace {

constexpr std::size_t page = 64 << 10;  // a multiple of any system's
constexpr std::size_t alignment = 256;

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

// Pages, and after them one more that cannot be touched.
class Pages {
 public:
  Pages(std::size_t size, int protection) : size_(round_up(size, page)) {
    void* start =
        mmap(nullptr, size_ + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(start != MAP_FAILED && mprotect(start, size_, protection) == 0,
            "the host has no more addresses", hipErrorOutOfMemory);
    start_ = static_cast<std::byte*>(start);
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { munmap(start_, size_ + page); }

  // As near to their end as alignment allows.
  [[nodiscard]] std::byte* last(std::size_t size) const {
    return start_ + size_ - round_up(size, alignment);
  }

 private:
  std::size_t size_;
  std::byte* start_;
};

enum class Kind { device, variable, pinned, managed };

struct Allocation {
  Kind kind;
  int device;
  std::size_t size;
  std::byte* bytes;
  std::unique_ptr<Pages> storage;
  std::unique_ptr<Pages> addresses;  // null if they are those of the bytes
};

using Allocations = std::map<const std::byte*, Allocation>;
Allocations& allocations = *new Allocations;
auto& peer_paths = *new std::set<std::pair<int, int>>;

std::size_t free_on(int device) {
  std::size_t free = gpus[device].memory;
  for (const auto& [address, allocation] : allocations)
    if (allocation.kind == Kind::device && allocation.device == device) free -= allocation.size;
  return free;
}

void* add(Allocation allocation) {
  std::byte* address = allocation.bytes;
  if (allocation.kind == Kind::device || allocation.kind == Kind::variable) {
    allocation.addresses = std::make_unique<Pages>(allocation.size, PROT_NONE);
    address = allocation.addresses->last(allocation.size);
  }
  allocations.emplace(address, std::move(allocation));
  return address;
}

hipError_t allocate(Kind kind, void** memory, std::size_t size) {
  return serve([&] {
    require(size <= free_on(current_device()), "out of memory", hipErrorOutOfMemory);
    auto storage = std::make_unique<Pages>(size, PROT_READ | PROT_WRITE);
    std::byte* const bytes = storage->last(size);
    std::memset(bytes, 0xA5, std::min<std::size_t>(size, 1 << 20));
    *memory = add({kind, current_device(), size, bytes, std::move(storage)});
  });
}

hipError_t release(void* memory, std::initializer_list<Kind> kinds) {
  return serve([&] {
    const auto found = allocations.find(static_cast<std::byte*>(memory));
    require(found != allocations.end() && std::ranges::count(kinds, found->second.kind) != 0,
            "this function cannot free that memory", hipErrorIllegalAddress);
    allocations.erase(found);
  });
}

// The address may be just past the end. Null for the host's own memory.
const Allocations::value_type* find(const void* address) {
  const auto* place = static_cast<const std::byte*>(address);
  auto found = allocations.upper_bound(place);
  if (found == allocations.begin()) return nullptr;
  --found;
  return place <= found->first + found->second.size ? &*found : nullptr;
}

const Allocation& allocation_at(const void* address) {
  const auto* found = find(address);
  require(found != nullptr, "HIP has not allocated that memory");
  return found->second;
}

bool is_on_host(const void* address) {
  const auto* found = find(address);
  return found == nullptr || found->second.kind == Kind::pinned;
}

template <class Word>
hipError_t fill(void* to, Word word, std::size_t count, hipStream_t stream) {
  return serve([&] {
    allocation_at(to);
    require(reinterpret_cast<std::uintptr_t>(to) % sizeof word == 0, "the words are not aligned");
    enqueue(stream, [=] {
      std::fill_n(reinterpret_cast<Word*>(bytes_at(to, count * sizeof word)), count, word);
    });
  });
}

void enqueue_copy(void* to, const void* from, std::size_t size, hipStream_t stream) {
  enqueue(stream, [=] { std::memcpy(bytes_at(to, size), bytes_at(from, size), size); });
}

void copy_box(hipMemcpy3DParms box) {
  std::size_t unit = 1;
  const hipPitchedPtr to = box.dstArray != nullptr ? rows_of(box.dstArray, unit) : box.dstPtr;
  const hipPitchedPtr from = box.srcArray != nullptr ? rows_of(box.srcArray, unit) : box.srcPtr;
  const std::size_t width = box.extent.width * unit;
  for (const hipPitchedPtr& side : {to, from}) {
    require(width <= side.pitch && side.pitch <= INT32_MAX && box.extent.height <= side.ysize,
            "the box does not fit a pitch", hipErrorIllegalAddress);
  }
  for (std::size_t z = 0; z < box.extent.depth; ++z) {
    for (std::size_t y = 0; y < box.extent.height; ++y) {
      const auto row = [&](const hipPitchedPtr& side) {
        return bytes_at(static_cast<std::byte*>(side.ptr) + (z * side.ysize + y) * side.pitch,
                        width);
      };
      std::memcpy(row(to), row(from), width);
    }
  }
}

}  // namespace

std::byte* bytes_at(const void* address, std::size_t size) {
  const auto* found = find(address);
  if (found == nullptr) return static_cast<std::byte*>(const_cast<void*>(address));
  const std::size_t offset = static_cast<const std::byte*>(address) - found->first;
  require(size <= found->second.size - offset, "work goes past the end of an allocation",
          hipErrorIllegalAddress);
  return found->second.bytes + offset;
}

void* for_kernel(void* address, int device) {
  if (address == nullptr) return nullptr;
  const auto* found = find(address);
  require(
      found != nullptr && (found->second.addresses == nullptr || found->second.device == device),
      "a kernel was given memory that its device does not reach", hipErrorIllegalAddress);
  return bytes_at(address, 0);
}

void* map_variable(void* bytes, std::size_t size) {
  return add({Kind::variable, current_device(), size, static_cast<std::byte*>(bytes)});
}

void unmap(void* address) { allocations.erase(static_cast<std::byte*>(address)); }

}  // namespace kernport::test::hip

using namespace kernport::test::hip;

hipError_t hipMalloc(void** memory, size_t size) { return allocate(Kind::device, memory, size); }
hipError_t hipMallocManaged(void** memory, size_t size, unsigned) {
  return allocate(Kind::managed, memory, size);
}
hipError_t hipHostMalloc(void** memory, size_t size, unsigned) {
  return allocate(Kind::pinned, memory, size);
}
hipError_t hipFree(void* memory) { return release(memory, {Kind::device, Kind::managed}); }
hipError_t hipHostFree(void* memory) { return release(memory, {Kind::pinned}); }

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  return serve([&] {
    *free = free_on(current_device());
    *total = gpus[current_device()].memory;
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* size, hipDeviceptr_t address) {
  return serve([&] {
    *size = allocation_at(address).size;
    *start = const_cast<std::byte*>(find(address)->first);
  });
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute, hipDeviceptr_t address) {
  return serve([&] { *static_cast<int*>(value) = allocation_at(address).device; });
}

hipError_t hipMemAdvise(const void* memory, size_t, hipMemoryAdvise, int) {
  return serve([&] { require(allocation_at(memory).kind == Kind::managed, "it is not managed"); });
}

hipError_t hipMemPrefetchAsync(const void* memory, size_t size, int, hipStream_t stream) {
  return serve([&] {
    require(allocation_at(memory).kind == Kind::managed, "it is not managed");
    require_no_capture(stream);
    enqueue(stream, [=] { bytes_at(memory, size); });
  });
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return serve([&] {
    require(flags == 0 && peer != current_device(), "that is no peer");
    require(peer_paths.emplace(current_device(), peer).second, "the path is open already");
  });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind,
                          hipStream_t stream) {
  return serve([&] { enqueue_copy(to, from, size, stream); });
}

hipError_t hipMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                              size_t size, hipStream_t stream) {
  return serve([&] {
    require(allocation_at(to).device == to_device && allocation_at(from).device == from_device,
            "the memory is another device's");
    require_no_capture(stream);
    enqueue_copy(to, from, size, stream);
  });
}

// Like ROCm 5, it copies a box within the host's memory at once.
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* request, hipStream_t stream) {
  return serve([&] {
    require(request->kind == hipMemcpyDefault, "the kind of copy is not set");
    const bool has_array = request->srcArray != nullptr || request->dstArray != nullptr;
    if (!has_array && is_on_host(request->srcPtr.ptr) && is_on_host(request->dstPtr.ptr))
      return copy_box(*request);
    enqueue(stream, [box = *request] { copy_box(box); });
  });
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream) {
  return fill(to, value, count, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream) {
  return fill(to, value, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fill(to, value, count, stream);
}
