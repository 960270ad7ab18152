// Narrows the devices down by backend, then by name, then by features, and takes the best.
#include "runtime/loader/selection.hpp"

#include <algorithm>
#include <tuple>

#include "platform/system.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace kernport::runtime {
namespace {

using Choices = std::vector<Choice>;

std::string given_or(const char* given, const char* variable) {
  return given != nullptr && *given != '\0' ? given : platform::environment(variable);
}

std::string label(const Choice& choice) {
  return fmt::format("{} device {} ({})", choice.backend->name(), choice.index, choice.info->name);
}

Result<> add_devices(Backend& backend, Choices& choices) {
  KERNPORT_LET(devices, backend.devices());
  for (std::uint32_t index = 0; index < devices.size(); ++index)
    choices.push_back({&backend, index, &devices[index]});
  return {};
}

Result<Choices> devices_of(const std::string& backend_name) {
  KERNPORT_LET(backend, find_backend(backend_name));
  Choices choices;
  KERNPORT_TRY(add_devices(*backend, choices));
  return choices;
}

Result<Choices> all_devices() {
  if (all_backends().empty()) return fail(Status::not_found, "no device: {}", known_backends());
  Choices choices;
  std::string problems;
  for (Backend& backend : all_backends()) {
    const Result<> added = add_devices(backend, choices);
    if (added) continue;
    // A child of a fork must not quietly get another device than its parent had.
    if (has_ended(backend.epoch())) return backend.out_of_reach();
    log(LogLevel::info, "{}", added.error().message);
    problems += "\n  " + added.error().message;
  }
  if (choices.empty()) return fail(Status::not_found, "no backend has a device:{}", problems);
  return choices;
}

void sort_best_first(Choices& choices) {
  std::stable_sort(choices.begin(), choices.end(), [](const Choice& a, const Choice& b) {
    return std::tie(a.info->priority, a.info->memory_bytes) >
           std::tie(b.info->priority, b.info->memory_bytes);
  });
}

// A longer number is part of a name, such as a model's.
bool is_index(const std::string& text) {
  return text.size() <= 2 && text.find_first_not_of("0123456789") == std::string::npos;
}

// Tools print a UUID with or without dashes, and some after a prefix.
bool is_uuid_of(std::string text, const kernport_device_info& info) {
  std::erase(text, '-');
  std::string digits;
  for (const std::uint8_t byte : info.uuid) digits += fmt::format("{:02x}", byte);
  return digits.find_first_not_of('0') != std::string::npos && text.ends_with(digits);
}

Result<Choices> keep_named(const Choices& choices, const std::string& name) {
  const std::string wanted = lower_case(name);
  const auto matches = [&](const Choice& choice) {
    // Each backend counts for itself, so an index means the best one's.
    if (is_index(wanted))
      return choice.backend == choices.front().backend && choice.index == std::stoul(wanted);
    return is_uuid_of(wanted, *choice.info) ||
           lower_case(choice.info->name).find(wanted) != std::string::npos;
  };
  Choices named;
  std::copy_if(choices.begin(), choices.end(), std::back_inserter(named), matches);
  if (!named.empty()) return named;
  std::vector<std::string> labels;
  for (const Choice& choice : choices) labels.push_back(label(choice));
  return fail(Status::not_found, "unknown device '{}': the devices are {}", name,
              joined(labels, ", "));
}

std::string feature_names(kernport_features features) {
  constexpr std::pair<kernport_features, const char*> known[] = {
      {KERNPORT_FEATURE_F64, "f64"},
      {KERNPORT_FEATURE_EXACT_F32, "exact f32 arithmetic"},
      {KERNPORT_FEATURE_HOST_MEMORY, "access to host memory"},
      {KERNPORT_FEATURE_PINNED_ARGUMENTS, "pinned buffers as arguments"},
      {KERNPORT_FEATURE_ADDRESSES, "buffers that have addresses"}};
  std::vector<std::string> names;
  for (const auto& [feature, name] : known) {
    if ((features & feature) != 0) names.emplace_back(name);
    features &= ~feature;
  }
  if (features != 0) names.push_back(fmt::format("the features {:#x}", features));
  return joined(names, " and ");
}

Result<Choice> first_with(const Choices& choices, kernport_features features) {
  std::vector<std::string> shortfalls;
  for (const Choice& choice : choices) {
    const kernport_features missing = features & ~choice.info->features;
    if (missing == 0) return choice;
    shortfalls.push_back(fmt::format("{} lacks {}", label(choice), feature_names(missing)));
  }
  return fail(Status::unsupported, "{}", joined(shortfalls, "; "));
}

}  // namespace

Result<Choice> choose_device(const kernport_device_request& request) {
  const std::string backend = given_or(request.backend, "KERNPORT_BACKEND");
  const std::string device = given_or(request.device, "KERNPORT_DEVICE");
  KERNPORT_LET(choices, backend.empty() ? all_devices() : devices_of(backend));
  sort_best_first(choices);
  if (device.empty()) return first_with(choices, request.features);
  KERNPORT_LET(named, keep_named(choices, device));
  return first_with(named, request.features);
}

Result<Backend*> choose_backend(const char* name) {
  const std::string backend = given_or(name, "KERNPORT_BACKEND");
  if (!backend.empty()) return find_backend(backend);
  KERNPORT_LET(choice, choose_device({}));
  return choice.backend;
}

}  // namespace kernport::runtime
