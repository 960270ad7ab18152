// Whether memory stays flat over many launches, and over many rounds that compile, load and release
// a program. All goes through the C API, on the device that the environment chooses.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <kernport/launcher.hpp>
#include <kernport/simulation.hpp>
#include <random>

#include "support/fail.hpp"

namespace kernport::bench {
namespace {

constexpr std::uint64_t batches = 10;
constexpr std::uint64_t warming_batches = 2;  // in which pools and drivers' caches may fill
constexpr std::int64_t soaked_cells = 32;

struct Gauge {
  const char* name;
  std::int64_t most_growth;
};
constexpr Gauge gauges[] = {{"resident KiB", 4096}, {"heap KiB", 256}, {"pool KiB", 0},
                            {"device KiB", 4096},   {"mappings", 8},   {"open files", 0}};
using Readings = std::array<std::int64_t, std::size(gauges)>;

Result<Readings> read_gauges(const Device& device) {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  const struct mallinfo2 heap = mallinfo2();
  KERNPORT_LET(pool, device.pool());
  // The host's free memory moves with every other process, and not every driver tells a device's.
  const bool is_host = (device.info().features & KERNPORT_FEATURE_HOST_MEMORY) != 0;
  const std::uint64_t free = is_host ? 0 : device.free_memory().value_or(0);
  std::ifstream maps("/proc/self/maps");
  const auto kib = [](std::uint64_t bytes) { return static_cast<std::int64_t>(bytes / 1024); };
  return Readings{kib(pages * sysconf(_SC_PAGESIZE)),
                  kib(heap.uordblks + heap.hblkhd),
                  kib(pool.used_bytes + pool.idle_bytes),
                  -kib(free),
                  std::count(std::istreambuf_iterator(maps), {}, '\n'),
                  std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {})};
}

Result<> expect_count(std::uint64_t found, std::uint64_t due, std::string_view of) {
  if (found == due) return {};
  return fail(Status::internal, "there were {} {}, and not {}", found, of, due);
}

std::string adding(std::uint32_t number) {
  return fmt::format("field u : u32[1]; kernel add {{ u += {} }}", number);
}

class Soak {
 public:
  explicit Soak(Device device) : device_(std::move(device)) {
    fmt::print("{}: {}\n{:36}{:>8}", device_.backend(), device_.info().name,
               "growth after the first fifth of", "seconds");
    for (const Gauge& gauge : gauges) fmt::print("{:>14}", gauge.name);
    fmt::print("\n{:44}", "bound");
    for (const Gauge& gauge : gauges) fmt::print("{:>14}", gauge.most_growth);
    fmt::print("\n");
  }

  bool is_flat() const { return is_flat_; }

  Result<> launches(std::uint64_t count) {
    KERNPORT_LET(program, Program::parse(adding(1)));
    KERNPORT_LET(launcher, Launcher::create(program, device_));
    KERNPORT_LET(queue, device_.queue());
    KERNPORT_LET(u, Array::zeros(queue, KERNPORT_U32, {soaked_cells}));
    KERNPORT_TRY(row("launches", count, [&](std::uint64_t some) -> Result<> {
      while (some-- > 0) KERNPORT_TRY(launcher.enqueue(queue, 0, {u}));
      return queue.finish();
    }));
    KERNPORT_LET(sums, u.gather<std::uint32_t>());
    return expect_count(sums.back(), count, "launches");
  }

  // These are replayed as graphs, where the backend has them.
  Result<> steps(std::uint64_t count) {
    KERNPORT_LET(simulation, simulation_adding(1));
    KERNPORT_TRY(row("steps", count, [&](std::uint64_t some) { return simulation.advance(some); }));
    KERNPORT_LET(sums, simulation.read<std::uint32_t>("u"));
    return expect_count(sums.back(), count, "steps");
  }

