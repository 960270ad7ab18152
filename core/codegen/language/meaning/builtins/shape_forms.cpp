#include "codegen/language/meaning/builtins/shape_forms.hpp"

#include <algorithm>

#include "codegen/language/meaning/builtins/sampling.hpp"
#include "codegen/language/meaning/builtins/textures.hpp"
#include "codegen/language/meaning/builtins/transfers.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

Result<Value> cell_at(const Invocation& call) {
  KERNPORT_LET(field, subject_field(call));
  const std::vector<Value> indices = places_in(call);
  return for_components(call, field, [&](const Cell& cell) {
    return call.scope.read_element(call.typing, cell, indices);
  });
}

Result<Value> extent_of(const Invocation& call) {
  const Program& program = call.context().program;
  int grid = main_grid;
  if (call.subject != nullptr) {
    const int index = call.subject->index;
    grid = call.subject->kind == Symbol::grid ? index : call.context().field(index).grid;
  } else if (call.scope.kernel() != nullptr) {
    return own_extent(call);
  } else if (&call.typing.graph() != &program.extents) {
    return only_in_kernels(call.typing.text(), call.name,
                           "; in a constant, name a field, as in extent(u, 0)");
  }
  KERNPORT_LET(axis, literal_between(call.context(), call.arguments[0], "an axis of this shape", 0,
                                     axes_of(program, grid) - 1));
  const Expr length = call.typing.make(Op::length, Type::i64, {}, length_payload(grid, axis));
  return Value{Typed{length, Type::i64}, call.name.at};
}

Form of_places(Result<Value> (*meaning)(const Invocation&)) {
  return {.meaning = meaning, .takes_more = true, .takes_subject = true, .needs_kernel = true};
}

Form between_grids(Result<Value> (*meaning)(const Invocation&)) {
  return {.meaning = meaning,
          .optional = {"factor", "vertex"},
          .takes_subject = true,
          .needs_kernel = true};
}

}  // namespace

Forms shape_forms() {
  return {{"extent", {.meaning = extent_of, .required = {"axis"}, .takes_subject = true}},
          {"at", of_places(cell_at)},
          {"sample_nearest", of_places(sample_nearest)},
          {"sample_linear", of_places(sample_linear)},
          {"sample_cubic", of_places(sample_cubic)},
          {"sample_texture", of_places(sample_texture)},
          {"restrict", between_grids(restriction)},
          {"prolong", between_grids(prolongation)}};
}

Result<int> subject_field(const Invocation& call) {
  if (call.subject != nullptr && call.subject->kind == Symbol::field) return call.subject->index;
  return call.typing.text().error(
      call.name.at, "'{}' takes the bare name of a field or an array first", call.name.text);
}

std::vector<Value> places_in(const Invocation& call) {
  std::vector<Value> places;
  for (const Value& argument : call.arguments)
    for (const Value& scalar : argument.scalars()) places.push_back({scalar.form, argument.at});
  return places;
}

Result<Value> for_components(const Invocation& call, int field,
                             const std::function<Result<Value>(const Cell&)>& read) {
  const Dimensions dimensions = dimensions_of(call.context().field(field));
  return generate(call.context(), dimensions, call.name.at, [&](int component) {
    Cell cell{.field = field, .at = call.name.at};
    if (!dimensions.is_scalar()) cell.component = component;
    return read(cell);
  });
}

Result<std::vector<Expr>> indices_of(Typing& typing, const Cell& cell,
                                     std::span<const Value> indices) {
  const Field& field = typing.context().field(cell.field);
  const int rank = rank_of(typing.context().program, field);
  if (std::ssize(indices) != rank)
    return typing.text().error(cell.at, "{} has {}, so it takes {}, not {}", quote(field.name),
                               count_of(rank, "axis", "axes"), count_of(rank, "index", "indices"),
                               indices.size());
  std::vector<Expr> nodes;
  for (const Value& index : indices) {
    if (index.is_float())
      return typing.text().error(index.at,
                                 "an index must be an integer; truncate it with i64(...), or read "
                                 "between cells with sample_linear");
    KERNPORT_LET(node, typing.operand(index, Type::i64));
    nodes.push_back(node);
  }
  return nodes;
}

int gathered_source(Context& context, Kernel& kernel, const Cell& cell) {
  std::vector<Source>& sources = kernel.gathered;
  const Source bare{cell.field, cell.component.value_or(0)};
  const auto position = std::ranges::find(sources, bare) - sources.begin();
  if (position == std::ssize(sources)) sources.push_back(bare);
  context.operations.evaluated += sources.size() / 256;  // for the search
  return static_cast<int>(position);
}

Result<Value> read_array(Typing& typing, Kernel& kernel, const Cell& cell,
                         std::span<const Value> indices) {
  KERNPORT_LET(nodes, indices_of(typing, cell, indices));
  const Type type = typing.context().field(cell.field).type;
  const int source = gathered_source(typing.context(), kernel, cell);
  KERNPORT_TRY(typing.context().check_operations(cell.at));
  return Value{Typed{typing.make(Op::gather, widened(type), nodes, source), type}, cell.at};
}

}  // namespace kernport::codegen::language
