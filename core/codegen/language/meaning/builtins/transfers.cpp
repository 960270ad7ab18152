#include "codegen/language/meaning/builtins/transfers.hpp"

#include "codegen/language/meaning/builtins/filter.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

constexpr int largest_factor = 16;

// How the two grids lie on each other along one axis.
struct Pairing {
  int factor = 2;
  bool on_vertices = false;
  Formula index;  // of the kernel's cell
  Formula own_extent;
  Formula other_extent;
};

Result<int> factor_along(const Invocation& call, int axis, int rank) {
  const Value* written = call.option("factor");
  if (written == nullptr) return 2;
  KERNPORT_LET(factors, spread(call.context(), *written, {rank}, "factor"));
  return literal_between(call.context(), {factors.scalars()[axis].form, written->at}, "a factor", 1,
                         largest_factor);
}

Result<bool> is_on_vertices(const Invocation& call) {
  const Value* written = call.option("vertex");
  if (written == nullptr) return false;
  if (written->is_bool())
    if (const Node node = call.typing.graph()[written->typed()->expr]; node.op == Op::constant)
      return node.payload != 0;
  return call.typing.text().error(written->at, "'vertex' must be true or false");
}

Result<std::vector<Pairing>> pair_grids(const Invocation& call, const Field& field) {
  const Program& program = call.context().program;
  const int rank = rank_of(program, field);
  if (rank != call.scope.axes(program))
    return call.typing.text().error(call.name.at, "{} has {}, but this kernel's cells have {}",
                                    quote(field.name), count_of(rank, "axis", "axes"),
                                    call.scope.axes(program));
  if (field.grid == call.scope.kernel()->grid)
    return call.typing.text().error(
        call.name.at, "'{}' takes a field of another grid, but {} lies on this kernel's own",
        call.name.text, quote(field.name));
  KERNPORT_LET(on_vertices, is_on_vertices(call));

  const auto integer = [&](Expr expr) {
    return formula_of(call, Value{Typed{expr, Type::i64}, call.name.at});
  };
  std::vector<Pairing> pairings;
  for (int axis = 0; axis < rank; ++axis) {
    KERNPORT_LET(factor, factor_along(call, axis, rank));
    const int own = axis + program.rank - rank;
    pairings.push_back(
        {factor, on_vertices, integer(call.scope.coordinate(call.typing, own)),
         integer(call.typing.make(Op::extent, Type::i64, {}, own)),
         integer(call.typing.make(Op::length, Type::i64, {}, length_payload(field.grid, axis)))});
  }
  return pairings;
}

// The fine vertex under coarse vertex 0. It is not 0 if both grids leave out their two ends.
Formula first_shared_vertex(const Invocation& call, int factor, const Formula& fine,
                            const Formula& coarse) {
  const Formula one = formula_of(call, 1);
  const Formula spare = fine - coarse * formula_of(call, factor);
  const Formula gap = formula_of(call, factor - 1);
  return (spare + one - gap).with(Op::max, formula_of(call, 0)).with(Op::min, one) * gap;
}

Taps restricting_taps(const Invocation& call, const Pairing& pairing, Type) {
  const int factor = pairing.factor;
  const Formula first = pairing.index * formula_of(call, factor);
  if (!pairing.on_vertices)
    return {first, factor, [&call, factor](std::span<const Formula> cells) {
              return sum_over(factor, [&](int at) { return cells[at]; }) / formula_of(call, factor);
            }};

  const auto hat = [&call, factor](std::span<const Formula> cells) {
    const auto weighted = [&](int at) {
      return formula_of(call, std::min(at + 1, 2 * factor - 1 - at)) * cells[at];
    };
    return sum_over(2 * factor - 1, weighted) / formula_of(call, factor * factor);
  };
  const Formula shift = first_shared_vertex(call, factor, pairing.other_extent, pairing.own_extent);
  return {first + shift - formula_of(call, factor - 1), 2 * factor - 1, hat};
}

Taps prolonging_taps(const Invocation& call, const Pairing& pairing, Type type) {
  const int factor = pairing.factor;
  // The cell's place on the coarse grid is `place / parts`.
  const Formula parts = formula_of(call, pairing.on_vertices ? factor : 2 * factor);
  const Formula place = pairing.on_vertices
                            ? pairing.index - first_shared_vertex(call, factor, pairing.own_extent,
                                                                  pairing.other_extent)
                            : pairing.index * formula_of(call, 2) - formula_of(call, factor - 1);
  const Formula fraction = converted(place.with(Op::modulo, parts), type) / parts;
  return linear_taps(place.with(Op::floor_divide, parts), fraction);
}

Result<Value> transfer(const Invocation& call,
                       Taps (*taps_of)(const Invocation&, const Pairing&, Type)) {
  KERNPORT_LET(field, subject_field(call));
  KERNPORT_LET(pairings, pair_grids(call, call.context().field(field)));
  KERNPORT_LET(type, filter_type(call, field));
  const auto unchanged = [](std::span<const Formula> cells) { return cells[0]; };
  std::vector<Taps> axes;
  for (const Pairing& pairing : pairings)
    axes.push_back(pairing.factor == 1 ? Taps{pairing.index, 1, unchanged}
                                       : taps_of(call, pairing, type));
  return filter(call, field, type, axes);
}

}  // namespace

Result<Value> restriction(const Invocation& call) { return transfer(call, restricting_taps); }
Result<Value> prolongation(const Invocation& call) { return transfer(call, prolonging_taps); }

}  // namespace kernport::codegen::language
