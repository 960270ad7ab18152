// Allocations, copies and fills. The pages of device memory can be reached only while a command
// that names them runs, and an inaccessible page follows each allocation.
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <memory>

#include "driver.hpp"

namespace kernport::test::ze {

struct Allocation : Child {
  Allocation(ze_context_handle_t parent, ze_memory_type_t kind, ze_device_handle_t owner,
             std::size_t bytes, std::size_t alignment)
      : Child(parent), type(kind), device(owner), size(bytes) {
    start = pages + (span - size) / alignment * alignment;
    if (device != nullptr) device->used_bytes += size;
    protect(PROT_READ | PROT_WRITE);
    std::memset(start, 0xCD, std::min<std::size_t>(size, 1 << 20));
    close();
  }
  ~Allocation() {
    munmap(pages, span + page);
    if (device != nullptr) device->used_bytes -= size;
  }

  void protect(int rights) const { require(mprotect(pages, span, rights) == 0, "mprotect failed"); }
  void open() const {
    if (type == ZE_MEMORY_TYPE_DEVICE) protect(PROT_READ | PROT_WRITE);
  }
  void close() const {
    if (type == ZE_MEMORY_TYPE_DEVICE) protect(PROT_NONE);
  }

  ze_memory_type_t type;
  ze_device_handle_t device;  // null for the host's
  std::size_t size;
  std::size_t page = sysconf(_SC_PAGESIZE);
  std::size_t span = (size + page - 1) / page * page;
  char* pages = static_cast<char*>(
      mmap(nullptr, span + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  char* start;
};

namespace {

using Context = ze_context_handle_t;
using List = ze_command_list_handle_t;

constexpr std::size_t most_host_bytes = std::size_t{1} << 30;

auto& allocations = *new std::map<const void*, std::unique_ptr<Allocation>, std::greater<>>;

// A kernel may be given the address just past the end.
Allocation* allocation_at(const void* address) {
  const auto found = allocations.lower_bound(address);
  if (found == allocations.end()) return nullptr;
  return address <= found->second->start + found->second->size ? found->second.get() : nullptr;
}

ze_result_t allocate(Context context, ze_memory_type_t type, ze_device_handle_t device,
                     std::size_t size, std::size_t alignment, void** out) {
  if (size > (device ? device->memory_bytes / 2 : most_host_bytes))
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  auto made = std::make_unique<Allocation>(context, type, device, size, std::max(alignment, 1UL));
  *out = made->start;
  allocations[*out] = std::move(made);
  return ZE_RESULT_SUCCESS;
}

ze_result_t allocate_device(Context context, const ze_device_mem_alloc_desc_t* about,
                            std::size_t size, std::size_t alignment, ze_device_handle_t device,
                            void** out) {
  require_type(about, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  return allocate(context, ZE_MEMORY_TYPE_DEVICE, device, size, alignment, out);
}

ze_result_t allocate_host(Context context, const ze_host_mem_alloc_desc_t* about, std::size_t size,
                          std::size_t alignment, void** out) {
  require_type(about, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate(context, ZE_MEMORY_TYPE_HOST, nullptr, size, alignment, out);
}

ze_result_t allocate_shared(Context context, const ze_device_mem_alloc_desc_t* on_device,
                            const ze_host_mem_alloc_desc_t* on_host, std::size_t size,
                            std::size_t alignment, ze_device_handle_t device, void** out) {
  require_type(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  require_type(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate(context, ZE_MEMORY_TYPE_SHARED, device, size, alignment, out);
}

// A shortage shows only here.
ze_result_t make_resident(Context /*context*/, ze_device_handle_t device, void* /*start*/,
                          std::size_t /*size*/) {
  return device->used_bytes > device->memory_bytes ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
                                                   : ZE_RESULT_SUCCESS;
}

void free_memory(Context /*context*/, void* start) {
  require(allocations.erase(start) == 1, "what is freed is no allocation");
}

void describe_allocation(Context context, const void* address,
                         ze_memory_allocation_properties_t* out, ze_device_handle_t* out_device) {
  require_type(out, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  const Allocation* const found = allocation_at(address);
  const bool is_known = found != nullptr && found->context == context;
  out->type = is_known ? found->type : ZE_MEMORY_TYPE_UNKNOWN;
  if (out_device != nullptr) *out_device = is_known ? found->device : nullptr;
}

ze_result_t find_range(Context /*context*/, const void* address, void** out_start,
                       std::size_t* out_size) {
  const Allocation* const found = allocation_at(address);
  if (found == nullptr) return ZE_RESULT_ERROR_UNKNOWN;
  *out_start = found->start;
  *out_size = found->size;
  return ZE_RESULT_SUCCESS;
}

void copy_now(void* to, const void* from, std::size_t size) {
  const Access target(to, size), source(from, size);
  std::memcpy(to, from, size);
}

void append_copy(List list, void* to, const void* from, std::size_t size, ze_event_handle_t signal,
                 std::uint32_t wait_count, ze_event_handle_t* waits) {
  append_work(
      list, [=] { copy_now(to, from, size); }, signal, wait_count, waits);
}

struct Region : ze_copy_region_t {
  [[nodiscard]] std::size_t offset(std::size_t row, std::size_t slice) const {
    return originX + (originY + row) * row_pitch + (originZ + slice) * slice_pitch;
  }
  [[nodiscard]] bool has_gaps() const {
    const std::size_t slices = std::max(depth, 1U);
    return offset(height - 1, slices - 1) - offset(0, 0) > (height * slices - 1) * width;
  }

  std::size_t row_pitch;
  std::size_t slice_pitch;
};

void append_region(List list, void* to, const ze_copy_region_t* to_region, std::uint32_t to_pitch,
                   std::uint32_t to_slice_pitch, const void* from,
                   const ze_copy_region_t* from_region, std::uint32_t from_pitch,
                   std::uint32_t from_slice_pitch, ze_event_handle_t signal,
                   std::uint32_t wait_count, ze_event_handle_t* waits) {
  const Region target{*to_region, to_pitch, to_slice_pitch};
  const Region source{*from_region, from_pitch, from_slice_pitch};
  // Intel's driver would map too little of it.
  require((is_allocated(to) || !target.has_gaps()) && (is_allocated(from) || !source.has_gaps()),
          "a region of ordinary host memory has gaps");
  const auto work = [=] {
    for (std::size_t slice = 0; slice < std::max(target.depth, 1U); ++slice)
      for (std::size_t row = 0; row < target.height; ++row)
        copy_now(static_cast<char*>(to) + target.offset(row, slice),
                 static_cast<const char*>(from) + source.offset(row, slice), target.width);
  };
  append_work(list, work, signal, wait_count, waits);
}

void append_fill(List list, void* to, const void* pattern, std::size_t period, std::size_t size,
                 ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t* waits) {
  require(is_allocated(to) && size % period == 0, "a fill needs an allocation, and whole patterns");
  const auto work = [to, size, kept = std::string(static_cast<const char*>(pattern), period)] {
    const Access target(to, size);
    for (std::size_t at = 0; at < size; at += kept.size())
      kept.copy(static_cast<char*>(to) + at, kept.size());
  };
  append_work(list, work, signal, wait_count, waits);
}

void append_prefetch(List /*list*/, const void* start, std::size_t size) {
  require(is_allocated(start), "a hint is given for what is no allocation");
  const Access in_bounds(start, size);
}

void append_advice(List list, ze_device_handle_t /*device*/, const void* start, std::size_t size,
                   ze_memory_advice_t /*advice*/) {
  append_prefetch(list, start, size);
}

}  // namespace

bool is_allocated(const void* address) { return allocation_at(address) != nullptr; }

Access::Access(const void* start, std::size_t size) : allocation_(allocation_at(start)) {
  if (allocation_ == nullptr) return;
  require(static_cast<const char*>(start) + size <= allocation_->start + allocation_->size,
          "a command reaches beyond its allocation");
  allocation_->open();
}

Access::~Access() {
  if (allocation_ != nullptr) allocation_->close();
}

void add_memory(ze_dditable_t& tables) {
  tables.Mem.pfnAllocDevice = entry<allocate_device>;
  tables.Mem.pfnAllocHost = entry<allocate_host>;
  tables.Mem.pfnAllocShared = entry<allocate_shared>;
  tables.Mem.pfnFree = entry<free_memory>;
  tables.Mem.pfnGetAllocProperties = entry<describe_allocation>;
  tables.Mem.pfnGetAddressRange = entry<find_range>;
  tables.Context.pfnMakeMemoryResident = entry<make_resident>;
  tables.CommandList.pfnAppendMemoryCopy = entry<append_copy>;
  tables.CommandList.pfnAppendMemoryCopyRegion = entry<append_region>;
  tables.CommandList.pfnAppendMemoryFill = entry<append_fill>;
  tables.CommandList.pfnAppendMemoryPrefetch = entry<append_prefetch>;
  tables.CommandList.pfnAppendMemAdvise = entry<append_advice>;
}

}  // namespace kernport::test::ze
