#include "grid/blocks/step_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/log.hpp"

namespace kernport::grid {
namespace {

constexpr std::int64_t short_kernel_bytes = 64 << 20;  // some 20 µs on the fastest GPUs
constexpr std::uint64_t launches_per_graph = 128;
constexpr std::uint64_t replays_to_pay = 4;  // recording costs about as much as a few replays

// False if the host has to test a condition, or the actions use up `room`.
bool unroll(codegen::Actions actions, const Scalars& scalars, std::int64_t& room,
            codegen::Block& unrolled) {
  while (!actions.empty()) {
    const codegen::Action& action = actions.front();
    const codegen::Actions body = codegen::take_first(actions);
    if (--room < 0 || std::holds_alternative<codegen::Exit>(action)) return false;
    const auto* loop = std::get_if<codegen::Loop>(&action);
    if (loop == nullptr) unrolled.push_back(action);
    if (body.empty()) continue;
    for (std::uint64_t left = scalars.rounds_of(*loop).value_or(1); left > 0; --left)
      if (!unroll(body, scalars, room, unrolled)) return false;
  }
  return true;
}

// After how many steps every field is back in its array, or 0 if that takes too long to record.
std::uint64_t period_of(const codegen::Block& step, std::size_t fields) {
  std::vector<int> holders(fields);
  std::iota(holders.begin(), holders.end(), 0);
  for (std::uint64_t steps = 1; steps <= longest_period; ++steps) {
    for (const auto& item : step)
      if (const auto* swap = std::get_if<codegen::Swap>(&item))
        std::swap(holders[swap->first], holders[swap->second]);
    if (std::ranges::is_sorted(holders)) return steps;
  }
  return 0;
}

}  // namespace

Result<> StepGraph::advance(std::uint64_t steps, const Fields& fields, Scalars& scalars,
                            const Step& step) {
  if (program_.step.empty()) scalars.count_steps(std::exchange(steps, 0));
  if (!length_ && steps >= replays_to_pay) length_ = choose_length(scalars);
  const std::uint64_t length = length_.value_or(0);
  const auto is_at_start = [&] { return std::ranges::equal(start_, fields.arrays()); };
  if (length > 0 && steps >= length * (graph_ ? 2 : replays_to_pay)) {
    // One period brings the fields to where the graph begins, unless other blocks swapped them.
    for (std::uint64_t tries = length; graph_ && !is_at_start() && tries > 0; --tries, --steps)
      KERNPORT_TRY(step(unrolled_));
    if (!graph_ || !is_at_start()) KERNPORT_TRY(record(fields, scalars, step));
    for (; steps >= length; steps -= length) KERNPORT_TRY(replay(scalars));
  }
  for (; steps > 0; --steps) KERNPORT_TRY(step(program_.step));
  return {};
}

std::uint64_t StepGraph::choose_length(const Scalars& scalars) {
  unrolled_.clear();
  if (std::int64_t room = longest_step; !unroll(program_.step, scalars, room, unrolled_)) return 0;
  std::uint64_t launches = 0;
  bool has_short_kernel = false;
  for (const auto& item : unrolled_) {
    const auto* call = std::get_if<codegen::Call>(&item);
    if (call == nullptr) continue;
    ++launches;
    const Result<Grid> grid = grid_of(program_, site_, program_.kernels[call->kernel].grid);
    const int cell_bytes = std::max(executor_.footprint(call->kernel).bytes, 1);
    has_short_kernel |= grid && grid->cells() <= short_kernel_bytes / cell_bytes;
  }
  const std::uint64_t period = period_of(unrolled_, program_.fields.size());
  if (!has_short_kernel || period == 0) return 0;
  return period * std::max<std::uint64_t>(launches_per_graph / (launches * period), 1);
}

Result<> StepGraph::record(const Fields& fields, Scalars& scalars, const Step& step) {
  log(LogLevel::debug, "{} steps are replayed as one graph", *length_);
  graph_ = {};
  start_.assign(fields.arrays().begin(), fields.arrays().end());
  lead_ = scalars.iteration() - scalars.clock();
  std::uint64_t cells = 0;
  for (const auto& item : unrolled_)
    if (const auto* append = std::get_if<codegen::Append>(&item))
      cells += *length_ * records_.cells_of(*append);

  const auto steps = [&]() -> Result<> {
    for (std::uint64_t done = 0; done < *length_; ++done) KERNPORT_TRY(step(unrolled_));
    return {};
  };
  const Scalars before = scalars;
  Result<Tape> written = records_.divert(cells, [&] {
    return site_.queue.record_graph(steps).map([this](Graph graph) { graph_ = std::move(graph); });
  });
  scalars = before;
  return std::move(written).map([this](Tape tape) { tape_ = std::move(tape); });
}

Result<> StepGraph::replay(Scalars& scalars) {
  if (const Buffer& clock = executor_.clock()) {
    const std::uint64_t time = scalars.iteration() - lead_;
    KERNPORT_TRY(site_.queue.fill(clock, 0, sizeof time, time));
    scalars.set_clock(time);
  }
  KERNPORT_TRY(site_.queue.replay(graph_));
  scalars.count_steps(*length_);
  return records_.append(tape_);
}

}  // namespace kernport::grid
