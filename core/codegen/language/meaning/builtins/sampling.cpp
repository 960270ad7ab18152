#include "codegen/language/meaning/builtins/sampling.hpp"

#include "codegen/language/meaning/builtins/filter.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"
#include "codegen/language/meaning/values/expansions.hpp"

namespace kernport::codegen::language {
namespace {

// Leaves room in an i64 for the cells around it.
constexpr std::int64_t farthest_coordinate = std::int64_t{1} << 62;

// A coordinate: the index at or below it, and how far past that it lies.
struct Between {
  Formula index;
  Formula fraction;
};

// Where a call samples.
struct Sample {
  int field = 0;
  Type type = Type::f64;
  std::vector<Between> axes = {};
};

Result<Between> split_coordinate(const Invocation& call, const Value& coordinate, Type type) {
  const Formula limit = formula_of(call, Value{Literal(farthest_coordinate), call.name.at});
  const Formula x =
      converted(formula_of(call, coordinate), type).with(Op::max, -limit).with(Op::min, limit);
  KERNPORT_LET(held, x.result);
  const Formula below = formula_of(
      call, call.typing.apply(call_of("floor"), Domain::floats, {&held, 1}, call.name.at));
  return Between{converted(below, Type::i64), x - below};
}

Result<Sample> sample_of(const Invocation& call) {
  KERNPORT_LET(field, subject_field(call));
  const std::vector<Value> coordinates = places_in(call);
  const Field& declared = call.context().field(field);
  const int rank = rank_of(call.context().program, declared);
  if (std::ssize(coordinates) != rank)
    return call.typing.text().error(call.name.at, "{} has {}, so it takes {}, not {}",
                                    quote(declared.name), count_of(rank, "axis", "axes"),
                                    count_of(rank, "coordinate", "coordinates"),
                                    coordinates.size());
  KERNPORT_LET(type, filter_type(call, field, coordinates));
  Sample sample{field, type};
  for (const Value& coordinate : coordinates) {
    KERNPORT_LET(between, split_coordinate(call, coordinate, type));
    sample.axes.push_back(between);
  }
  return sample;
}

// Catmull and Rom's spline, in differences from the second cell, so that a constant stays exact.
Taps cubic_taps(const Invocation& call, const Between& between) {
  const auto number = [&call](int whole) { return formula_of(call, whole); };
  const auto spline = [number, t = between.fraction](std::span<const Formula> cells) {
    const Formula p = cells[0] - cells[1];
    const Formula q = cells[2] - cells[1];
    const Formula r = cells[3] - cells[1];
    const Formula slope = q - p;
    const Formula twice_p = number(2) * p;
    const Formula bend = twice_p + number(4) * q - r;
    const Formula rise = r - p;
    const Formula twist = rise - number(3) * q;
    const Formula half_t = t / number(2);
    return cells[1] + half_t * (slope + t * (bend + t * twist));
  };
  return {between.index - number(1), 4, spline};
}

}  // namespace

Result<Value> sample_nearest(const Invocation& call) {
  KERNPORT_LET(sample, sample_of(call));
  std::vector<Value> indices;
  for (const Between& between : sample.axes) {
    // Adding a half to the coordinate could round it up to the next whole number.
    const Formula rounds_up = converted(between.fraction * formula_of(call, 2), Type::i64)
                                  .with(Op::min, formula_of(call, 1));
    KERNPORT_LET(index, (between.index + rounds_up).result);
    indices.push_back(index);
  }
  return for_components(call, sample.field, [&](const Cell& cell) {
    return call.scope.read_element(call.typing, cell, indices);
  });
}

Result<Value> sample_linear(const Invocation& call) {
  KERNPORT_LET(sample, sample_of(call));
  std::vector<Taps> axes;
  for (const Between& between : sample.axes)
    axes.push_back(linear_taps(between.index, between.fraction));
  return filter(call, sample.field, sample.type, axes);
}

Result<Value> sample_cubic(const Invocation& call) {
  KERNPORT_LET(sample, sample_of(call));
  std::vector<Taps> axes;
  for (const Between& between : sample.axes) axes.push_back(cubic_taps(call, between));
  return filter(call, sample.field, sample.type, axes);
}

}  // namespace kernport::codegen::language
