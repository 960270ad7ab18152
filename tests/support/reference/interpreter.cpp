// Blocks, kernels, cells and reads beyond the edge.
#include "support/reference/interpreter.hpp"

#include <algorithm>
#include <stdexcept>

#include "codegen/ir/functions.hpp"
#include "support/reference/coverage.hpp"
#include "support/reference/noise.hpp"
#include "support/reference/operations.hpp"

namespace kernport::test {
namespace {

using namespace codegen;

// Where a read beyond the edge comes to rest.
struct Folded {
  std::int64_t index = 0;
  std::int64_t folds = 0;
  std::int64_t distance = 0;  // between each place and its image, over all folds
};

Folded fold(Rule::Kind kind, std::int64_t index, std::int64_t extent) {
  const bool about_the_cell = kind == Rule::mirror || kind == Rule::odd_mirror;
  Folded folded{index};
  while (folded.index < 0 || folded.index >= extent) {
    const std::int64_t inward = folded.index < 0 ? 1 : -1;
    const std::int64_t edge = folded.index < 0 ? 0 : extent - 1;
    const std::int64_t beyond = std::abs(folded.index - edge) - 1;
    if (kind == Rule::periodic)
      folded.index += inward * extent;
    else if (kind == Rule::nearest || (about_the_cell && extent == 1))
      folded.index = edge;
    else
      folded.index = edge + inward * (about_the_cell ? beyond + 1 : beyond);
    folded.folds += 1;
    folded.distance += 2 * beyond + 1;
  }
  return folded;
}

std::size_t element_of(const Field& field, int component, const Place& cell, const Shape& shape) {
  return position_of(cell, shape) * std::size_t(std::max(field.components, 1)) +
         std::size_t(component);
}

// The values of a kernel's expressions in one cell.
class Evaluator {
 public:
  Evaluator(const Program& program, const Kernel& kernel, const State& state, const Place& cell)
      : program_(program), kernel_(kernel), state_(state), cell_(cell) {}

  Number operator()(Expr expr) {
    std::optional<Number>& known = known_.at(Graph::position(expr));
    if (!known) known = evaluate(expr);
    if (known->type != kernel_.graph[expr].type)
      throw std::logic_error("a node of kernel " + kernel_.name + " has the wrong type");
    return *known;
  }

 private:
  Number evaluate(Expr expr) {
    const Node node = kernel_.graph[expr];
    const auto operand = [&](int which) {
      return (*this)(kernel_.graph.operand(expr, std::min(which, node.operand_count - 1)));
    };
    const auto draw = [&] {
      return Draw{kernel_.name, std::uint32_t(node.payload), operand(0).bits, state_.iteration,
                  cell_};
    };
    switch (node.op) {
      case Op::constant: return {node.type, node.payload};
      case Op::parameter: return convert(state_.parameters.at(node.payload), node.type);
      case Op::access: return read(kernel_.accesses.at(node.payload));
      case Op::index: return Number::of(Type::i64, cell_.at(node.payload));
      case Op::extent: return Number::of(Type::i64, state_.shape.at(node.payload));
      case Op::iteration: return {Type::i64, state_.iteration};
      case Op::uniform: return uniform(node.type, draw());
      case Op::normal: return normal(node.type, draw());
      case Op::convert: return convert(operand(0), node.type);
      case Op::select: return operand(operand(0).bits != 0 ? 1 : 2);
      case Op::call:
        return call_function(functions.at(node.payload).name, operand(0), operand(1), operand(2));
      default: return compute(node.op, operand(0), operand(1));
    }
  }

  Number read(const Access& access) {
    Place place = cell_;
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] += access.offset.at(axis);
    return read_extended(kernel_.sources.at(access.source), place, place.size());
  }

  // The cell at the edge that a read crosses along `leaving`.
  Place landing(const Source& source, Place place, std::size_t leaving) const {
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      const Rule::Kind kind = rule_of(source, int(axis), place[axis] > 0).kind;
      const bool stops = axis == leaving || kind == Rule::constant;
      place[axis] = fold(stops ? Rule::nearest : kind, place[axis], state_.shape[axis]).index;
    }
    return place;
  }

