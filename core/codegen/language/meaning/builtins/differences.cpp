#include "codegen/language/meaning/builtins/differences.hpp"

#include "codegen/language/meaning/builtins/weights.hpp"
#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/values/formula.hpp"
#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

constexpr int highest_derivative = 32;
constexpr int highest_order = 64;

Stencil central(int derivative, int order) {
  const int radius = (derivative - 1) / 2 + order / 2;
  return {derivative, -radius, radius};
}

Stencil central_slope(int order) { return central(1, order); }

template <int derivative>
Stencil onto_low_face(int order) {
  return {derivative, -order / 2, order / 2 - 1, -1};
}

// The low faces of this cell and the next lie around this cell as cells do around its high face.
template <int derivative>
Stencil onto_cell(int order) {
  return {derivative, 1 - order / 2, order / 2, 1};
}

Stencil mirrored(const Stencil& stencil) {
  return {stencil.derivative, -stencil.last, -stencil.first};
}

bool is_exactly(const Value& value, int whole) {
  const Literal* literal = value.literal();
  return literal && literal->is_finite() && std::is_eq(literal->compare(Literal(whole)));
}

// One call, with its first argument in floats. Axes are those of the kernel's grid.
class Differences {
 public:
  static Result<Differences> of(const Invocation& call, bool is_one_sided = false) {
    Differences made(call);
    KERNPORT_TRY(made.take_operand());
    KERNPORT_TRY(made.take_options(is_one_sided));
    return made;
  }

  const Value& operand() const { return operand_; }
  int axes() const { return axes_; }
  int derivative() const { return derivative_; }
  int order() const { return order_; }
  bool has_one_spacing() const { return spacing_.is_scalar(); }

  Result<int> axis(const Value& written) const {
    return literal_between(call_.context(), written, "an axis of these fields", 0, axes_ - 1);
  }

  // The stencil along each of some axes, added up, for a spacing of 1. Cells of one weight are
  // added before they are multiplied.
  Formula weighted(const Value& x, const Stencil& stencil, int first_axis, int count = 1) const {
    const int cells = stencil.cells();
    call_.context().operations.evaluated +=
        static_cast<std::size_t>(cells * cells) * (stencil.derivative + 1);
    const std::vector<Literal> weights = weights_of(stencil);
    std::optional<Formula> sum;
    for (int at = stencil.is_symmetric() ? cells / 2 : 0; at < cells; ++at) {
      const int cell = stencil.first + at;
      const int twin = stencil.is_symmetric() ? stencil.last - at : cell;
      const auto along = [&](int next) {
        const Formula near = moved(x, first_axis + next, cell);
        if (twin == cell) return near;
        return near.with(stencil.derivative % 2 == 0 ? Op::add : Op::subtract,
                         moved(x, first_axis + next, twin));
      };
      const Literal& weight = weights[static_cast<std::size_t>(at)];
      if (weight.is_zero()) continue;
      const Formula term = cell == 0 && twin == 0
                               ? times(number(weight) * number(Literal(count)), along(0))
                               : times(number(weight), sum_over(count, along));
      sum = sum ? *sum + term : term;
    }
    return *sum;
  }

  // Times 1 / h ** derivative, which a kernel computes once.
  Formula scaled(const Formula& sum, int derivative, int axis) const {
    if (derivative == 0) return sum;
    const Formula h = formula(has_one_spacing() ? spacing_ : item_of(spacing_, axis));
    Formula power = h;
    for (int factors = 1; factors < derivative; ++factors) power = power * h;
    return times(number(Literal(1)) / power, sum);
  }

  Formula along(const Value& x, const Stencil& stencil, int axis) const {
    return scaled(weighted(x, stencil, axis), stencil.derivative, axis);
  }

  // Of what `item` gives for each axis.
  template <class Item>
  Result<Value> list(Item item) const {
    std::vector<Value> items;
    for (int axis = 0; axis < axes_; ++axis) {
      KERNPORT_LET(next, item(axis).result);
      items.push_back(next);
    }
    return list_of(call_.context(), items, call_.name.at);
  }

