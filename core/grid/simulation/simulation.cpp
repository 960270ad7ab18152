#include "grid/simulation/simulation.hpp"

#include <algorithm>

#include "grid/simulation/explain.hpp"
#include "grid/site/shaping.hpp"
#include "grid/stopwatch.hpp"
#include "runtime/work/private_api.hpp"

using namespace kernport;

kernport_simulation::kernport_simulation(Ref<kernport_program> program, grid::Site site)
    : program_(std::move(program)),
      site_(std::move(site)),
      code_(site_.share ? site_.share->code.program : program_->ir),
      fields_(code_, site_),
      scalars_(code_),
      executor_(code_, site_),
      member_(site_.share ? std::make_unique<grid::Member>(site_, fields_, executor_) : nullptr),
      records_(code_, site_),
      conductor_(code_, site_, fields_, executor_, member_.get(), scalars_, records_),
      step_graph_(code_, site_, executor_, records_),
      fused_steps_(code_, site_, fields_, member_.get()),
      ending_(codegen::ending_of(code_.step)) {}

Result<> kernport_simulation::use_queue(Queue queue) {
  if (site_.device != queue.device())
    return refuse("the queue is on another device than the simulation");
  if (queue == site_.queue) return {};
  KERNPORT_TRY(site_.queue.finish());
  site_.queue = std::move(queue);
  return {};
}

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
  codegen::GivenShapes before = site_.given;
  Result<grid::Array> array = adopt(field, view);
  if (!array) {
    site_.given = std::move(before);
    return Failure(std::move(array.error()));
  }
  fields_.bind(field, std::move(*array));
  forget_arrays();
  return {};
}

Result<grid::Array> kernport_simulation::adopt(int field, const kernport_array& view) {
  const codegen::Program& ir = program_->ir;
  const codegen::Field& declared = ir.fields[field];
  if (is_split(field))
    return refuse("field '{}' is split among a team, so it cannot be bound: write and read it",
                  declared.name);
  if (Buffer::share(view.buffer).info().device != site_.device.get())
    return refuse("the array for field '{}' is on another device than the simulation",
                  declared.name);
  if (grid::awaits_shape(ir, site_, declared)) {
    const std::size_t rank = std::min<std::size_t>(view.rank, ir.grids[declared.grid].rank);
    KERNPORT_TRY(reshape(field, {view.shape, rank}));
  }
  KERNPORT_LET(own_grid, grid_of(field));
  return grid::adopt_array(own_grid, declared, view);
}

// Steps would be counted and fields swapped, while nothing ran.
Result<> kernport_simulation::check_not_recording() const {
  if (!runtime::is_recording(*site_.queue.get())) return {};
  return refuse("a simulation cannot run in a queue that is recording: end the recording first");
}

void kernport_simulation::forget_arrays() {
  executor_.forget_arrays();
  fused_steps_.forget_arrays();
  step_graph_.forget();
}

Result<kernport_scalar> kernport_simulation::total(int which) {
  KERNPORT_TRY(conductor_.known_totals().check(which));
  KERNPORT_LET(bits, executor_.totals().read(which));
  return grid::scalar_from_bits(program_->ir.totals[which].type, bits);
}

Result<> kernport_simulation::set_state(int total, const kernport_scalar& value) {
  const codegen::Total& state = program_->ir.totals[total];
  KERNPORT_LET(bits, grid::bits_from_scalar(state.type, value, "state", state.name));
  return executor_.totals().write(total, bits);
}

grid::Milestone kernport_simulation::milestone() const {
  return {scalars_.iteration(), initialised_, has_ended_, conductor_.known_totals().by_total(),
          conductor_.is_between_blocks()};
}

void kernport_simulation::set_milestone(const grid::Milestone& milestone) {
  scalars_.set_iteration(milestone.iteration);
  initialised_ = milestone.is_initialised;
  has_ended_ = milestone.has_ended;
  conductor_.known_totals().restore(milestone.has_value);
  conductor_.set_between_blocks(milestone.is_whole);
  step_graph_.forget();
}

Result<> kernport_simulation::run(std::uint64_t steps, bool with_finish) {
  return team().together([&]() -> Result<> {
    KERNPORT_TRY(
        team().check_same(std::array<std::uint64_t, 2>{steps, with_finish ? 1U : 0U}, "runs"));
    KERNPORT_TRY(
        begin_run(check_not_recording().and_then([&] { return prepare(steps, with_finish); })));
    const std::uint64_t first = scalars_.iteration();
    conductor_.on_check_in(nullptr);
    if (reports_)
      conductor_.on_check_in([this, first, steps]() -> Result<bool> {
        const std::uint64_t done = scalars_.iteration() - first;
        KERNPORT_LET(goes_on, report(done, has_ended_ ? done : steps));
        must_stop_ |= !goes_on;
        return keeps_steps_whole_ || !must_stop_;
      });
    return conclude(enqueue_run(steps, with_finish));
  });
}

Result<> kernport_simulation::call(int kernel) {
  const codegen::Block alone = {codegen::Call{kernel}};
  return team().together([&]() -> Result<> {
    KERNPORT_TRY(team().check_same(std::array<std::uint64_t, 2>{std::uint64_t(kernel), 2}, "runs"));
    KERNPORT_TRY(begin_run(
        check_not_recording().and_then([&] { return conductor_.rehearsal().play(alone); })));
    return conclude(conductor_.enqueue(alone, "a call").map([](bool) {}));
  });
}

