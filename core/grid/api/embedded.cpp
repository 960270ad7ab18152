// kernport/embedded.h
#include <kernport/embedded.h>

#include <algorithm>
#include <kernport/program.hpp>

#include "platform/system.hpp"
#include "support/abi.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

using namespace kernport;

namespace {

using Binaries = std::span<const kernport_binary>;

// The module is empty if the device loads none of the binaries.
struct Placed {
  Device device;
  Module module;
};

// Each plugin refuses what its device cannot run, such as code for a later processor.
Placed load_first(const Device& device, Binaries binaries) {
  std::string reasons;
  for (const auto& [backend, bytes, size] : binaries) {
    if (lower_case(backend) != device.backend()) continue;
    Result<Module> module = device.load(std::span(static_cast<const std::byte*>(bytes), size));
    if (module) return {device, std::move(*module)};
    reasons += "\n  " + module.error().message;
  }
  if (!reasons.empty())
    log(LogLevel::warning, "{} loads no embedded binary:{}", device.info().name, reasons);
  return {device};
}

Result<Placed> load_on_best_device(const Program& program, Binaries binaries) {
  const kernport_features features = program.info().features;
  KERNPORT_LET(best, Device::open({.features = features}));
  const Placed on_best = load_first(best, binaries);
  if (on_best.module || !platform::environment("KERNPORT_BACKEND").empty()) return on_best;

  std::vector<std::string> tried = {std::string(best.backend())};
  for (const kernport_binary& binary : binaries) {
    const std::string backend = lower_case(binary.backend);
    if (std::ranges::count(tried, backend) > 0) continue;
    tried.push_back(backend);
    const Result<Device> other = Device::open({.backend = backend, .features = features});
    if (!other) continue;
    if (Placed placed = load_first(*other, binaries); placed.module) return placed;
  }
  return on_best;
}

Result<Placed> place(const Program& program, Binaries binaries,
                     const kernport_simulation_options& options) {
  for (const kernport_binary& binary : binaries) KERNPORT_REQUIRE(binary.backend, binary.bytes);
  const Placed given{Device::share(options.device), Module::share(options.module)};
  const bool has_schedule = options.schedule != nullptr && *options.schedule != '\0';
  if (binaries.empty() || given.module || has_schedule || options.fuse > 1) return given;

  KERNPORT_LET(placed, given.device ? load_first(given.device, binaries)
                                    : load_on_best_device(program, binaries));
  if (!placed.module)
    log(LogLevel::warning, "no embedded binary suits backend '{}', so the kernels are compiled now",
        placed.device.backend());
  return placed;
}

}  // namespace

kernport_status kernport_load_embedded(const kernport_embedded* embedded, const int64_t* shape,
                                       uint32_t rank, const kernport_simulation_options* options,
                                       kernport_simulation** out_simulation) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(embedded, out_simulation);
    KERNPORT_LET(carried, read_struct(embedded));
    KERNPORT_LET(chosen, read_struct(options));
    if (carried.binary_count > 0) KERNPORT_REQUIRE(carried.binaries);
    KERNPORT_LET(program, detail::create<Program>(kernport_program_parse, carried.text,
                                                  carried.text_size, carried.file_name));
    KERNPORT_LET(placed, place(program, {carried.binaries, carried.binary_count}, chosen));
    chosen.device = placed.device.get();
    chosen.module = placed.module.get();
    return check(kernport_simulation_create(program.get(), shape, rank, &chosen, out_simulation));
  });
}
