#include "grid/split/member.hpp"

#include "grid/split/shared_totals.hpp"

namespace kernport::grid {

using codegen::Needs;

Member::Member(const Site& site, Fields& fields, Executor& executor)
    : site_(site),
      share_(*site.share),
      fields_(fields),
      executor_(executor),
      freshness_(share_.code.program, share_.needs, share_.partition.ghosts),
      exchange_(site, fields),
      replicas_(site, fields, executor),
      was_written_(share_.code.program.fields.size()) {}

Result<> Member::prepare(int kernel) {
  const Needs& needs = share_.needs[kernel];
  KERNPORT_TRY(Result<codegen::Box>(needs.box));
  if (needs.kind == Needs::probes) {
    const int prober = share_.code.probers.at(kernel).kernel;
    KERNPORT_TRY(fields_.require_all(executor_.footprint(prober)));
    KERNPORT_TRY(executor_.prepare(prober, fields_.arrays()));
  }
  if (needs.kind != Needs::cells) return executor_.prepare(kernel, fields_.arrays());
  const auto& [all, inner, shell] = share_.launches[kernel];
  for (const auto* boxes : {&all, &inner, &shell})
    for (const codegen::Box& box : *boxes)
      KERNPORT_TRY(executor_.prepare(kernel, fields_.arrays(), box));
  return {};
}

Result<> Member::enqueue(int kernel, const Scalars& scalars) {
  KERNPORT_TRY(replicas_.before(kernel));
  const Needs::Kind kind = share_.needs[kernel].kind;
  if (kind == Needs::cells || kind == Needs::list) {
    KERNPORT_TRY(enqueue_with_ghosts(kernel, scalars));
    return share_reductions(site_, executor_.totals(), kernel);
  }
  if (kind == Needs::probes) {
    const int prober = share_.code.probers.at(kernel).kernel;
    KERNPORT_TRY(fields_.require_all(executor_.footprint(prober)));
    KERNPORT_TRY(replicas_.merge_for(prober));
    KERNPORT_TRY(executor_.enqueue(prober, fields_.arrays(), scalars));
    KERNPORT_TRY(share_probes(site_, executor_.totals(), kernel));
  }
  return executor_.enqueue(kernel, fields_.arrays(), scalars);
}

Result<> Member::enqueue_with_ghosts(int kernel, const Scalars& scalars) {
  const auto launch = [&](const std::vector<codegen::Box>& boxes) -> Result<> {
    for (const codegen::Box& box : boxes)
      KERNPORT_TRY(executor_.enqueue(kernel, fields_.arrays(), scalars, box));
    return {};
  };
  const codegen::Launches& launches = share_.launches[kernel];
  const codegen::Shortage shortage = freshness_.shortage_of(kernel);
  const bool exchanges = !shortage.fields.empty();
  if (exchanges) KERNPORT_TRY(exchange_.run(shortage, [&] { return launch(launches.inner); }));
  freshness_.refresh(shortage);
  freshness_.call(kernel);
  if (share_.needs[kernel].kind == Needs::list)
    return executor_.enqueue(kernel, fields_.arrays(), scalars);
  return launch(exchanges && !launches.inner.empty() ? launches.shell : launches.all);
}

Result<> Member::announce(const codegen::Swap& swap) {
  freshness_.swap(swap);
  return lies_on_main_grid(share_.code.program, swap.first) ? Result<>() : replicas_.merge_all();
}

Result<> Member::announce_sweep(int steps) {
  const codegen::Block& step = share_.code.program.step;
  const codegen::Shortage shortage = freshness_.shortage_of(step, steps);
  if (!shortage.fields.empty()) KERNPORT_TRY(exchange_.run(shortage, [] { return Result<>(); }));
  freshness_.refresh(shortage);
  freshness_.sweep(step, steps);
  return {};
}

Result<> Member::begin_run() {
  KERNPORT_LET(all, site_.team.gather_lists<std::uint8_t>(was_written_));
  for (std::size_t at = 0; at < all.size(); ++at)
    if (all[at] != 0) freshness_.spoil(static_cast<int>(at % was_written_.size()));
  std::ranges::fill(was_written_, 0);
  return {};
}

Result<> Member::end_run(Result<> outcome) {
  const Team& team = site_.team;
  const auto is_shared = [&](const Error& error) {
    return error.status == Status::cancelled || error.status == Status::not_a_number ||
           team.has_agreed_on(error);
  };
  if (!outcome && (team.is_broken() || !is_shared(outcome.error())))
    return team.abandon(std::move(outcome.error()));
  if (Result<> merged = replicas_.merge_all(); !merged)
    return team.abandon(std::move(merged.error()));
  return outcome;
}

}  // namespace kernport::grid
