// Conditions, loops, and the ways out of them.
#include <utility>

#include "codegen/language/meaning/statements/loops.hpp"
#include "codegen/language/meaning/statements/run.hpp"
#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {
namespace {

// Loops inside each other must soon meet the limit on operations, even if they are empty.
constexpr std::size_t operations_per_round = 16;
constexpr double max_rounds = double{max_operations} / operations_per_round;

struct Counting {
  Value first{Literal(0)};
  Value stop;
  Value step{Literal(1)};
};

Result<Counting> counting_of(Frame& frame, std::span<const syntax::Expression> written) {
  Counting counting;
  const std::array parts = {&counting.first, &counting.stop, &counting.step};
  for (std::size_t part = written.size() == 1 ? 1 : 0; const syntax::Expression& bound : written) {
    KERNPORT_LET(value, frame.value(bound));
    if (value.is_float() || !value.is_scalar())
      return frame.context().text.error(value.at, "the bounds of a loop must be integers");
    *parts[part++] = value;
  }
  if (const Literal* step = counting.step.literal(); step != nullptr && step->is_zero())
    return frame.context().text.error(counting.step.at, "a loop's step cannot be 0");
  return counting;
}

Value truth_value(Frame& frame, bool truth) {
  return {Typed{frame.typing.make(Op::constant, Type::boolean, {}, truth ? 1 : 0), Type::boolean}};
}

// The paths that `continue` meet the others at the end of the round. So must those that `break`,
// and only then do they leave the loop.
Result<> run_body(Frame& frame, const syntax::Statements& statements, bool has_continue, Place at) {
  if (!has_continue) return run_block(frame, statements, at);
  return frame.scoped([&]() -> Result<> {
    const Slot has_broken{Slot::variable, frame.new_variable()};
    frame.flow.set(has_broken, truth_value(frame, false));
    const Flow::Action leave_loop = std::exchange(frame.leave_loop, [&]() -> Result<> {
      frame.flow.set(has_broken, truth_value(frame, true));
      frame.flow.leave();
      return {};
    });
    const Result<> done = frame.flow.region(at, [&] { return run_block(frame, statements, at); });
    frame.leave_loop = leave_loop;
    KERNPORT_TRY(done);
    KERNPORT_LET(condition, condition_of(frame.typing, *frame.flow.find(has_broken)));
    return frame.flow.when(condition, at, leave_loop);
  });
}

Result<> run_round(Frame& frame, const syntax::For& loop, const Value& counter, Place at) {
  return frame.scoped([&]() -> Result<> {
    KERNPORT_TRY(frame.bind({Binding::counter, loop.counter, counter}));
    return run_body(frame, loop.statements, loop.has_continue, at);
  });
}

// `counter_in` gives the counter of each round, and nothing after the last.
Result<> unroll(Frame& frame, const syntax::For& loop, Place at,
                const std::function<std::optional<Value>(int round)>& counter_in) {
  Flow::Action outer = std::exchange(frame.leave_loop, [&frame]() -> Result<> {
    frame.flow.leave();
    return {};
  });
  KERNPORT_TRY(frame.flow.region(at, [&]() -> Result<> {
    for (int round = 0; !frame.flow.has_ended(); ++round) {
      const std::optional<Value> counter = counter_in(round);
      if (!counter) break;
      frame.context().operations.evaluated += operations_per_round;
      KERNPORT_TRY(run_round(frame, loop, *counter, at));
    }
    return {};
  }));
  frame.leave_loop = std::move(outer);
  return {};
}

Result<> unroll_range(Frame& frame, const syntax::For& loop, const Counting& counting, Place at) {
  const auto number = [](const Value& bound) {
    return static_cast<double>(bound.literal()->saturated());
  };
  if ((number(counting.stop) - number(counting.first)) / number(counting.step) > max_rounds)
    return frame.context().text.error(
        at, "this loop has too many rounds to be unrolled; write loop(...) for range(...)");
  const Literal& step = *counting.step.literal();
  std::optional<Literal> counter = *counting.first.literal();
  return unroll(frame, loop, at, [&](int round) -> std::optional<Value> {
    // A sum that outgrows a literal is past the stop as well.
    if (round > 0) counter = Literal::fold(Op::add, *counter, step);
    if (!counter || counter->compare(*counting.stop.literal()) != Literal(0).compare(step))
      return std::nullopt;
    return Value{*counter, at};
  });
}

Result<> unroll_items(Frame& frame, const syntax::For& loop, Place at) {
  KERNPORT_LET(items, frame.value(*loop.items));
  if (items.is_scalar())
    return frame.context().text.error(
        items.at, "'for' goes over range(...), loop(...), a vector or a matrix, not a scalar");
  return unroll(frame, loop, at, [&](int round) -> std::optional<Value> {
    if (round == items.dimensions().length()) return std::nullopt;
    return item_of(items, round);
  });
}

// A `return` leaves one loop at a time, and each loop passes it on.
Result<> pass_return_on(Frame& frame) {
  if (!frame.leave_loop) {
    frame.flow.leave();
    return {};
  }
  frame.flow.set({Slot::has_returned}, truth_value(frame, true));
  return frame.leave_loop();
}

Result<> run_loop(Frame& frame, Place at, const Flow::Action& loop) {
  if (frame.function == nullptr) return loop();
  if (!frame.leave_loop) frame.flow.set({Slot::has_returned}, truth_value(frame, false));
  KERNPORT_TRY(loop());
  KERNPORT_LET(has_returned, condition_of(frame.typing, *frame.flow.find({Slot::has_returned})));
  return frame.flow.when(has_returned, at, [&] { return pass_return_on(frame); });
}

}  // namespace

