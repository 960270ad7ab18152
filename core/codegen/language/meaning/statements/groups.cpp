#include "codegen/language/meaning/statements/groups.hpp"

#include <numeric>

#include "codegen/language/meaning/statements/run.hpp"
#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

constexpr int max_group_items = 1024;
constexpr int max_shared_bytes = 1 << 20;  // more than any device has
constexpr std::size_t max_meetings = 4096;

std::int64_t product_of(std::span<const int> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::int64_t{1},
                         [](std::int64_t product, int length) {
                           return std::min<std::int64_t>(product * length, max_shared_bytes + 1);
                         });
}

Result<std::vector<int>> lengths_of(Frame& frame, std::span<const syntax::Expression> written,
                                    std::string_view what, int most) {
  std::vector<int> lengths;
  for (const syntax::Expression& expression : written) {
    KERNPORT_LET(value, frame.value(expression));
    KERNPORT_TRY(syntax::append(lengths, literal_between(frame.context(), value, what, 1, most)));
  }
  return lengths;
}

Result<> require_group(Scope& scope, const Text& text, syntax::Name name) {
  if (scope.kernel()->group) return {};
  return text.error(name.at, "{} needs a kernel with a group, as in 'kernel k group [8, 32]'",
                    quote(name.text));
}

Result<> add_meeting(Frame& frame, Place at) {
  std::vector<Place>& meetings = frame.draft->steps.meetings;
  meetings.push_back(at);
  if (meetings.size() <= max_meetings) return {};
  return frame.context().text.error(
      at, "the kernel has more than {} barriers and shuffles, which is the limit; use loop(...)",
      max_meetings);
}

Expr with_number(Typing& typing, Op op, Expr index, int number) {
  return typing.make(op, Type::i64, {index, typing.constant(Literal(number), Type::i64)});
}

template <Op op>
Result<Value> place_in_group(const Invocation& call) {
  KERNPORT_TRY(require_group(call.scope, call.typing.text(), call.name));
  KERNPORT_LET(axis, own_axis(call, call.arguments[0]));
  const Expr index = with_number(call.typing, op, call.scope.coordinate(call.typing, axis),
                                 (*call.scope.kernel()->group)[axis]);
  return Value{Typed{index, Type::i64}, call.name.at};
}

// One use of a subgroup operation.
class Subgroup {
 public:
  static Result<Subgroup> of(const Invocation& call) {
    KERNPORT_TRY(require_group(call.scope, call.typing.text(), call.name));
    const std::int64_t items = product_of(*call.scope.kernel()->group);
    if (items % subgroup_items != 0)
      return call.typing.text().error(call.name.at,
                                      "{} needs a group whose items are a multiple of {}, not {}",
                                      quote(call.name.text), subgroup_items, items);
    return Subgroup(dynamic_cast<Frame&>(call.scope), call.name.at);
  }

  Expr lane() const {
    const PerAxis<int>& group = *frame_.kernel()->group;
    std::optional<Expr> item;
    for (int axis = max_rank - 1, below = 1; below % subgroup_items != 0; below *= group[axis--]) {
      if (group[axis] == 1) continue;
      Expr own = with_number(typing_, Op::modulo, frame_.coordinate(typing_, axis), group[axis]);
      if (below > 1) own = with_number(typing_, Op::multiply, own, below);
      item = item ? typing_.make(Op::add, Type::i64, {own, *item}) : own;
    }
    return with_number(typing_, Op::bit_and, *item, subgroup_items - 1);
  }

  Result<Expr> shuffle(Expr value, Expr from) const {
    KERNPORT_TRY(add_meeting(frame_, at_));
    return frame_.draft->steps.give({Step::shuffle, {value, from}}, typing_.graph()[value].type,
                                    frame_.flow.guard());
  }

  // A butterfly: the two items of a pair compute the same, so all end with the same bits.
  Result<Expr> combine(Op op, Expr value) const {
    for (int distance = subgroup_items / 2; distance > 0; distance /= 2) {
      KERNPORT_LET(other, shuffle(value, with_number(typing_, Op::bit_xor, lane(), distance)));
      value = typing_.make(op, typing_.graph()[value].type, {value, other});
    }
    return value;
  }

  Result<Expr> scan(Expr value) const {
    const Type type = typing_.graph()[value].type;
    for (int distance = 1; distance < subgroup_items; distance *= 2) {
      KERNPORT_LET(earlier, shuffle(value, with_number(typing_, Op::subtract, lane(), distance)));
      const Expr is_first = typing_.make(Op::less, Type::boolean,
                                         {lane(), typing_.constant(Literal(distance), Type::i64)});
      value = typing_.make(Op::select, type,
                           {is_first, value, typing_.make(Op::add, type, {earlier, value})});
    }
    return value;
  }

 private:
  Subgroup(Frame& frame, Place at) : frame_(frame), typing_(frame.typing), at_(at) {}

  Frame& frame_;
  Typing& typing_;
  Place at_;
};

