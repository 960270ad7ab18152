#include "codegen/language/meaning/statements/loops.hpp"

#include <utility>

namespace kernport::codegen::language {
namespace {

class RunTimeLoop {
 public:
  RunTimeLoop(Frame& frame, Place at)
      : frame_(frame), draft_(*frame.draft), flow_(frame.flow), at_(at) {}

  // Before any trial, in which their first values would pass for literals.
  Result<> carry_variables_of(const syntax::Statements& statements) {
    for (const syntax::Statement* statement : syntax::all_statements(statements)) {
      ++frame_.context().operations.evaluated;
      const auto* assignment = std::get_if<syntax::Assignment>(&statement->form);
      if (assignment == nullptr) continue;
      const Binding* binding =
          frame_.find(assignment->target.terms.back().token.spelling(frame_.context().text));
      if (binding == nullptr || binding->kind != Binding::variable ||
          carried_.contains(binding->slot(0)))
        continue;
      const Dimensions dimensions = binding->value.dimensions();
      for (int at = 0; at < dimensions.scalars(); ++at) {
        KERNPORT_TRY(make_room(binding->slot(at), *flow_.find(binding->slot(at))));
        carried_[binding->slot(at)].name = dimensions.is_scalar()
                                               ? std::string(binding->name.text)
                                               : fmt::format("{}_{}", binding->name.text, at);
      }
    }
    return {};
  }

  Result<> run(const Step& opening, const std::function<Result<>(std::optional<Expr>)>& round) {
    const Steps::Mark steps = draft_.steps.mark();
    const std::size_t draws = draft_.draws.further;
    const std::size_t lets = draft_.lets.size();
    do {
      draft_.steps.rewind(steps);
      draft_.draws.further = draws;
      draft_.lets.resize(lets);
      has_learnt_ = false;
      KERNPORT_TRY(write(opening, round));
    } while (has_learnt_);
    fetch_all();
    return {};
  }

 private:
  struct Carrier {
    Type type = Type::boolean;  // narrow only if that is the slot's own
    std::string name = "carried";
    int local = 0;
  };

  Result<> write(const Step& opening, const std::function<Result<>(std::optional<Expr>)>& round) {
    Steps& steps = draft_.steps;
    for (auto& [slot, carrier] : carried_) {
      KERNPORT_LET(first, flow_.value_of(slot, at_));
      if (first) KERNPORT_TRY(make_room(slot, *first));
      carrier.local = steps.add_local({carrier.name, widened(carrier.type), {}});
      if (first) KERNPORT_TRY(hand_over(carrier, *first, {}));
    }
    const Guard guard = flow_.guard();
    if (guard) steps.add({Step::when, {*guard}});
    std::optional<Expr> counter;
    if (opening.kind == Step::loop)
      counter = steps.give(opening, Type::i64);
    else
      steps.add(opening);

    Flow::Action outer = std::exchange(frame_.leave_loop, [this] { return leave(); });
    ++draft_.run_time_loops;
    KERNPORT_TRY(flow_.round([&]() -> Result<> {
      fetch_all();
      at_start_ = flow_.slots();
      KERNPORT_TRY(round(counter));
      return flow_.has_ended() ? Result<>() : hand_over_changes();
    }));
    --draft_.run_time_loops;
    frame_.leave_loop = std::move(outer);

    steps.add({Step::end});
    if (guard) steps.add({Step::end});
    return {};
  }

  Result<> leave() {
    KERNPORT_TRY(hand_over_changes());
    draft_.steps.add({Step::leave}, flow_.guard());
    flow_.end();
    return {};
  }

  void fetch_all() {
    for (const auto& [slot, carrier] : carried_)
      flow_.set(slot, {Typed{draft_.steps.fetch(carrier.local), carrier.type}, at_});
  }

  Result<> hand_over_changes() {
    for (const Slot& slot : flow_.slots().unlike(at_start_)) {
      if (slot.kind == Slot::variable && at_start_.find(slot) == nullptr) continue;
      const Value& value = *flow_.find(slot);
      KERNPORT_TRY(make_room(slot, value));
      if (!has_learnt_) KERNPORT_TRY(hand_over(carried_[slot], value, flow_.guard()));
    }
    return {};
  }

  Result<> hand_over(const Carrier& carrier, const Value& value, Guard guard) {
    KERNPORT_LET(expr, frame_.typing.assign(value, widened(carrier.type), carrier.name));
    draft_.steps.assign(carrier.local, expr, guard);
    return {};
  }

  // Types only ever widen, so the trials come to an end.
  Result<> make_room(const Slot& slot, const Value& value) {
    const auto [found, is_new] = carried_.try_emplace(slot);
    Carrier& carrier = found->second;
    const Type before = carrier.type;
    if (slot.kind == Slot::cell) carrier.name = frame_.context().field(slot.which).name;
    if (slot.type) {
      carrier.type = *slot.type;
    } else if (!value.is_bool()) {
      std::vector<Value> both = {value};
      if (before != Type::boolean) both.push_back({Typed{{}, before}});
      KERNPORT_TRY(
          syntax::set(carrier.type, frame_.typing.settled_type(both, Domain::numbers, value.at)));
    }
    has_learnt_ |= is_new || carrier.type != before;
    return {};
  }

  Frame& frame_;
  Draft& draft_;
  Flow& flow_;
  Place at_;
  std::map<Slot, Carrier> carried_;
  Slots at_start_;  // of the round
  bool has_learnt_ = false;
};

}  // namespace

Result<> run_time_loop(Frame& frame, const Step& opening, const syntax::Statements& statements,
                       Place at, const std::function<Result<>(std::optional<Expr>)>& round) {
  if (frame.draft == nullptr)
    return frame.context().text.error(
        at,
        "this loop would run on the device, so no declaration can use it; use 'for' with range");
  RunTimeLoop loop(frame, at);
  KERNPORT_TRY(loop.carry_variables_of(statements));
  return loop.run(opening, round);
}

}  // namespace kernport::codegen::language