// Each member of a team tunes its own part.
Result<> kernport_simulation::tune(double budget_seconds) {
  executor_.forget_schedules();
  step_graph_.forget();
  fused_steps_.forget_decision();
  return team().together([&] {
    return conclude(
        team().agree(grid::tune(code_, site_, fields_, scalars_, budget_seconds, progress_)));
  });
}

Result<std::string> kernport_simulation::explain(std::uint64_t steps) {
  KERNPORT_LET(decision, fused_steps_.foresee(steps));
  return grid::explain(code_, site_, fields_, decision, steps);
}

Result<> kernport_simulation::begin_run(Result<> prepared) {
  KERNPORT_TRY(team().agree(std::move(prepared)));
  KERNPORT_LET(reports, team().any(progress_ != nullptr));
  reports_ = reports;
  return member_ ? member_->begin_run() : Result<>();
}

// Whether the run may go on, which any one member can forbid.
Result<bool> kernport_simulation::report(std::uint64_t done, std::uint64_t total) const {
  return team().any(progress_ && !progress_(done, total)).map(std::logical_not());
}

Result<> kernport_simulation::prepare(std::uint64_t steps, bool with_finish) {
  grid::Rehearsal rehearsal = conductor_.rehearsal();
  if (!initialised_) KERNPORT_TRY(rehearsal.play(code_.init));
  KERNPORT_TRY(rehearsal.play(code_.step, steps));
  if (with_finish) KERNPORT_TRY(rehearsal.play(code_.finish));
  return executor_.compile();
}

Result<> kernport_simulation::enqueue_run(std::uint64_t steps, bool with_finish) {
  KERNPORT_TRY(fused_steps_.prepare(steps));
  if (!initialised_) {
    KERNPORT_TRY(conductor_.enqueue(code_.init, "init"));
    initialised_ = true;
    // Only now is it known where an `until` has left the fields.
    KERNPORT_TRY(team().agree(prepare(steps, with_finish)));
  }
  // The caller may have moved the end.
  if (has_ended_ && steps > 0) KERNPORT_TRY(test_ending());
  KERNPORT_TRY(reports_ ? step_and_report(steps) : enqueue_steps(steps));
  KERNPORT_TRY(catch_up());
  if (with_finish) KERNPORT_TRY(conductor_.enqueue(code_.finish, "finish"));
  return {};
}

Result<> kernport_simulation::enqueue_step(Actions actions) {
  if (must_stop_)
    return fail(Status::cancelled, "the run was stopped after step {}", scalars_.iteration());
  KERNPORT_TRY(conductor_.enqueue(actions, "step", scalars_.iteration() + 1));
  scalars_.count_steps(1);
  return {};
}

Result<> kernport_simulation::test_ending() {
  KERNPORT_LET(is_met, conductor_.enqueue(ending_, "step", scalars_.iteration()));
  has_ended_ = is_met;
  return {};
}

Result<> kernport_simulation::enqueue_plain_steps(std::uint64_t steps) {
  // A graph cannot hold an exchange.
  if (ending_.empty() && !member_)
    return step_graph_.advance(steps, fields_, scalars_,
                               [this](Actions actions) { return enqueue_step(actions); });
  const Actions step = code_.step;
  for (; steps > 0 && !has_ended_; --steps) {
    KERNPORT_TRY(enqueue_step(step.first(step.size() - ending_.size())));
    if (!ending_.empty()) KERNPORT_TRY(test_ending());
  }
  return {};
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
  constexpr double interval = grid::seconds_between_reports;
  const std::uint64_t first = scalars_.iteration();
  std::uint64_t done = 0;
  std::uint64_t batch = 1;
  KERNPORT_TRY(site_.queue.finish());
  while (!must_stop_) {
    KERNPORT_LET(goes_on, report(done, steps));
    if (!goes_on) break;
    if (done == steps) return {};
    const grid::Stopwatch since_report;
    for (bool is_due = false; done < steps && !must_stop_ && !is_due;) {
      const grid::Stopwatch watch;
      batch = std::min(batch, steps - done);
      KERNPORT_TRY(enqueue_steps(batch));
      done += batch;
      if (has_ended_) steps = done = scalars_.iteration() - first;
      if (done == steps) KERNPORT_TRY(catch_up());
      KERNPORT_TRY(site_.queue.finish());
      // All members go by the leader's clock.
      KERNPORT_LET(clocks,
                   team().gather_values(std::array{watch.seconds(), since_report.seconds()}));
      if (clocks.front()[0] < interval / 4) batch *= 2;
      is_due = clocks.front()[1] >= interval;
    }
  }
  KERNPORT_TRY(catch_up());
  return fail(Status::cancelled, "the run was stopped after {} of {} steps", done, steps);
}

// However a run ends, the caller's arrays hold their own fields and nothing still works on them.
Result<> kernport_simulation::conclude(Result<> outcome) {
  steps_owed_ = 0;
  must_stop_ = false;
  if (member_) outcome = member_->end_run(std::move(outcome));
  Result<> settled = fields_.settle();
  if (!fused_steps_.is_on() && fields_.release_spares()) {
    executor_.forget_arrays();
    step_graph_.forget();
  }
  Result<> drained = records_.drain();
  Result<> finished = site_.queue.finish();
  for (Result<>* result : {&outcome, &settled, &drained})
    if (!*result) return team().agree(std::move(*result));
  return team().agree(std::move(finished));
}