// On each component of the first argument. With `as_truth`, that is 0 or 1, and gives a bool.
Result<Value> across_subgroup(const Invocation& call, bool as_truth,
                              const std::function<Result<Expr>(const Subgroup&, Expr)>& operation) {
  Typing& typing = call.typing;
  KERNPORT_LET(subgroup, Subgroup::of(call));
  const Value& whole = call.arguments[0];
  return generate(call.context(), whole.dimensions(), call.name.at, [&](int at) -> Result<Value> {
    Value value = whole.scalars()[at];
    if (as_truth) {
      KERNPORT_LET(truth, typing.cast(value, Type::boolean));
      value.form = Typed{truth, Type::boolean};
    }
    KERNPORT_LET(number, typing.settle(value));
    KERNPORT_LET(result, operation(subgroup, number.expr));
    return Value{typing.widen(as_truth ? typing.convert(result, Type::boolean) : result)};
  });
}

Result<Value> subgroup_index(const Invocation& call) {
  KERNPORT_LET(subgroup, Subgroup::of(call));
  return Value{Typed{subgroup.lane(), Type::i64}, call.name.at};
}

Result<Value> subgroup_shuffle(const Invocation& call) {
  KERNPORT_LET(from, indices_into(call.typing, call.name, 1, std::span(call.arguments).last(1)));
  return across_subgroup(call, call.arguments[0].is_bool(), [&](const Subgroup& subgroup, Expr x) {
    return subgroup.shuffle(x, from.front());
  });
}

template <Op op, bool as_truth = false>
Result<Value> subgroup_combine(const Invocation& call) {
  return across_subgroup(call, as_truth,
                         [](const Subgroup& subgroup, Expr x) { return subgroup.combine(op, x); });
}

Result<Value> subgroup_scan(const Invocation& call) {
  return across_subgroup(call, false,
                         [](const Subgroup& subgroup, Expr x) { return subgroup.scan(x); });
}

}  // namespace

Result<> set_group(Frame& frame, const syntax::Kernel& written) {
  const Text& text = frame.context().text;
  const Place at = written.group.front().at;
  if (written.list || !written.over.empty())
    return text.error(at, "a kernel with a group covers its whole grid, so it takes no 'over'");
  const int axes = frame.draft->cells.axes();
  if (std::ssize(written.group) != axes)
    return text.error(at, "the kernel's grid has {}, so its group takes {}, not {}",
                      count_of(axes, "axis", "axes"), count_of(axes, "length", "lengths"),
                      written.group.size());
  KERNPORT_LET(lengths, lengths_of(frame, written.group, "a group's length", max_group_items));
  if (product_of(lengths) > max_group_items)
    return text.error(at, "a group has at most {} items", max_group_items);
  PerAxis<int>& group = frame.kernel()->group.emplace(PerAxis<int>{1, 1, 1, 1});
  std::ranges::copy(lengths, group.begin() + frame.context().program.rank - axes);
  return {};
}

Forms group_forms() {
  const auto form = [](auto* meaning, std::vector<std::string_view> parameters) {
    return Form{.meaning = meaning, .required = std::move(parameters), .needs_kernel = true};
  };
  return {{"local_index", form(&place_in_group<Op::modulo>, {"axis"})},
          {"group_index", form(&place_in_group<Op::floor_divide>, {"axis"})},
          {"subgroup_index", form(&subgroup_index, {})},
          {"subgroup_shuffle", form(&subgroup_shuffle, {"x", "lane"})},
          {"subgroup_sum", form(&subgroup_combine<Op::add>, {"x"})},
          {"subgroup_min", form(&subgroup_combine<Op::min>, {"x"})},
          {"subgroup_max", form(&subgroup_combine<Op::max>, {"x"})},
          {"subgroup_any", form(&subgroup_combine<Op::bit_or, true>, {"x"})},
          {"subgroup_all", form(&subgroup_combine<Op::bit_and, true>, {"x"})},
          {"subgroup_scan", form(&subgroup_scan, {"x"})}};
}

Result<> run(Frame& frame, const syntax::Shared& shared, Place at) {
  const Text& text = frame.context().text;
  KERNPORT_TRY(require_kernel(frame, "have a shared array", at));
  KERNPORT_TRY(require_group(frame, text, {"shared", at}));
  if (frame.context().open_blocks > 1)
    return text.error(at,
                      "a shared array lasts for the whole kernel; declare it outside this block");
  if (shared.shape.size() > max_rank)
    return text.error(shared.shape[max_rank].at, "a shared array has at most {} axes", max_rank);
  KERNPORT_LET(type, type_of_local(frame, shared.type));
  KERNPORT_LET(shape, lengths_of(frame, shared.shape, "a shared array's length", max_shared_bytes));
  for (const syntax::Name name : shared.names) {
    const int local = frame.draft->steps.add_local({std::string(name.text), widened(type), shape});
    KERNPORT_TRY(frame.bind({.kind = Binding::shared, .name = name, .which = local, .type = type}));
    frame.draft->shared_bytes += product_of(shape) * size_of(widened(type));
    if (frame.draft->shared_bytes > max_shared_bytes)
      return text.error(name.at, "the shared arrays take more than 1 MiB, which no device has");
  }
  return {};
}

Result<> run(Frame& frame, const syntax::Barrier&, Place at) {
  KERNPORT_TRY(require_kernel(frame, "wait at a barrier", at));
  KERNPORT_TRY(require_group(frame, frame.context().text, {"barrier", at}));
  frame.draft->steps.add({Step::barrier}, frame.flow.guard());
  return add_meeting(frame, at);
}

}  // namespace kernport::codegen::language