  // Reads the source as it is once its first `axes` axes have been extended.
  Number read_extended(const Source& source, Place& place, std::size_t axes) {
    const Field& field = program_.fields.at(source.field);
    const Type type = widened(field.type);
    if (axes == 0) {
      const Numbers& cells = state_.fields.at(source.field);
      return convert(cells[element_of(field, source.component, place, state_.shape)], type);
    }
    const std::size_t axis = axes - 1;
    const std::int64_t extent = state_.shape[axis];
    if (place[axis] >= 0 && place[axis] < extent) return read_extended(source, place, axis);

    const Rule& rule = place[axis] < 0 ? source.rules.at(axis).low : source.rules.at(axis).high;
    const auto value = [&, edge = landing(source, place, axis)] {
      return Evaluator(program_, kernel_, state_, edge)(rule.value);
    };
    if (rule.kind == Rule::constant) return value();
    const Folded folded = fold(rule.kind, place[axis], extent);
    place[axis] = folded.index;
    const Number image = read_extended(source, place, axis);
    if ((rule.kind == Rule::dirichlet || rule.kind == Rule::odd_mirror) && folded.folds % 2 == 1) {
      const Number face = value();
      return compute(Op::subtract, compute(Op::add, face, face), image);
    }
    if (rule.kind == Rule::neumann) {
      const Number distance = number_of(type, Exact(folded.distance));
      return compute(Op::add, image, compute(Op::multiply, distance, value()));
    }
    return image;
  }

  const Program& program_;
  const Kernel& kernel_;
  const State& state_;
  const Place& cell_;
  std::vector<std::optional<Number>> known_{kernel_.graph.size()};
};

struct Combiner {
  Op op;
  Exact identity;  // saturates to an integer's extremes
};

Combiner combiner_of(Reducer reducer) {
  constexpr Exact infinity = std::numeric_limits<Exact>::infinity();
  switch (reducer) {
    case Reducer::sum: return {Op::add, 0};
    case Reducer::product: return {Op::multiply, 1};
    case Reducer::min: return {Op::min, infinity};
    default: return {Op::max, -infinity};
  }
}

// None if the store is dropped.
std::optional<Place> destination_of(const Kernel& kernel, const Store& store, Place place,
                                    const Shape& shape) {
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    place[axis] += store.offset.at(axis);
    if (place[axis] >= 0 && place[axis] < shape[axis]) continue;
    const Sides& sides = kernel.sources.at(store.source).rules.at(axis);
    if ((place[axis] < 0 ? sides.low : sides.high).kind != Rule::periodic) return std::nullopt;
    place[axis] = fold(Rule::periodic, place[axis], shape[axis]).index;
  }
  return place;
}

Result<> run_kernel(const Program& program, const Kernel& kernel, State& state) {
  KERNPORT_LET(cells, covered_cells(kernel, state.shape));
  const State before = state;
  for (const Reduction& reduction : kernel.reductions)
    state.totals.at(reduction.total) =
        number_of(program.totals.at(reduction.total).type, combiner_of(reduction.reducer).identity);
  for (const Place& cell : cells) {
    Evaluator evaluate(program, kernel, before, cell);
    for (const Store& store : kernel.stores) {
      const Field& field = program.fields.at(store.field);
      if (const auto place = destination_of(kernel, store, cell, state.shape))
        state.fields.at(store.field)
            .set(element_of(field, store.component, *place, state.shape), evaluate(store.value));
    }
    for (const Reduction& reduction : kernel.reductions) {
      Number& total = state.totals.at(reduction.total).value();
      total = compute(combiner_of(reduction.reducer).op, total, evaluate(reduction.value));
    }
  }
  return {};
}

Result<> run_block(const Program& program, const Block& block, State& state) {
  for (const auto& action : block) {
    if (const auto* swap = std::get_if<Swap>(&action))
      std::swap(state.fields.at(swap->first), state.fields.at(swap->second));
    else
      KERNPORT_TRY(run_kernel(program, program.kernels.at(std::get<Call>(action).kernel), state));
  }
  return {};
}

}  // namespace

State initial_state(const Program& program, const Shape& shape) {
  State state{shape};
  for (const Field& field : program.fields)
    state.fields.emplace_back(field.type, count_of(with_components(shape, field.components)));
  for (const Parameter& parameter : program.parameters)
    state.parameters.push_back({widened(parameter.type.value_or(Type::f64)), parameter.bits});
  state.totals.resize(program.totals.size());
  return state;
}

Result<State> interpret(const Program& program, State state, std::uint64_t steps) {
  KERNPORT_TRY(run_block(program, program.init, state));
  for (; steps > 0; --steps, ++state.iteration)
    KERNPORT_TRY(run_block(program, program.step, state));
  KERNPORT_TRY(run_block(program, program.finish, state));
  return state;
}

}  // namespace kernport::test
