#include "grid/simulation.hpp"

#include <algorithm>

#include "grid/explain.hpp"
#include "grid/shaping.hpp"
#include "grid/stopwatch.hpp"

using namespace kernport;

kernport_simulation::kernport_simulation(Ref<kernport_program> program, grid::Site site)
    : program_(std::move(program)),
      site_(std::move(site)),
      fields_(program_->ir, site_),
      scalars_(program_->ir),
      executor_(program_->ir, site_),
      step_graph_(program_->ir, site_, executor_),
      fused_steps_(program_->ir, site_, fields_) {}

Result<> kernport_simulation::set(int parameter, const kernport_scalar& value) {
  step_graph_.forget();
  return scalars_.set(parameter, value);
}

Result<> kernport_simulation::reshape(int field, std::span<const std::int64_t> shape) {
  KERNPORT_LET(changed, grid::give_shape(program_->ir, site_, program_->ir.fields[field], shape));
  fields_.release_grids(changed);
  forget_arrays();
  return {};
}

Result<> kernport_simulation::bind(int field, const kernport_array& view) {
  KERNPORT_LET(own_grid, grid_of(field));
  KERNPORT_LET(array, grid::adopt_array(own_grid, program_->ir.fields[field], view));
  if (array.buffer.info().device != site_.device.get())
    return refuse("the array for field '{}' is on another device than the simulation",
                  program_->ir.fields[field].name);
  fields_.bind(field, std::move(array));
  forget_arrays();
  return {};
}

void kernport_simulation::forget_arrays() {
  executor_.forget_arrays();
  fused_steps_.forget_arrays();
  step_graph_.forget();
}

Result<> kernport_simulation::run(std::uint64_t steps, bool with_finish) {
  KERNPORT_TRY(prepare(steps, with_finish));
  return conclude([&]() -> Result<> {
    KERNPORT_TRY(fused_steps_.prepare(steps));
    if (!std::exchange(initialised_, true)) KERNPORT_TRY(enqueue(program_->ir.init));
    KERNPORT_TRY(progress_ ? step_and_report(steps) : enqueue_steps(steps));
    KERNPORT_TRY(catch_up());
    return with_finish ? enqueue(program_->ir.finish) : Result<>();
  }());
}

Result<> kernport_simulation::call(int kernel) {
  return conclude(enqueue({codegen::Call{kernel}}));
}

Result<> kernport_simulation::tune(double budget_seconds) {
  executor_.forget_schedules();
  step_graph_.forget();
  fused_steps_.forget_decision();
  return conclude(grid::tune(program_->ir, site_, fields_, scalars_, budget_seconds, progress_));
}

Result<std::string> kernport_simulation::explain(std::uint64_t steps) {
  KERNPORT_LET(decision, fused_steps_.foresee(steps));
  return grid::explain(program_->ir, site_, fields_, decision, steps);
}

// Walks through the run without launching anything. Whatever would be refused is refused before a
// field changes, and all kernels compile as one module.
Result<> kernport_simulation::prepare(std::uint64_t steps, bool with_finish) {
  std::vector<codegen::Swap> swaps;
  Result<> outcome = [&]() -> Result<> {
    if (!initialised_) KERNPORT_TRY(rehearse(program_->ir.init, swaps));
    const std::vector start(fields_.arrays().begin(), fields_.arrays().end());
    for (std::uint64_t done = 1; done <= std::min(steps, grid::longest_period); ++done) {
      KERNPORT_TRY(rehearse(program_->ir.step, swaps));
      if (std::ranges::equal(start, fields_.arrays())) steps = done + steps % done;
    }
    return with_finish ? rehearse(program_->ir.finish, swaps) : Result<>();
  }();
  for (; !swaps.empty(); swaps.pop_back()) fields_.swap(swaps.back().first, swaps.back().second);
  return outcome ? executor_.compile() : outcome;
}

Result<> kernport_simulation::rehearse(const Block& block, std::vector<codegen::Swap>& swaps) {
  for (const auto& item : block) {
    if (const auto* swap = std::get_if<codegen::Swap>(&item)) {
      fields_.swap(swap->first, swap->second);
      swaps.push_back(*swap);
    } else {
      const int kernel = std::get<codegen::Call>(item).kernel;
      KERNPORT_TRY(require_fields(kernel));
      KERNPORT_TRY(executor_.prepare(kernel, fields_.arrays()));
    }
  }
  return {};
}

Result<> kernport_simulation::require_fields(int kernel) {
  for (const codegen::FieldUse& use : executor_.footprint(kernel).fields)
    KERNPORT_TRY(fields_.require(use.field));
  return {};
}

Result<> kernport_simulation::enqueue(const Block& block) {
  for (const auto& item : block) {
    if (const auto* swap = std::get_if<codegen::Swap>(&item)) {
      fields_.swap(swap->first, swap->second);
    } else {
      const int kernel = std::get<codegen::Call>(item).kernel;
      KERNPORT_TRY(require_fields(kernel));
      KERNPORT_TRY(executor_.enqueue(kernel, fields_.arrays(), scalars_));
    }
  }
  return {};
}

Result<> kernport_simulation::enqueue_step() {
  KERNPORT_TRY(enqueue(program_->ir.step));
  scalars_.count_steps(1);
  return {};
}

Result<> kernport_simulation::enqueue_plain_steps(std::uint64_t steps) {
  return step_graph_.advance(steps, fields_, scalars_, [this] { return enqueue_step(); });
}

Result<> kernport_simulation::enqueue_steps(std::uint64_t steps) {
  steps_owed_ += steps;
  KERNPORT_LET(done, fused_steps_.advance(steps_owed_, scalars_, [this](std::uint64_t count) {
    return enqueue_plain_steps(count);
  }));
  steps_owed_ -= done;
  return fused_steps_.is_on() ? Result<>() : catch_up();
}

Result<> kernport_simulation::catch_up() {
  return enqueue_plain_steps(std::exchange(steps_owed_, 0));
}

// Steps go in batches, which grow until waiting for one no longer shows in the rate.
Result<> kernport_simulation::step_and_report(std::uint64_t steps) {
  constexpr double interval = 0.1;
  std::uint64_t done = 0;
  std::uint64_t batch = 1;
  KERNPORT_TRY(site_.queue.finish());
  while (progress_(done, steps)) {
    if (done == steps) return {};
    const grid::Stopwatch since_report;
    do {
      const grid::Stopwatch watch;
      batch = std::min(batch, steps - done);
      KERNPORT_TRY(enqueue_steps(batch));
      done += batch;
      if (done == steps) KERNPORT_TRY(catch_up());
      KERNPORT_TRY(site_.queue.finish());
      if (watch.seconds() < interval / 4) batch *= 2;
    } while (done < steps && since_report.seconds() < interval);
  }
  KERNPORT_TRY(catch_up());
  return fail(Status::cancelled, "the run was stopped after {} of {} steps", done, steps);
}

// However a run ends, the caller's arrays hold their own fields and nothing still works on them.
Result<> kernport_simulation::conclude(Result<> outcome) {
  steps_owed_ = 0;
  Result<> settled = fields_.settle();
  if (!fused_steps_.is_on() && fields_.release_spares()) {
    executor_.forget_arrays();
    step_graph_.forget();
  }
  Result<> finished = site_.queue.finish();
  return !outcome ? std::move(outcome) : !settled ? std::move(settled) : std::move(finished);
}
