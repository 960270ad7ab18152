// The backends of this process, and the C functions that list them.
#include "runtime/loader/backend.hpp"

#include "platform/system.hpp"
#include "runtime/loader/host.hpp"
#include "runtime/loader/plugin_table.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace kernport::runtime {
namespace {

struct Registry {
  std::vector<std::filesystem::path> directories = plugin_directories();
  std::deque<Backend> backends;

  Registry() {
    for (const PluginFile& file : find_plugin_files(directories)) backends.emplace_back(file);
  }
};

// Never destroyed, so that handles may outlive main.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace

Backend::Backend(const PluginFile& file)
    : name_(file.name),
      path_(platform::text_of(file.path)),
      plugin_(file.trusted.map([] { return kernport_plugin{}; })) {}

Result<const kernport_plugin*> Backend::plugin() {
  std::call_once(loaded_, [&] {
    if (!plugin_) return;
    log(LogLevel::debug, "loading '{}'", path_);
    plugin_ = load_plugin_table(platform::path_from(path_));
  });
  if (!plugin_) return unavailable(plugin_.error());
  return &*plugin_;
}

Result<std::span<const kernport_device_info>> Backend::devices() {
  watch_for_fork();
  Epoch started = 0;
  if (!epoch_.compare_exchange_strong(started, current_epoch) && has_ended(started))
    return out_of_reach();
  std::call_once(started_, [&] { devices_ = list_devices(); });
  if (!devices_) return unavailable(devices_.error());
  return *devices_;
}

const char* Backend::problem() const {
  return has_ended(epoch_) ? why_epoch_ended() : devices_.error().message.c_str();
}

Failure Backend::out_of_reach() const {
  return unavailable({Status::device_lost, why_epoch_ended()});
}

Result<std::vector<kernport_device_info>> Backend::list_devices() {
  if (!plugin()) return Failure(plugin_.error());
  std::uint32_t count = 0;
  KERNPORT_TRY(from_plugin(plugin_->device_count(&count)));
  if (count == 0) return fail(Status::not_found, "it finds no device");
  std::vector<kernport_device_info> devices(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    kernport_device_info& info = devices[index];
    info.struct_size = sizeof info;
    KERNPORT_TRY(from_plugin(plugin_->device_describe(index, &info)));
    info.name[sizeof info.name - 1] = '\0';
    info.architecture[sizeof info.architecture - 1] = '\0';
    info.pci_id[sizeof info.pci_id - 1] = '\0';
  }
  return devices;
}

Failure Backend::unavailable(Error reason) const {
  reason.message = fmt::format("backend '{}' cannot be used: {}", name_, reason.message);
  if (!plugin_) reason.message += fmt::format(" ({})", path_);
  return Failure(std::move(reason));
}

void Backend::reached(Step step) {
  std::call_once(reached_[static_cast<int>(step)], watch_for_exit);
}

std::deque<Backend>& all_backends() { return registry().backends; }

Result<Backend*> find_backend(const std::string& name) {
  const std::string wanted = lower_case(name);
  for (Backend& backend : all_backends())
    if (backend.name() == wanted) return &backend;
  return fail(Status::not_found, "unknown backend '{}': {}", name, known_backends());
}

std::string known_backends() {
  std::vector<std::string> names;
  for (const Backend& backend : all_backends()) names.push_back(backend.name());
  if (!names.empty()) return fmt::format("the backends are {}", joined(names, ", "));
  for (const auto& directory : registry().directories)
    names.push_back(platform::text_of(directory));
  return fmt::format("there is no plugin in '{}'; KERNPORT_PLUGIN_PATH adds directories",
                     joined(names, "', '"));
}

}  // namespace kernport::runtime

using namespace kernport;
using namespace kernport::runtime;

kernport_status kernport_backend_count(uint32_t* out_count) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_count);
    *out_count = static_cast<uint32_t>(all_backends().size());
    return {};
  });
}

kernport_status kernport_backend_describe(uint32_t index, kernport_backend_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_info);
    if (index >= all_backends().size())
      return refuse("there is no backend {}: the count is {}", index, all_backends().size());
    Backend& backend = all_backends()[index];
    const auto plugin = backend.plugin();
    const auto devices = backend.devices();
    return fill_struct(out_info,
                       {.device_count = devices ? static_cast<uint32_t>(devices->size()) : 0,
                        .name = backend.name().c_str(),
                        .path = backend.path().c_str(),
                        .description = plugin ? (*plugin)->description : "",
                        .problem = devices ? nullptr : backend.problem()});
  });
}

kernport_status kernport_backend_describe_device(const char* backend, uint32_t index,
                                                 kernport_device_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(backend, out_info);
    KERNPORT_LET(found, find_backend(backend));
    KERNPORT_LET(devices, found->devices());
    if (index >= devices.size())
      return fail(Status::not_found, "backend '{}' has no device {}: the count is {}",
                  found->name(), index, devices.size());
    return fill_struct(out_info, devices[index]);
  });
}
