#include "grid/tune/workbench.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "grid/stopwatch.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace kernport::grid {
namespace {

using codegen::Type;

constexpr double sample_seconds = 1e-3;
// Data that decays for longer reaches denormals, which slow some processors down.
constexpr std::uint64_t steps_between_scrambles = 100;

// Floats from 0.5 to 1, and integers from 1 to 64.
std::vector<std::byte> noise_of(Type type, std::uint64_t most_bytes) {
  constexpr std::array<std::uint64_t, 4> halves = {0x3800, 0x3F00, 0x3F000000, 0x3FEULL << 52};
  constexpr std::array fraction_bits = {10, 7, 23, 52};
  const auto which = static_cast<std::size_t>(type) - 1;
  std::vector<std::byte> noise(std::min<std::uint64_t>(most_bytes / size_of(type), 4099) *
                               size_of(type));
  std::uint64_t state = 1;
  for (std::size_t at = 0; at < noise.size(); at += size_of(type)) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const std::uint64_t cell = is_float(type) ? halves[which] | state >> (64 - fraction_bits[which])
                               : type == Type::boolean ? state >> 63
                                                       : 1 + (state >> 58);
    std::memcpy(&noise[at], &cell, size_of(type));
  }
  return noise;
}

Result<> fill_with_noise(const Queue& queue, const Buffer& buffer, Type type) {
  const std::uint64_t bytes = buffer.info().size;
  const std::vector<std::byte> noise = noise_of(type, bytes);
  KERNPORT_TRY(queue.write(buffer, 0, noise));
  for (std::uint64_t filled = noise.size(); filled < bytes; filled *= 2)
    KERNPORT_TRY(queue.copy(buffer, filled, buffer, 0, std::min(filled, bytes - filled)));
  return {};
}

// The slices of an `over` may miss a shorter grid, or fold a read onto a store.
bool step_works_on(const codegen::Program& program, const Shape& whole, const Shape& cut) {
  for (int at = 0; at < std::ssize(program.kernels); ++at) {
    const codegen::Kernel& kernel = program.kernels[at];
    if (!kernel.over || kernel.grid != codegen::main_grid || count_calls(program.step, at) == 0)
      continue;
    const auto covers_cells = [&](const Shape& shape) {
      const auto box = covered_box(program, kernel, shape);
      return box && !is_empty(*box);
    };
    if (covers_cells(whole) && !covers_cells(cut)) return false;
  }
  return true;
}

// About half as many planes, or 0 if the step would not work on those.
std::int64_t fewer_planes(const codegen::Program& program, const Shape& whole, Shape cut) {
  constexpr int most_tries = 16;
  cut[0] /= 2;
  for (int tries = 0; tries < most_tries && cut[0] > 0; ++tries, --cut[0])
    if (step_works_on(program, whole, cut)) return cut[0];
  return 0;
}

}  // namespace

Result<std::unique_ptr<Workbench>> Workbench::create(const codegen::Program& program,
                                                     const Site& site, const Fields& like,
                                                     std::span<const int> holders,
                                                     double step_seconds) {
  KERNPORT_LET(room, memory_left(site));
  const codegen::Machine& machine = site.target.machine;
  // A smaller grid would behave differently, in the caches or at its ends.
  constexpr std::int64_t enough_planes = 64;
  const double quick_bytes = std::max(step_seconds * (machine.is_gpu ? 1e12 : 2e10),
                                      16.0 * static_cast<double>(machine.cache_bytes));

  std::int64_t fewer = 0;
  for (Site cut = site;; cut.grid.shape[0] = fewer) {
    const std::int64_t planes = cut.grid.shape[0];
    fewer = fewer_planes(program, site.grid.shape, cut.grid.shape);
    if (program.rank == 1 && planes != site.grid.shape[0])
      cut.grid.row_pitch = codegen::divide_up(planes, 128) * 128;
    double bytes = 0;
    for (const int holder : holders)
      bytes +=
          static_cast<double>(own_bytes(cut.grid, program.fields[holder % program.fields.size()]));
    const bool fits = bytes <= 0.8 * static_cast<double>(room);
    if (!fits && fewer == 0)
      return fail(Status::out_of_memory, "out of memory: tuning needs {}, and {} is free",
                  format_bytes(static_cast<std::uint64_t>(bytes)), format_bytes(room));
    if (!fits || (bytes > quick_bytes && fewer >= enough_planes)) continue;

    std::unique_ptr<Workbench> bench(new Workbench(program, cut, planes != site.grid.shape[0]));
    Result<> allocated = bench->allocate(like, holders);
    if (allocated) return bench;
    if (allocated.error().status != Status::out_of_memory || fewer == 0)
      return Failure(std::move(allocated.error()));
  }
}

Result<double> Workbench::time(const Runner& runner, double hopeless) {
  if (steps_run_ > steps_between_scrambles) KERNPORT_TRY(scramble());
  const Stopwatch watch;
  double least = HUGE_VAL;
  std::uint64_t calls = 1;
  for (int samples = 0; samples < 5;) {
    KERNPORT_LET(seconds, sample(runner, calls));
    least = std::min(least, seconds / static_cast<double>(calls * runner.steps));
    if (seconds >= sample_seconds / 2)
      ++samples;
    else
      calls *= static_cast<std::uint64_t>(std::min(sample_seconds / seconds, 16.0));
    // The first sample may include loading the code and touching its memory.
    if (samples >= 2 && (least > hopeless || watch.seconds() > 20 * sample_seconds)) break;
  }
  return least;
}

Result<> Workbench::allocate(const Fields& like, std::span<const int> holders) {
  for (const int holder : holders) {
    Array array = *like.holders()[holder];
    if (array.buffer && !array.is_own && !is_cut_ && holder < std::ssize(program_.fields)) {
      array.buffer = {};
      KERNPORT_LET(buffer, site_.device.allocate(array.layout.buffer_elements * array.cell_size));
      array.buffer = std::move(buffer);
      fields_.bind(holder, std::move(array));
    }
    KERNPORT_TRY(fields_.require(holder));
  }
  arrays_.assign(fields_.arrays().begin(), fields_.arrays().end());
  return scramble();
}

Result<> Workbench::scramble() {
  steps_run_ = 0;
  for (std::size_t holder = 0; holder < fields_.holders().size(); ++holder)
    if (const Buffer& buffer = fields_.holders()[holder]->buffer)
      KERNPORT_TRY(fill_with_noise(site_.queue, buffer,
                                   program_.fields[holder % program_.fields.size()].type));
  return site_.queue.finish();
}

Result<double> Workbench::sample(const Runner& runner, std::uint64_t calls) {
  steps_run_ += calls * runner.steps;
  const auto enqueue = [&]() -> Result<> {
    for (std::uint64_t call = 0; call < calls; ++call) KERNPORT_TRY(runner.enqueue());
    return {};
  };
  // A run replays short plain steps as a graph.
  constexpr std::uint64_t short_calls = 32;
  if (runner.steps > 1 || calls < short_calls) return seconds_of(site_.queue, enqueue);
  KERNPORT_LET(graph, site_.queue.record_graph(enqueue));
  KERNPORT_TRY(site_.queue.replay(graph));
  return seconds_of(site_.queue, [&] { return site_.queue.replay(graph); });
}

}  // namespace kernport::grid
