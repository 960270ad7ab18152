// kernport devices.
#include <algorithm>
#include <kernport/runtime.hpp>

#include "commands.hpp"
#include "json.hpp"
#include "support/text.hpp"

namespace kernport::command {
namespace {

const char* kind_of(const kernport_device_info& device) {
  switch (device.kind) {
    case KERNPORT_DEVICE_CPU: return "cpu";
    case KERNPORT_DEVICE_GPU: return "gpu";
    default: return "other";
  }
}

std::vector<const char*> features_of(const kernport_device_info& device) {
  std::vector<const char*> names;
  if (device.features & KERNPORT_FEATURE_F64) names.push_back("f64");
  if (device.features & KERNPORT_FEATURE_EXACT_F32) names.push_back("exact_f32");
  if (device.features & KERNPORT_FEATURE_HOST_MEMORY) names.push_back("host_memory");
  if (device.features & KERNPORT_FEATURE_PINNED_ARGUMENTS) names.push_back("pinned_arguments");
  if (device.features & KERNPORT_FEATURE_ADDRESSES) names.push_back("addresses");
  return names;
}

// Empty if it has none.
std::string uuid_of(const kernport_device_info& device) {
  if (std::ranges::max(device.uuid) == 0) return "";
  std::string text;
  for (const std::uint8_t byte : device.uuid) text += fmt::format("{:02x}", byte);
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
}

// A limit of 0 is one that the plugin does not know.
Json limits_of(const kernport_device_info& device) {
  return {{"max_buffer_bytes", device.max_buffer_bytes},
          {"cache_bytes", device.cache_bytes},
          {"local_cache_bytes", device.local_cache_bytes},
          {"shared_memory_bytes", device.shared_memory_bytes},
          {"max_shared_memory_bytes",
           std::max(device.max_shared_memory_bytes, device.shared_memory_bytes)},
          {"subgroup_size", device.subgroup_size},
          {"max_group_items", device.max_group_items},
          {"max_group_size", device.max_group_size},
          {"max_group_count", device.max_group_count}};
}

// What only an open device can tell.
struct State {
  std::string problem;  // why it does not open
  std::optional<std::uint64_t> free_bytes = {};
  std::vector<std::pair<std::string, const char*>> capabilities = {};
};

State state_of(const Backend& backend, std::size_t index) {
  const Result<Device> device = Device::open({backend.name, std::to_string(index)});
  if (!device) return {device.error().message};
  State state;
  if (const auto bytes = device->free_memory()) state.free_bytes = *bytes;
  constexpr std::array supports = {"absent", "emulated", "native"};
  for (const std::string& name : capabilities())
    state.capabilities.emplace_back(name, supports.at(device->supports(name)));
  return state;
}

Json as_json(const Backend& backend, std::size_t index) {
  const kernport_device_info& device = backend.devices[index];
  const State state = state_of(backend, index);
  Json json = {{"index", index},
               {"name", device.name},
               {"kind", kind_of(device)},
               {"architecture", device.architecture},
               {"uuid", or_null(uuid_of(device))},
               {"pci_id", or_null(device.pci_id)},
               {"memory_bytes", device.memory_bytes},
               {"free_memory_bytes", state.free_bytes ? Json(*state.free_bytes) : Json()},
               {"compute_units", device.compute_units},
               {"features", features_of(device)},
               {"priority", device.priority}};
  json.update(limits_of(device));
  json["problem"] = or_null(state.problem);
  Json& table = json["capabilities"] = Json::object();
  for (const auto& [name, support] : state.capabilities) table[name] = support;
  return json;
}

Json as_json(const std::vector<Backend>& all) {
  Json list = Json::array();
  for (const Backend& backend : all) {
    Json devices = Json::array();
    for (std::size_t index = 0; index < backend.devices.size(); ++index)
      devices.push_back(as_json(backend, index));
    list.push_back({{"name", backend.name},
                    {"description", backend.description},
                    {"path", backend.path},
                    {"problem", or_null(backend.problem)},
                    {"devices", devices}});
  }
  return {{"backends", list}};
}

std::string summary(const kernport_device_info& device) {
  std::string text = fmt::format("{}\n     {}, {} compute units, {}", device.name, kind_of(device),
                                 device.compute_units, format_bytes(device.memory_bytes));
  if (*device.architecture != '\0') text += fmt::format(", {}", device.architecture);
  for (const char* const feature : features_of(device)) text += fmt::format(", {}", feature);
  text += '\n';
  if (const std::string uuid = uuid_of(device); !uuid.empty())
    text += fmt::format("     UUID {}\n", uuid);
  if (*device.pci_id != '\0') text += fmt::format("     PCI {}\n", device.pci_id);
  return text;
}

std::string details(const kernport_device_info& device, const State& state) {
  std::string text;
  const auto add = [&](std::string_view name, std::string_view value) {
    text += fmt::format("     {:<20}{}\n", name, value);
  };
  if (state.free_bytes) add("free memory", format_bytes(*state.free_bytes));
  const Json limits = limits_of(device);
  for (const auto& limit : limits.items()) {
    const std::size_t unit = limit.key().find("_bytes");
    std::string name = limit.key().substr(0, unit);
    std::ranges::replace(name, '_', ' ');
    add(name, unit != name.npos ? format_bytes(limit.value()) : limit.value().dump());
  }
  if (!state.problem.empty()) add("does not open", state.problem);
  for (const auto& [name, support] : state.capabilities) add(name, support);
  return text;
}

std::string as_text(const std::vector<Backend>& all, bool verbose) {
  if (all.empty()) return "No plugin was found. KERNPORT_PLUGIN_PATH adds directories to search.\n";
  std::string text;
  for (const Backend& backend : all) {
    const auto& [name, path, description, problem, devices] = backend;
    text += fmt::format("{}{}{}\n  {}\n", name, description.empty() ? "" : ": ", description, path);
    if (!problem.empty()) text += fmt::format("  unusable: {}\n", problem);
    if (problem.empty() && devices.empty()) text += "  no devices\n";
    for (std::size_t index = 0; index < devices.size(); ++index) {
      text += fmt::format("  {}: {}", index, summary(devices[index]));
      if (verbose) text += details(devices[index], state_of(backend, index));
    }
  }
  return text;
}

}  // namespace

Result<> devices(const DevicesFlags& flags) {
  KERNPORT_LET(all, backends());
  return flags.json ? print_json(as_json(all)) : print(as_text(all, flags.verbose));
}

}  // namespace kernport::command
