#include "codegen/lower/reduction.hpp"

#include <bit>

#include "codegen/lower/arithmetic.hpp"

namespace kernport::codegen {
namespace {

Type type_of(const Frame& frame, const Reduction& reduction) {
  return frame.program().totals[reduction.total].type;
}

Value share_cell(const Frame& frame, std::size_t reduction, Value group) {
  return group + (frame.program().totals.size() + reduction * max_reducing_groups);
}

Value group_total(Writer& writer) {
  return writer.scalar({Argument::group_total, Type::u32}, {.role = "groups"});
}

Value item_id(Writer& writer, int items) {
  return items == 1 ? writer.values().integer(Type::u32, 0) : writer.work_item(WorkItem::item_id);
}

// In pairs, which loses less to rounding and leaves the additions independent.
Value across_lanes(Reducer reducer, Value vector) {
  std::vector<Value> values(vector.lanes());
  for (int lane = 0; lane < vector.lanes(); ++lane) values[lane] = vector.lane(lane);
  for (std::size_t half = values.size() / 2; half > 0; half /= 2)
    for (std::size_t at = 0; at < half; ++at)
      values[at] = combine(reducer, values[at], values[at + half]);
  return values[0];
}

}  // namespace

Accumulators::Accumulators(const Frame& frame, int lanes) : frame_(frame) {
  Writer& writer = frame.writer();
  for (const Reduction& reduction : frame.kernel().reductions) {
    const auto& [name, type, initial] = frame.program().totals[reduction.total];
    const Value nothing = identity(writer.values(), reduction.reducer, type);
    Variables& variables = variables_.emplace_back(Variables{writer.variable({name}, nothing)});
    if (lanes > 1 && !writer.values().dialect().find({"add", type, lanes}).empty())
      variables.vector = writer.variable({name, "lanes"}, nothing.spread(lanes));
  }
}

void Accumulators::add(std::size_t reduction, Value value) {
  Writer& writer = frame_.writer();
  const Reducer reducer = frame_.kernel().reductions[reduction].reducer;
  const auto [scalar, vector] = variables_[reduction];
  if (value.lanes() > 1 && vector)
    writer.assign(*vector, combine(reducer, writer.current(*vector), value));
  else
    writer.assign(scalar, combine(reducer, writer.current(scalar), across_lanes(reducer, value)));
}

Value Accumulators::result(std::size_t reduction) const {
  Writer& writer = frame_.writer();
  const Reducer reducer = frame_.kernel().reductions[reduction].reducer;
  const auto [scalar, vector] = variables_[reduction];
  if (!vector) return writer.current(scalar);
  return combine(reducer, writer.current(scalar), across_lanes(reducer, writer.current(*vector)));
}

void Accumulators::store(std::size_t reduction, int items, Value cell) {
  Writer& writer = frame_.writer();
  Value total = result(reduction);
  if (items > 1) total = across_group(frame_.kernel().reductions[reduction], total, items);
  writer.when(equal(item_id(writer, items), 0), [&] { store_total(cell, total, writer); });
}

// A tree in shared memory. Only item 0 may use the result.
Value Accumulators::across_group(const Reduction& reduction, Value own, int items) {
  Writer& writer = frame_.writer();
  const auto [entry, is_new] = exchanges_.try_emplace(own.type());
  if (is_new) entry->second = writer.shared_array({.role = "exchange"}, own.type(), items);
  const SymbolId exchange = entry->second;

  const Value item = item_id(writer, items);
  const int levels = static_cast<int>(std::bit_width(static_cast<unsigned>(items - 1)));
  writer.store_shared(exchange, item, own);
  writer.loop({.role = "level"}, item.like(0), item.like(levels), item.like(1), [&](Value level) {
    writer.barrier();
    const Value half = item.like(1 << (levels - 1)) >> level;
    writer.when(item < half && item + half < items, [&] {
      writer.store_shared(exchange, item,
                          combine(reduction.reducer, writer.load_shared(exchange, item),
                                  writer.load_shared(exchange, item + half)));
    });
  });
  writer.barrier();
  return writer.load_shared(exchange, item.like(0));
}

void for_own_blocks(const Frame& frame, int items,
                    const std::function<void(Value block, Accumulators&)>& body) {
  Writer& writer = frame.writer();
  const Value group = writer.work_item(WorkItem::group_id);
  Accumulators accumulators(frame, 1);
  if (frame.kernel().reductions.empty()) return body(group, accumulators);

  const Value blocks = writer.scalar({Argument::block_total, Type::u32}, {.role = "blocks"});
  writer.loop({.role = "block"}, group, blocks, group_total(writer), [&](Value block) {
    // Starting afresh in each block loses less to rounding.
    Accumulators of_block(frame, frame.schedule().lanes);
    body(block, of_block);
    for (std::size_t which = 0; which < frame.kernel().reductions.size(); ++which)
      accumulators.add(which, of_block.result(which));
  });
  for (std::size_t which = 0; which < frame.kernel().reductions.size(); ++which)
    accumulators.store(which, items, share_cell(frame, which, group));
}

void write_gather(const Frame& frame, int items) {
  Writer& writer = frame.writer();
  const std::vector<Reduction>& reductions = frame.kernel().reductions;
  const Value item = item_id(writer, items);
  Accumulators accumulators(frame, 1);
  writer.loop({.role = "group"}, item, group_total(writer), item.like(items), [&](Value group) {
    for (std::size_t which = 0; which < reductions.size(); ++which)
      accumulators.add(which, load_total(share_cell(frame, which, group),
                                         type_of(frame, reductions[which]), writer));
  });
  for (std::size_t which = 0; which < reductions.size(); ++which)
    accumulators.store(which, items, item.like(reductions[which].total));
}

}  // namespace kernport::codegen
