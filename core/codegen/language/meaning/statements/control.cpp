// Conditions, loops, and the ways out of them.
#include <utility>

#include "codegen/language/meaning/operators.hpp"
#include "codegen/language/meaning/statements/loops.hpp"
#include "codegen/language/meaning/statements/run.hpp"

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

Result<> run_round(Frame& frame, const syntax::For& loop, const Value& counter, Place at) {
  return frame.scoped([&]() -> Result<> {
    KERNPORT_TRY(frame.bind({Binding::counter, loop.counter, counter}));
    return run_block(frame, loop.statements, at);
  });
}

Result<> unroll(Frame& frame, const syntax::For& loop, const Counting& counting, Place at) {
  const auto number = [](const Value& bound) {
    return static_cast<double>(bound.literal()->saturated());
  };
  if ((number(counting.stop) - number(counting.first)) / number(counting.step) > max_rounds)
    return frame.context().text.error(
        at, "this loop has too many rounds to be unrolled; write loop(...) for range(...)");
  Flow::Action outer = std::exchange(frame.leave_loop, [&frame]() -> Result<> {
    frame.flow.leave();
    return {};
  });
  const std::strong_ordering onward = Literal(0).compare(*counting.step.literal());
  KERNPORT_TRY(frame.flow.region(at, [&]() -> Result<> {
    Value counter = counting.first;
    while (!frame.flow.has_ended() &&
           counter.literal()->compare(*counting.stop.literal()) == onward) {
      frame.context().operations.evaluated += operations_per_round;
      KERNPORT_TRY(run_round(frame, loop, counter, at));
      KERNPORT_TRY(
          syntax::set(counter, arithmetic(frame.typing, Op::add, counter, counting.step, at)));
    }
    return {};
  }));
  frame.leave_loop = std::move(outer);
  return {};
}

void set_has_returned(Frame& frame, bool truth) {
  const Expr expr = frame.typing.make(Op::constant, Type::boolean, {}, truth ? 1 : 0);
  frame.flow.set({Slot::has_returned}, {Typed{expr, Type::boolean}});
}

// A `return` leaves one loop at a time, and each loop passes it on.
Result<> pass_return_on(Frame& frame) {
  if (!frame.leave_loop) {
    frame.flow.leave();
    return {};
  }
  set_has_returned(frame, true);
  return frame.leave_loop();
}

Result<> run_loop(Frame& frame, Place at, const Flow::Action& loop) {
  if (frame.function == nullptr) return loop();
  if (!frame.leave_loop) set_has_returned(frame, false);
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
      KERNPORT_TRY(frame.flow.branch(fork, condition, at,
                                     [&] { return run_block(frame, branch.statements, at); }));
  }
  KERNPORT_TRY(run_block(frame, *last, at));
  return frame.flow.join(std::move(fork), at);
}

Result<> run(Frame& frame, const syntax::For& loop, Place at) {
  KERNPORT_LET(counting, counting_of(frame, loop.bounds));
  if (loop.may_unroll && counting.first.literal() && counting.stop.literal() &&
      counting.step.literal())
    return run_loop(frame, at, [&] { return unroll(frame, loop, counting, at); });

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
    return run_block(frame, loop.statements, at);
  };
  return run_loop(
      frame, at, [&] { return run_time_loop(frame, {Step::forever}, loop.statements, at, round); });
}

Result<> run(Frame& frame, const syntax::Break&, Place at) {
  if (!frame.leave_loop) return frame.context().text.error(at, "this 'break' is in no loop");
  return frame.leave_loop();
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
