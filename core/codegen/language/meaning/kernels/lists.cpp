#include "codegen/language/meaning/kernels/lists.hpp"

#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"

namespace kernport::codegen::language {
namespace {

Value row_number(Typing& typing, Place at) {
  const auto last_axis = static_cast<std::uint64_t>(typing.context().program.rank - 1);
  return {Typed{typing.make(Op::index, Type::i64, {}, last_axis), Type::i64}, at};
}

bool lists_cells(const Program& program, const Field& list, int axes) {
  const GridShape& grid = program.grids[static_cast<std::size_t>(list.grid)];
  if (!list.is_array || !is_integer(list.type) || list.components > 0) return false;
  if (grid.rank != 2 || !grid.extents[1]) return grid.rank == 1 && axes == 1;
  const Node columns = program.extents[*grid.extents[1]];
  return columns.op == Op::constant && columns.payload == static_cast<std::uint64_t>(axes);
}

}  // namespace

Result<> follow_list(Draft& draft, syntax::Name list) {
  Context& context = draft.typing.context();
  KERNPORT_LET(which, context.field_named(list));
  const Field& array = context.field(which);
  const int axes = draft.cells.axes();
  if (!lists_cells(context.program, array, axes))
    return context.text.error(
        list.at, "an index list has a row of integers for each cell, as in 'array {} : i32[?, {}]'",
        list.text, axes);

  draft.kernel.grid = rows_of(context.program, array.grid);
  std::vector<Expr> coordinates;
  for (int axis = 0; axis < axes; ++axis) {
    std::vector<Value> place = {row_number(draft.typing, list.at)};
    if (rank_of(context.program, array) == 2) place.push_back({Literal(axis), list.at});
    KERNPORT_LET(index, read_array(draft.typing, draft.kernel, {which, 0, {}, list.at}, place));
    KERNPORT_TRY(syntax::append(coordinates, draft.typing.cast(index, Type::i64)));
  }
  draft.kernel.listing = {draft.cells.grid(), coordinates};
  draft.cells.follow_list(std::move(coordinates));
  draft.flow.restrict_to(draft.cells.is_on_grid());
  return {};
}

Result<Value> list_entry(const Invocation& call) {
  const auto* frame = dynamic_cast<const Frame*>(&call.scope);
  if (frame == nullptr || frame->draft == nullptr || !frame->draft->cells.follows_list())
    return call.typing.text().error(
        call.name.at, "'entry' needs a kernel over an index list, as in 'kernel k over sources'");
  return row_number(call.typing, call.name.at);
}

}  // namespace kernport::codegen::language