Result<> run(Frame& frame, const syntax::If& choice, Place at) {
  Flow::Fork fork = frame.flow.fork();
  const syntax::Statements* last = &choice.otherwise;
  for (const syntax::If::Branch& branch : choice.branches) {
    KERNPORT_LET(condition, frame.condition(branch.condition));
    const std::optional<bool> outcome = outcome_of(frame.typing.graph(), condition);
    if (outcome == true) {
      last = &branch.statements;
      break;
    }
    if (!outcome)
      KERNPORT_TRY(frame.flow.branch(fork, condition,
                                     [&] { return run_block(frame, branch.statements, at); }));
  }
  KERNPORT_TRY(run_block(frame, *last, at));
  return frame.flow.join(std::move(fork), at);
}

Result<> run(Frame& frame, const syntax::For& loop, Place at) {
  if (loop.items) return run_loop(frame, at, [&] { return unroll_items(frame, loop, at); });
  KERNPORT_LET(counting, counting_of(frame, loop.bounds));
  if (loop.may_unroll && counting.first.literal() && counting.stop.literal() &&
      counting.step.literal())
    return run_loop(frame, at, [&] { return unroll_range(frame, loop, counting, at); });

  Step opening{Step::loop};
  for (const Value* bound : {&counting.first, &counting.stop, &counting.step})
    KERNPORT_TRY(syntax::append(opening.operands, frame.typing.operand(*bound, Type::i64)));
  return run_loop(frame, at, [&] {
    return run_time_loop(frame, opening, loop.statements, at, [&](std::optional<Expr> counter) {
      const Value value{Typed{*counter, Type::i64}, at};
      frame.draft->lets.emplace_back(value, loop.counter.text);
      return run_round(frame, loop, value, at);
    });
  });
}

Result<> run(Frame& frame, const syntax::While& loop, Place at) {
  const auto round = [&](std::optional<Expr>) -> Result<> {
    KERNPORT_LET(condition, frame.condition(loop.condition));
    KERNPORT_TRY(
        frame.flow.when(opposite(frame.typing, condition), at, [&] { return frame.leave_loop(); }));
    return run_body(frame, loop.statements, loop.has_continue, at);
  };
  return run_loop(
      frame, at, [&] { return run_time_loop(frame, {Step::forever}, loop.statements, at, round); });
}

Result<> run(Frame& frame, const syntax::Break&, Place at) {
  if (!frame.leave_loop) return frame.context().text.error(at, "this 'break' is in no loop");
  return frame.leave_loop();
}

Result<> run(Frame& frame, const syntax::Continue&, Place at) {
  if (!frame.leave_loop) return frame.context().text.error(at, "this 'continue' is in no loop");
  frame.flow.leave();
  return {};
}

Result<> run(Frame& frame, const syntax::Return& exit, Place at) {
  const Text& text = frame.context().text;
  if (frame.function == nullptr)
    return text.error(at, "only a function returns; in a kernel, put the rest under an 'if'");
  KERNPORT_LET(value, frame.value(exit.value));
  if (!frame.result) frame.result = value.dimensions();
  if (frame.result != value.dimensions())
    return text.error(value.at, "{} returns {} here, but {} before",
                      quote(frame.function->name.text), describe(value.dimensions()),
                      describe(*frame.result));
  for (int component = 0; const Value& scalar : value.scalars())
    frame.flow.set({Slot::result, 0, component++}, scalar);
  return pass_return_on(frame);
}

}  // namespace kernport::codegen::language
