// A plugin with two devices and no hardware. A copy of it whose file has one of these names
// misbehaves: aborting, declining, driverless, favoured, longer, newer, shorter.
#include <kernport/extensions/borrow.h>
#include <kernport/extensions/fill.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

#include "runtime/mock/driver.hpp"
#include "runtime/mock/resources.hpp"

kernport::mock::Controls mock_controls;

namespace kernport::mock {
namespace {

using std::uint32_t;
using std::uint64_t;
using Device = kernport_plugin_device;
using Compiler = kernport_plugin_compiler;
using Buffer = kernport_plugin_buffer;
using Module = kernport_plugin_module;
using Kernel = kernport_plugin_kernel;
using Queue = kernport_plugin_queue;
using Event = kernport_plugin_event;

const kernport_host* host = nullptr;
const kernport_plugin* own_table = nullptr;
constexpr kernport_status ok = KERNPORT_OK;
constexpr uint32_t large = 1;

bool is_named(const std::string& name) {
  static const auto* const own_name = new std::filesystem::path(platform::own_location().stem());
  return *own_name == "kernport-" + name;
}

// Like many a real driver, this one cannot be called once its destructors have run.
std::atomic<bool> shut_down = false;
const struct Lifetime {
  Lifetime() {
    if (is_named("aborting")) std::abort();
  }
  ~Lifetime() { shut_down = true; }
} lifetime;

template <class T>
void destroy(T* handle) {
  if (shut_down) std::abort();
  delete handle;
}

kernport_status fail(kernport_status status, const char* message) {
  const kernport_error error = {sizeof error, status, 42, message, nullptr};
  return mock_controls.explains_failures ? host->fail(&error) : status;
}

void write(const kernport_sink* sink, std::string_view text) {
  sink->write(sink->context, text.data(), text.size());
}

kernport_status enqueue(Queue* queue, std::function<void()> work) {
  queue->backlog->add(std::move(work));
  return ok;
}

kernport_status enqueue_copy(Queue* queue, void* to, const void* from, uint64_t size) {
  return enqueue(queue, [=] { std::memcpy(to, from, size); });
}

const void* extension(Device* device, const char* name) {
  if (mock_controls.offers_resources) return resources::find(name);
  if (mock_controls.work_extensions.contains(name)) return work_extension(*own_table, name);
  static constexpr kernport_borrow_extension borrow = {
      sizeof borrow, [](Device*, void* memory, uint64_t, Buffer** out) {
        ++mock_controls.buffers;
        *out = new Buffer{{}, static_cast<char*>(memory), 0};
        return ok;
      }};
  static constexpr kernport_fill_extension fill = {
      sizeof fill, [](Queue* queue, Buffer* to, uint64_t offset, uint64_t size, const void* pattern,
                      uint32_t n) {
        ++mock_controls.fills;
        return enqueue(queue, [=, bytes = std::string(static_cast<const char*>(pattern), n)] {
          for (uint64_t at = 0; at < size; at += n) bytes.copy(to->memory + offset + at, n);
        });
      }};
  if (device->index != large) return nullptr;
  if (name == std::string_view(KERNPORT_BORROW_EXTENSION)) return &borrow;
  return name == std::string_view(KERNPORT_FILL_EXTENSION) ? &fill : nullptr;
}

void add_devices(kernport_plugin& table) {
  table.device_count = [](uint32_t* out) {
    *out = 2;
    return is_named("driverless") ? fail(KERNPORT_NOT_FOUND, "libmock.so is missing") : ok;
  };
  table.device_describe = [](uint32_t index, kernport_device_info* out) {
    *out = {.struct_size = out->struct_size,
            .uuid = {0xab, 0xcd, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, uint8_t(index)},
            .features = index == large ? KERNPORT_FEATURE_HOST_MEMORY : KERNPORT_FEATURE_F64,
            .memory_bytes = (index == large ? 1024 : 64) * mebibyte,
            .shared_memory_bytes = 1000,
            .max_group_items = 256,
            .max_group_size = {256, 256, 16},
            .max_group_count = {1000, 100, 10},
            .priority = is_named("favoured") ? 2000 : 1000,
            .max_shared_memory_bytes = 2000};
    std::strcpy(out->name, index == large ? "Mock Large" : "Mock Small 4090");
    return ok;
  };
  table.device_open = [](uint32_t index, Device** out) {
    ++mock_controls.devices;
    *out = new Device{{}, index};
    return ok;
  };
  table.device_close = [](Device* device) {
    --mock_controls.devices;
    destroy(device);
  };
  table.buffer_allocate = [](Device*, uint64_t size, Buffer** out) {
    ++mock_controls.allocations;
    if (mock_controls.bytes + size > mock_controls.free_bytes)
      return fail(KERNPORT_OUT_OF_MEMORY, "the mock is full");
    ++mock_controls.buffers;
    mock_controls.bytes += size;
    *out = new Buffer{{}, static_cast<char*>(std::malloc(size)), size};
    return ok;
  };
  table.buffer_free = [](Device*, Buffer* buffer) {
    --mock_controls.buffers;
    mock_controls.bytes -= buffer->owned_bytes;
    if (buffer->owned_bytes != 0) std::free(buffer->memory);
    destroy(buffer);
  };
}

void add_compilers(kernport_plugin& table) {
  table.compiler_open = [](Device* device, const char* architecture, Compiler** out) {
    *out = new Compiler{{}, architecture != nullptr ? architecture : "mock"};
    if (device != nullptr) (*out)->architecture += std::to_string(device->index);
    return ok;
  };
  table.compiler_close = destroy;
  table.compiler_describe = [](Compiler* compiler, kernport_compiler_info* out) {
    out->architecture = compiler->architecture.c_str();
    return ok;
  };
  table.compiler_identify = [](Compiler* compiler, const kernport_sink* out) {
    write(out, mock_controls.compiler_version);
    write(out, compiler->architecture);
    return ok;
  };
  table.compile = [](Compiler*, const kernport_source* source, const kernport_sink* binary,
                     const kernport_sink* log) {
    ++mock_controls.compiles;
    if (mock_controls.while_compiling) mock_controls.while_compiling();
    if (std::atoi(source->text) == 0) {
      write(log, "line 1: expected a number");
      return fail(KERNPORT_COMPILE_FAILED, "the source is wrong");
    }
    write(binary, source->text);
    write(binary, std::string(100'000, ' '));  // long enough to be caught half written
    return ok;
  };
}

void add_modules(kernport_plugin& table) {
  table.module_load = [](Device*, const void* binary, uint64_t size, Module** out) {
    if (mock_controls.loads_to_reject > 0) {
      --mock_controls.loads_to_reject;
      return fail(KERNPORT_VENDOR_FAILED, "the binary is stale");
    }
    if (size <= 100'000) std::abort();
    ++mock_controls.modules;
    *out = new Module{{}, {std::stoi(std::string(static_cast<const char*>(binary), size))}};
    return ok;
  };
  table.module_unload = [](Module* module) {
    --mock_controls.modules;
    destroy(module);
  };
  table.module_kernel = [](Module* module, const char* name, Kernel** out) {
    *out = &module->add;
    return name == std::string_view("add") ? ok : fail(KERNPORT_BAD_INPUT, "no such kernel");
  };
  table.kernel_describe = [](Kernel*, kernport_kernel_info* out) {
    out->max_group_items = 128;
    out->shared_memory_bytes = 100;
    return ok;
  };
}

void add_queues(kernport_plugin& table) {
  table.queue_create = [](Device*, Queue** out) {
    *out = new Queue;
    return ok;
  };
  table.queue_destroy = destroy;
  table.queue_write = [](Queue* queue, Buffer* to, uint64_t at, const void* from, uint64_t size) {
    return enqueue_copy(queue, to->memory + at, from, size);
  };
  table.queue_read = [](Queue* queue, void* to, Buffer* from, uint64_t at, uint64_t size) {
    return enqueue_copy(queue, to, from->memory + at, size);
  };
  table.queue_copy = [](Queue* queue, Buffer* to, uint64_t to_at, Buffer* from, uint64_t from_at,
                        uint64_t size) {
    return enqueue_copy(queue, to->memory + to_at, from->memory + from_at, size);
  };
  table.queue_launch = [](Queue* queue, Kernel* kernel, const kernport_launch_shape* shape,
                          const kernport_plugin_argument* arguments, uint32_t) {
    ++mock_controls.launches;
    if (shape->group_count[0] == 0 || shape->group_count[2] == 0 || shape->group_size[2] == 0)
      std::abort();
    if (mock_controls.launch_status != ok) return fail(mock_controls.launch_status, "it broke");
    if (mock_controls.drops_launches) return ok;
    const int value = *static_cast<const int*>(arguments[1].value);
    return enqueue(queue, [kernel, value, to = arguments[0]] {
      *reinterpret_cast<int*>(to.buffer->memory + to.offset) += kernel->number + value;
    });
  };
  table.queue_wait = [](Queue* queue, Event* event) {
    return enqueue(queue, [event] { event->backlog->run_until(event->position); });
  };
  table.queue_finish = [](Queue* queue) {
    queue->backlog->run_until(queue->backlog->added());
    return ok;
  };
}

void add_events(kernport_plugin& table) {
  table.event_record = [](Queue* queue, Event** out) {
    ++mock_controls.events_recorded;
    *out = new Event{{}, queue->backlog, queue->backlog->added()};
    return ok;
  };
  table.event_destroy = destroy;
  table.event_query = [](Event* event, uint32_t* out) {
    *out = event->backlog->done() >= event->position;
    return ok;
  };
  table.event_wait = [](Event* event) {
    event->backlog->run_until(event->position);
    return ok;
  };
}

const kernport_plugin* make_table(const kernport_host* its_host) {
  static struct {
    kernport_plugin known;
    const char* from_the_future[8] = {"not a function"};
  } table;
  host = its_host;
  own_table = &table.known;
  table.known = {sizeof table.known, KERNPORT_ABI_MAJOR, KERNPORT_ABI_MINOR, "A mock", extension};
  for (const auto add : {add_devices, add_compilers, add_modules, add_queues, add_events})
    add(table.known);
  if (is_named("newer")) ++table.known.abi_major;
  if (is_named("longer")) table.known.struct_size = sizeof table;
  if (is_named("shorter")) table.known.struct_size = offsetof(kernport_plugin, event_query);
  return is_named("declining") ? nullptr : &table.known;
}

}  // namespace
}  // namespace kernport::mock

KERNPORT_EXTERN KERNPORT_EXPORT const kernport_plugin* kernport_plugin_entry(
    const kernport_host* host) {
  return kernport::mock::make_table(host);
}
