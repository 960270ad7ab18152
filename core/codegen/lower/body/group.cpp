#include "codegen/lower/body/group.hpp"

#include "codegen/lower/body/zeroing.hpp"
#include "codegen/lower/narrow.hpp"
#include "codegen/lower/reads.hpp"

namespace kernport::codegen {

Group::Group(const Frame& frame, Value block)
    : frame_(frame), place_(frame.locate_block(block)), homes_(frame) {
  Writer& writer = frame.writer();
  const Kernel& kernel = frame.kernel();
  for (int axis = 0; axis <= frame.last_axis(); ++axis) writer.evaluate(place_[axis]);
  for (std::size_t which = 0; which < kernel.locals.size(); ++which) {
    const Local& local = kernel.locals[which];
    if (local.shape.empty()) continue;
    const Type type = element_type(local.type);
    homes_.locals[which] = writer.values().dialect().model() == Dialect::Model::groups
                               ? writer.shared_array({local.name}, type, cells_of(local))
                               : writer.private_array({local.name}, type, cells_of(local));
  }
  for (const Expr expr : frame.footprint().nodes)
    if (const auto coordinate = group_coordinate(kernel, expr))
      coordinates_.emplace_back(expr, *coordinate);
}

bool Group::zero_shared_arrays(Value first, int stride) const {
  Writer& writer = frame_.writer();
  const std::vector<int> arrays = arrays_to_zero(frame_);
  for (const int which : arrays) {
    const SymbolId home = homes_.locals[which];
    const Symbol array = writer.symbol(home);
    writer.loop({.role = "cell"}, first, first.like(array.size), first.like(stride),
                [&](Value cell) { writer.store(home, cell, writer.values().bits(array.type, 0)); });
  }
  return !arrays.empty();
}

Evaluation Group::enter(const Item& item) const {
  Evaluation values(frame_, frame_.kernel(), {}, cell_of(item));
  for (const auto& [expr, coordinate] : coordinates_)
    values.give(expr, (coordinate.is_local ? item.local : place_)[coordinate.axis].to(Type::i64));
  return values;
}

void Group::read_cell(const Item& item, Evaluation& values) const {
  Writer& writer = frame_.writer();
  const Kernel& kernel = frame_.kernel();
  std::vector<std::pair<Expr, SymbolId>> holders;
  for (const Expr expr : frame_.footprint().nodes) {
    const Node node = kernel.graph[expr];
    if (node.op != Op::access) continue;
    const int field = kernel.sources[kernel.accesses[node.payload].source].field;
    holders.emplace_back(expr, writer.variable({frame_.program().fields[field].name, "cell"},
                                               writer.values().bits(node.type, 0)));
  }
  if (holders.empty()) return;

  const Tile tile{.origin = cell_of(item).first};
  const Reads reads(frame_, tile);
  writer.when(is_inside(item), [&] {
    for (const auto& [expr, holder] : holders) {
      const Access& access = kernel.accesses[kernel.graph[expr].payload];
      writer.assign(holder, reads.at(access.source, access.offset));
    }
  });
  for (const auto& [expr, holder] : holders) values.give(expr, writer.current(holder));
}

void Group::finish_cell(const Item& item, Evaluation& values, Accumulators& accumulators) const {
  if (frame_.kernel().stores.empty() && frame_.kernel().reductions.empty()) return;
  frame_.writer().when(is_inside(item), [&] {
    const Cells cell = cell_of(item);
    write_results(frame_, {.origin = cell.first}, cell, values, accumulators);
  });
}

Cells Group::cell_of(const Item& item) const {
  Cells cell{.bounds = frame_.bounds()};
  for (int axis = 0; axis <= frame_.last_axis(); ++axis)
    cell.first[axis] =
        frame_.writer().named(axis_name("i", axis), place_[axis] * frame_.schedule().group[axis] +
                                                        item.local[axis].to(place_[axis].type()));
  return cell;
}

Value Group::is_inside(const Item& item) const {
  const Point cell = cell_of(item).first;
  Value inside = frame_.writer().values().truth(true);
  for (int axis = 0; axis <= frame_.last_axis(); ++axis)
    if (frame_.schedule().group[axis] > 1) inside = inside && cell[axis] < frame_.extent(axis);
  return frame_.writer().named({.role = "inside"}, inside);
}

Value sender_of(const Step& shuffle, Evaluation& values) {
  const Value wanted = narrowest(values.need(shuffle.operands[1]));
  return (wanted & (subgroup_items - 1)).to(Type::i32);
}

}  // namespace kernport::codegen