  Failure takes(std::string_view wanted) const {
    return call_.typing.text().error(operand_.at, "on {}, '{}' takes {}, not {}",
                                     count_of(axes_, "axis", "axes"), call_.name.text, wanted,
                                     describe(operand_.dimensions()));
  }

  Result<> require_item_for_each_axis() const {
    if (operand_.dimensions().length() == axes_) return {};
    return takes("a component or a row for each axis");
  }

 private:
  explicit Differences(const Invocation& call)
      : call_(call), axes_(call.scope.axes(call.context().program)), operand_(call.arguments[0]) {}

  Formula formula(Result<Value> value) const {
    return {&call_.typing, call_.name.at, std::move(value)};
  }
  Formula number(const Literal& literal) const { return formula(Value{literal, call_.name.at}); }

  static Formula times(const Formula& factor, const Formula& x) {
    if (factor.result && is_exactly(*factor.result, 1)) return x;
    return factor.result && is_exactly(*factor.result, -1) ? -x : factor * x;
  }

  Formula moved(const Value& x, int axis, int cells) const {
    PerAxis<int> offset{};
    offset[call_.context().program.rank - axes_ + axis] = cells;
    return formula(call_.evaluator.offsets().apply(call_.scope, x, offset, {"", operand_.at}));
  }

  // A difference of integers could wrap.
  Result<> take_operand() {
    const auto as_float = [&](std::span<const Value> x) -> Result<Value> {
      if (x[0].is_float()) return x[0];
      return (formula(x[0]) * number(Literal(1).as_float())).result;
    };
    KERNPORT_LET(floats, element_wise(call_.context(), {&operand_, 1}, operand_.at, as_float));
    operand_.form = floats.form;
    return {};
  }

  Result<int> option(std::string_view name, std::string_view what, int least, int most) const {
    const Value* given = call_.option(name);
    return given != nullptr ? literal_between(call_.context(), *given, what, least, most) : least;
  }

  Result<> take_options(bool is_one_sided) {
    const Text& text = call_.typing.text();
    KERNPORT_LET(derivative, option("n", "the number of derivatives", 1, highest_derivative));
    KERNPORT_LET(order, option("order", "the order", is_one_sided ? 1 : 2, highest_order));
    if (!is_one_sided && order % 2 != 0)
      return text.error(call_.option("order")->at, "the order of '{}' must be even, not {}",
                        call_.name.text, order);
    derivative_ = derivative;
    order_ = order;

    if (const Value* given = call_.option("h")) spacing_ = *given;
    if (!has_one_spacing() && spacing_.dimensions() != Dimensions{axes_})
      return text.error(spacing_.at, "the spacing is a scalar or {}, not {}",
                        describe(Dimensions{axes_}), describe(spacing_.dimensions()));
    for (const Value& h : spacing_.scalars())
      if (is_exactly(h, 0)) return text.error(spacing_.at, "the spacing cannot be 0");
    return {};
  }

  const Invocation& call_;
  int axes_;
  Value operand_;
  Value spacing_{Literal(1)};
  int derivative_ = 1;
  int order_ = 2;
};

Result<Value> central_difference(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  KERNPORT_LET(axis, of.axis(call.arguments[1]));
  return of.along(of.operand(), central(of.derivative(), of.order()), axis).result;
}

template <bool is_forward>
Result<Value> one_sided_difference(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call, true));
  KERNPORT_LET(axis, of.axis(call.arguments[1]));
  const Stencil forward{of.derivative(), 0, of.derivative() + of.order() - 1};
  return of.along(of.operand(), is_forward ? forward : mirrored(forward), axis).result;
}

