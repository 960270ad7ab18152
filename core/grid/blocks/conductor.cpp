#include "grid/blocks/conductor.hpp"

#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

// A run could not be stopped soon if the host were further ahead.
constexpr int most_rounds_ahead = 64;
// Asking a team whether it is time to report takes messages.
constexpr int rounds_between_polls = 8;

}  // namespace

Conductor::Conductor(const codegen::Program& program, const Site& site, Fields& fields,
                     Executor& executor, Member* member, const Scalars& scalars, Records& records)
    : site_(site),
      fields_(fields),
      executor_(executor),
      member_(member),
      scalars_(scalars),
      records_(records),
      known_totals_(program) {}

Result<bool> Conductor::enqueue(codegen::Actions block, std::string_view name,
                                std::optional<std::uint64_t> number) {
  name_ = name;
  number_ = number;
  since_check_in_.reset();
  rounds_ = 0;
  is_between_blocks_ = false;
  KERNPORT_LET(has_ended, perform(block, 0));
  is_between_blocks_ = true;
  return has_ended;
}

// Outside loops `round` is 0.
Result<bool> Conductor::perform(codegen::Actions actions, std::uint64_t round) {
  while (!actions.empty()) {
    const codegen::Action& action = actions.front();
    const codegen::Actions body = codegen::take_first(actions);
    if (const auto* called = std::get_if<codegen::Call>(&action))
      KERNPORT_TRY(call(called->kernel));
    else if (const auto* swap = std::get_if<codegen::Swap>(&action))
      KERNPORT_TRY(swap_fields(*swap));
    else if (const auto* append = std::get_if<codegen::Append>(&action))
      KERNPORT_TRY(records_.append(*append, executor_.totals().buffer()));
    else if (const auto* inner = std::get_if<codegen::Loop>(&action))
      KERNPORT_TRY(loop(*inner, body));
    else
      return is_met(std::get<codegen::Exit>(action), round);
  }
  return false;
}

Result<> Conductor::call(int kernel) {
  KERNPORT_TRY(fields_.require_all(executor_.footprint(kernel)));
  KERNPORT_TRY(member_ != nullptr ? member_->enqueue(kernel, scalars_)
                                  : executor_.enqueue(kernel, fields_.arrays(), scalars_));
  known_totals_.note_run(kernel);
  return {};
}

Result<> Conductor::swap_fields(const codegen::Swap& swap) {
  if (member_ != nullptr) KERNPORT_TRY(member_->announce(swap));
  fields_.swap(swap.first, swap.second);
  return {};
}

Result<> Conductor::loop(const codegen::Loop& loop, codegen::Actions body) {
  if (!since_check_in_) since_check_in_.emplace();
  const std::uint64_t rounds = scalars_.rounds_of(loop).value_or(UINT64_MAX);
  for (std::uint64_t done = 0; done < rounds; ++done) {
    if (done > 0) KERNPORT_TRY(check_in());
    KERNPORT_LET(has_ended, perform(body, done + 1));
    if (has_ended) return {};
  }
  if (const auto ending = codegen::ending_of(body);
      !ending.empty() && site_.team.leads() && warned_of_.insert(&loop).second)
    log(LogLevel::warning, "{}: the condition was still false at the limit of {} round{}, in {}",
        std::get<codegen::Exit>(ending.back()).place, rounds, rounds == 1 ? "" : "s",
        whereabouts());
  return {};
}

Result<bool> Conductor::is_met(const codegen::Exit& exit, std::uint64_t round) {
  KERNPORT_LET(bits, executor_.totals().read(exit.total));
  // Members on unlike devices could differ, and must still leave the loop together.
  KERNPORT_LET(verdicts, site_.team.gather_values(bits));
  const auto verdict = static_cast<codegen::Verdict>(verdicts.front());
  if (verdict != codegen::Verdict::not_a_number) return verdict == codegen::Verdict::met;
  return fail(Status::not_a_number, "{}: the condition of 'until' met NaN after {}{}", exit.place,
              round == 0 ? "" : fmt::format("round {} in ", round), whereabouts());
}

Result<> Conductor::check_in() {
  if (!check_in_) return {};
  if (++rounds_ % most_rounds_ahead == 0) KERNPORT_TRY(site_.queue.finish());
  if (member_ != nullptr && rounds_ % rounds_between_polls != 0) return {};
  KERNPORT_LET(is_due, site_.team.any(since_check_in_->seconds() >= seconds_between_reports));
  if (!is_due) return {};
  KERNPORT_LET(goes_on, check_in_());
  if (!goes_on)
    return fail(Status::cancelled, "the run was stopped in the middle of {}", whereabouts());
  since_check_in_.emplace();
  return {};
}

std::string Conductor::whereabouts() const {
  return number_ ? fmt::format("{} {}", name_, *number_) : std::string(name_);
}

}  // namespace kernport::grid
