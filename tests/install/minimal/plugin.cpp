// The least that the SDK's C++ helpers ask of a plugin. Its device holds data and runs no kernel.
#include <cstring>
#include <kernport/sdk/c_family.hpp>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/plugin.hpp>

namespace {

namespace sdk = kernport::sdk;
using kernport::Result;
using std::uint64_t;

kernport::Failure refuse() { return sdk::fail(kernport::Status::unsupported, "it runs no kernel"); }

struct Device {
  static Result<std::uint32_t> count() { return 1; }
  static Result<kernport_device_info> describe(std::uint32_t) {
    return kernport_device_info{.name = "Minimal", .memory_bytes = 1 << 30};
  }
  static sdk::Made<Device> open(std::uint32_t) { return std::make_unique<Device>(); }
  static const void* extension(std::string_view) { return nullptr; }
};

struct Compiler {
  static sdk::Made<Compiler> open(Device*, const std::string&) {
    return std::make_unique<Compiler>();
  }
  std::string architecture() const { return "none"; }
  sdk::Dialect dialect() const {
    sdk::Dialect dialect = sdk::c_family();
    dialect.set("model", "loops");
    return dialect;
  }
  Result<std::string> identity() const { return sdk::fingerprint("/proc/self/exe"); }
  Result<sdk::Compiled> compile(const sdk::Source&) const { return refuse(); }
};

struct Buffer {
  struct alignas(128) Line {
    char bytes[128];
  };
  std::vector<Line> lines;

  static sdk::Made<Buffer> allocate(Device&, uint64_t size) {
    return std::make_unique<Buffer>(Buffer{std::vector<Line>(size / sizeof(Line) + 1)});
  }
  char* at(uint64_t offset) { return reinterpret_cast<char*>(lines.data()) + offset; }
};

struct Kernel {
  Result<kernport_kernel_info> describe() { return refuse(); }
};

struct Module {
  static sdk::Made<Module> load(Device&, std::string_view) { return refuse(); }
  sdk::Made<Kernel> kernel(const std::string& name) { return sdk::no_such_kernel(name); }
};

struct Event {
  Result<bool> happened() { return true; }
  Result<> wait() { return {}; }
};

struct Queue {
  static sdk::Made<Queue> create(Device&) { return std::make_unique<Queue>(); }
  Result<> write(Buffer& to, uint64_t offset, const void* from, uint64_t size) {
    std::memcpy(to.at(offset), from, size);
    return {};
  }
  Result<> read(void* to, Buffer& from, uint64_t offset, uint64_t size) {
    std::memcpy(to, from.at(offset), size);
    return {};
  }
  Result<> copy(Buffer& to, uint64_t to_offset, Buffer& from, uint64_t offset, uint64_t size) {
    return write(to, to_offset, from.at(offset), size);
  }
  Result<> launch(Kernel&, const kernport_launch_shape&, sdk::Arguments) { return refuse(); }
  Result<> wait(Event&) { return {}; }
  Result<> finish() { return {}; }
  sdk::Made<Event> record() { return std::make_unique<Event>(); }
};

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>("Memory alone");

}  // namespace

KERNPORT_PLUGIN(table)