// One or two more cells upwind than downwind: with all of them upwind, high orders are unstable.
Result<Value> upwind_difference(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call, true));
  KERNPORT_LET(axis, of.axis(call.arguments[1]));
  const Stencil from_below{1, -(of.order() / 2 + 1), (of.order() - 1) / 2};
  KERNPORT_LET(below, of.weighted(of.operand(), from_below, axis).result);
  KERNPORT_LET(above, of.weighted(of.operand(), mirrored(from_below), axis).result);

  const Place at = call.name.at;
  KERNPORT_LET(rises,
               infix(call.typing, {Token::greater, at}, call.arguments[2], {Literal(0), at}));
  KERNPORT_LET(condition, call.typing.cast(rises, Type::boolean));
  const Result<Value> chosen =
      element_wise(call.context(), std::array{below, above}, at, [&](std::span<const Value> pair) {
        return either(call.typing, condition, pair[0], pair[1], at);
      });
  return of.scaled({&call.typing, at, chosen}, 1, axis).result;
}

Result<Value> laplacian(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  const Stencil stencil = central(2, of.order());
  if (of.has_one_spacing())
    return of.scaled(of.weighted(of.operand(), stencil, 0, of.axes()), 2, 0).result;
  return sum_over(of.axes(), [&](int axis) { return of.along(of.operand(), stencil, axis); })
      .result;
}

template <Stencil (*stencil)(int)>
Result<Value> along_each_axis(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  if (of.operand().dimensions().is_matrix()) return of.takes("a scalar or a vector");
  return of.list([&](int axis) { return of.along(of.operand(), stencil(of.order()), axis); });
}

template <Stencil (*stencil)(int)>
Result<Value> divergence(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  KERNPORT_TRY(of.require_item_for_each_axis());
  const Formula sum = sum_over(of.axes(), [&](int axis) {
    const Formula term = of.weighted(item_of(of.operand(), axis), stencil(of.order()), axis);
    return of.has_one_spacing() ? term : of.scaled(term, 1, axis);
  });
  return of.has_one_spacing() ? of.scaled(sum, 1, 0).result : sum.result;
}

Result<Value> cell_mean(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  KERNPORT_TRY(of.require_item_for_each_axis());
  return of.list([&](int axis) {
    return of.along(item_of(of.operand(), axis), onto_cell<0>(of.order()), axis);
  });
}

Result<Value> curl(const Invocation& call) {
  KERNPORT_LET(of, Differences::of(call));
  if (of.axes() != 2 && of.axes() != 3)
    return call.typing.text().error(call.name.at, "'curl' needs 2 or 3 axes, not {}", of.axes());
  if (const Dimensions wanted{of.axes()}; of.operand().dimensions() != wanted)
    return of.takes(describe(wanted));
  const Stencil slope = central_slope(of.order());
  const auto turn = [&](int i, int j) {
    return of.along(item_of(of.operand(), j), slope, i) -
           of.along(item_of(of.operand(), i), slope, j);
  };
  if (of.axes() == 2) return turn(0, 1).result;
  return of.list([&](int axis) { return turn((axis + 1) % 3, (axis + 2) % 3); });
}

}  // namespace

Forms difference_forms() {
  Forms forms = {
      {"diff", {central_difference, {"x", "axis"}, {"n", "order", "h"}}},
      {"forward_diff", {one_sided_difference<true>, {"x", "axis"}, {"n", "order", "h"}}},
      {"backward_diff", {one_sided_difference<false>, {"x", "axis"}, {"n", "order", "h"}}},
      {"upwind_diff", {upwind_difference, {"x", "axis", "velocity"}, {"order", "h"}}},
      {"laplacian", {laplacian, {"x"}, {"order", "h"}}},
      {"grad", {along_each_axis<central_slope>, {"x"}, {"order", "h"}}},
      {"div", {divergence<central_slope>, {"v"}, {"order", "h"}}},
      {"curl", {curl, {"v"}, {"order", "h"}}},
      {"face_grad", {along_each_axis<onto_low_face<1>>, {"x"}, {"order", "h"}}},
      {"face_mean", {along_each_axis<onto_low_face<0>>, {"x"}, {"order"}}},
      {"flux_div", {divergence<onto_cell<1>>, {"flux"}, {"order", "h"}}},
      {"cell_mean", {cell_mean, {"flux"}, {"order"}}},
  };
  for (auto& [name, form] : forms) form.needs_kernel = true;
  return forms;
}

}  // namespace kernport::codegen::language