  // Each has a text that no cache has seen, not even the driver's.
  Result<> compiled_rounds(std::uint64_t count) {
    KERNPORT_LET(before, cache_entries());
    KERNPORT_TRY(row("rounds that compile", count, [&](std::uint64_t some) -> Result<> {
      while (some-- > 0) KERNPORT_TRY(round(first_number_ + compiled_++));
      return {};
    }));
    KERNPORT_LET(after, cache_entries());
    if (after.size() >= before.size() + count) return {};
    return fail(Status::internal, "the cache has not kept every program: set KERNPORT_CACHE_DIR");
  }

  // They take turns with the texts that have been compiled, and cannot compile.
  Result<> cached_rounds(std::uint64_t count) {
    allow_compiling(false);
    std::uint32_t turn = 0;
    return row("rounds from the cache", count, [&](std::uint64_t some) -> Result<> {
      while (some-- > 0) KERNPORT_TRY(round(first_number_ + turn++ % compiled_));
      return {};
    });
  }

 private:
  Result<Simulation> simulation_adding(std::uint32_t number) const {
    KERNPORT_LET(program, Program::parse(adding(number)));
    return Simulation::create(program, {soaked_cells}, {.device = device_, .fuse = 1});
  }

  // Parses, generates, compiles or recalls, loads, launches and releases.
  Result<> round(std::uint32_t number) const {
    KERNPORT_LET(simulation, simulation_adding(number));
    KERNPORT_TRY(simulation.call("add"));
    KERNPORT_LET(sums, simulation.read<std::uint32_t>("u"));
    return expect_count(sums.back(), number, "added");
  }

  Result<> row(std::string_view name, std::uint64_t count,
               const std::function<Result<>(std::uint64_t)>& work) {
    const auto begun = std::chrono::steady_clock::now();
    Readings warm{};
    Readings last{};
    for (std::uint64_t batch = 0; batch < batches; ++batch) {
      KERNPORT_TRY(work(count * (batch + 1) / batches - count * batch / batches));
      KERNPORT_LET(readings, read_gauges(device_));
      (batch < warming_batches ? warm : last) = readings;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
    fmt::print("{:36}{:8.1f}", fmt::format("{} {}", count, name), taken.count());
    bool is_within = true;
    for (std::size_t at = 0; at < last.size(); ++at) {
      fmt::print("{:14}", last[at] - warm[at]);
      is_within &= last[at] - warm[at] <= gauges[at].most_growth;
    }
    fmt::print("{}\n", is_within ? "" : "  past the bound");
    std::fflush(stdout);
    is_flat_ &= is_within;
    return {};
  }

  Device device_;
  std::uint32_t first_number_ = std::random_device()() / 2;
  std::uint32_t compiled_ = 0;
  bool is_flat_ = true;
};

Result<> soak(std::span<char* const> arguments) {
  std::array<std::uint32_t, 3> counts = {100, 10'000, 1'000'000};
  bool is_valid = arguments.size() <= counts.size();
  for (std::size_t at = 0; is_valid && at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    const auto [end, error] = std::from_chars(word.begin(), word.end(), counts[at]);
    is_valid = error == std::errc() && end == word.end();
  }
  const auto [compiles, rounds, launches] = counts;
  if (!is_valid || compiles < batches || compiles > rounds)
    return refuse(
        "usage: kernport-soak [COMPILES [ROUNDS [LAUNCHES]]], by default 100 10000 1000000. At "
        "least {} of the rounds compile, and the rest come from the cache",
        batches);

  KERNPORT_LET(device, Device::open());
  Soak soaked(device);
  KERNPORT_TRY(soaked.launches(launches));
  KERNPORT_TRY(soaked.steps(launches));
  KERNPORT_TRY(soaked.compiled_rounds(compiles));
  KERNPORT_TRY(soaked.cached_rounds(rounds - compiles));
  if (soaked.is_flat()) return {};
  return fail(Status::internal, "memory is not flat");
}

}  // namespace
}  // namespace kernport::bench

int main(int argc, char** argv) {
  const kernport::Result<> soaked = kernport::bench::soak({argv + 1, argv + argc});
  if (!soaked) fmt::print(stderr, "{}\n{}", soaked.error().message, soaked.error().log);
  return soaked ? 0 : 1;
}
