// Where buffers come from, and their C functions.
#include "runtime/resources/buffer.hpp"

#include <kernport/interop.h>
#include <kernport/modules.h>

#include "runtime/resources/module.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

using namespace kernport;
using namespace kernport::runtime;
using Kind = kernport_buffer::Kind;

namespace {

Result<Ref<kernport_buffer>> take_from(Pool& pool, kernport_device& device, Kind kind,
                                       std::uint64_t size) {
  auto buffer = make_counted<kernport_buffer>(device, kind, size);
  KERNPORT_LET(block, pool.take(size));
  buffer->block = block;
  buffer->host_memory = block.host_memory;
  return buffer;
}

// It is not pooled, since advice would pass from one owner to the next.
Result<Ref<kernport_buffer>> allocate_managed(kernport_device& device, std::uint64_t size) {
  KERNPORT_LET(managed, device.require(device.extensions.managed));
  auto buffer = make_counted<kernport_buffer>(device, Kind::managed, size);
  Block block = {.capacity = std::max<std::uint64_t>(size, 1)};
  KERNPORT_TRY(device.pool.allocate_beside(size, [&, table = managed] {
    return table->buffer_allocate(device.native.get(), block.capacity, &block.native,
                                  &block.host_memory);
  }));
  buffer->block = block;
  buffer->host_memory = block.host_memory;
  return buffer;
}

// Borrowing and wrapping differ only in the plugin's function.
Result<Ref<kernport_buffer>> take_on_loan(kernport_device& device, Kind kind,
                                          decltype(kernport_native_extension::buffer_wrap) wrap,
                                          void* theirs, std::uint64_t size) {
  if (size == 0) return refuse("there is nothing to borrow: the size is 0");
  auto buffer = make_counted<kernport_buffer>(device, kind, size);
  kernport_plugin_buffer* native = nullptr;
  KERNPORT_TRY(device.health.check(wrap(device.native.get(), theirs, size, &native)));
  buffer->block.native = native;
  if (kind == Kind::borrowed) buffer->host_memory = theirs;
  return buffer;
}

Result<Ref<kernport_buffer>> find_global(kernport_module& module, const char* name) {
  kernport_device& device = *module.device;
  KERNPORT_LET(global, device.require(device.extensions.global));
  auto buffer = make_counted<kernport_buffer>(device, Kind::global, 0);
  kernport_plugin_buffer* native = nullptr;
  KERNPORT_TRY(device.health.check(
      global->module_global(module.native.get(), name, &native, &buffer->size)));
  buffer->block.native = native;
  buffer->module = module.native;
  return buffer;
}

}  // namespace

Result<Ref<kernport_buffer>> runtime::allocate_buffer(kernport_device& device, std::uint64_t size) {
  KERNPORT_TRY(device.health.usable());
  return take_from(device.pool, device, Kind::pooled, size);
}

Result<Ref<kernport_buffer>> runtime::allocate_pinned(kernport_device& device, std::uint64_t size) {
  KERNPORT_TRY(device.require(device.extensions.pinned));
  return take_from(device.pinned_pool, device, Kind::pinned, size);
}

kernport_buffer::~kernport_buffer() {
  if (block.native == nullptr) return;
  if (kind == Kind::pooled) {
    device->pool.give_back(block);
  } else if (kind == Kind::pinned) {
    device->pinned_pool.give_back(block);
  } else {
    device->plugin.buffer_free(device->native.get(), block.native);
  }
  if (kernport_host_function* const function = on_unused) function(on_unused_context);
}

Result<> kernport_buffer::check_range(std::uint64_t offset, std::uint64_t bytes) const {
  if (offset > size || bytes > size - offset)
    return refuse("{} bytes at offset {} do not fit in a buffer of {} bytes", bytes, offset, size);
  return {};
}

kernport_status kernport_buffer_allocate(kernport_device* device, uint64_t size,
                                         kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_buffer);
    return hand_over(allocate_buffer(*device, size), out_buffer);
  });
}

kernport_status kernport_buffer_allocate_pinned(kernport_device* device, uint64_t size,
                                                kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_buffer);
    return hand_over(allocate_pinned(*device, size), out_buffer);
  });
}

kernport_status kernport_buffer_allocate_managed(kernport_device* device, uint64_t size,
                                                 kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_buffer);
    return hand_over(allocate_managed(*device, size), out_buffer);
  });
}

kernport_status kernport_buffer_borrow(kernport_device* device, void* memory, uint64_t size,
                                       kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, memory, out_buffer);
    KERNPORT_TRY(device->health.usable());
    const auto& borrow = device->extensions.borrow;
    if (!borrow)
      return fail(Status::unsupported,
                  "{}, so it cannot work on host memory in place: copy the data instead",
                  borrow.lacking().value().message);
    return hand_over(take_on_loan(*device, Kind::borrowed, borrow->buffer_borrow, memory, size),
                     out_buffer);
  });
}

kernport_status kernport_buffer_wrap(kernport_device* device, void* handle, uint64_t size,
                                     kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_buffer);
    KERNPORT_LET(native, device->require(device->extensions.native));
    KERNPORT_REQUIRE(handle);
    return hand_over(take_on_loan(*device, Kind::wrapped, native->buffer_wrap, handle, size),
                     out_buffer);
  });
}

kernport_status kernport_buffer_on_unused(kernport_buffer* buffer, kernport_host_function* function,
                                          void* context) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(buffer, function);
    if (kernport_host_function* none = nullptr;
        !buffer->on_unused.compare_exchange_strong(none, function))
      return refuse("the buffer already has a function to call when it is unused");
    buffer->on_unused_context = context;
    return {};
  });
}

kernport_status kernport_module_global(kernport_module* module, const char* name,
                                       kernport_buffer** out_buffer) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(module, name, out_buffer);
    return hand_over(find_global(*module, name), out_buffer);
  });
}

void kernport_buffer_retain(kernport_buffer* buffer) { retain(buffer); }
void kernport_buffer_release(kernport_buffer* buffer) { release(buffer); }

kernport_status kernport_buffer_describe(kernport_buffer* buffer, kernport_buffer_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(buffer, out_info);
    return fill_struct(
        out_info,
        {.size = buffer->size, .device = buffer->device.get(), .host_memory = buffer->host_memory});
  });
}

kernport_status kernport_buffer_native(kernport_buffer* buffer, void** out_handle) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(buffer, out_handle);
    KERNPORT_LET(native, buffer->device->require(buffer->device->extensions.native));
    if (!buffer->kernels_reach_it())
      return fail(Status::unsupported,
                  "a pinned buffer on {} has no native handle, only its host memory",
                  buffer->device->info.name);
    *out_handle = native->buffer_handle(buffer->block.native);
    return {};
  });
}

kernport_status kernport_buffer_advise(kernport_buffer* buffer, uint64_t offset, uint64_t size,
                                       kernport_advice advice) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(buffer);
    kernport_device& device = *buffer->device;
    KERNPORT_LET(managed, device.require(device.extensions.managed));
    if (buffer->kind != Kind::managed) return refuse("only a managed buffer takes advice");
    if (advice > KERNPORT_ADVICE_PREFER_HOST) return refuse("there is no advice {}", advice);
    KERNPORT_TRY(buffer->check_range(offset, size));
    if (size == 0) return {};
    return device.health.check(managed->buffer_advise(buffer->block.native, offset, size, advice));
  });
}
