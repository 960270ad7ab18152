#include "codegen/lower/handover.hpp"

#include "codegen/lower/conversion.hpp"
#include "codegen/lower/pieces.hpp"

namespace kernport::codegen {
namespace {

bool can_hand_over(const Frame& frame) {
  const Dialect& dialect = frame.writer().values().dialect();
  const Schedule& schedule = frame.schedule();
  const int last = frame.last_axis();
  return dialect.subgroup_size() > 1 && !dialect.find("subgroup.barrier").empty() &&
         items_of(schedule.group) % dialect.subgroup_size() == 0 && schedule.group[last] > 1 &&
         items_of(schedule.tile) == 1 && !frame.plan().far[last];
}

}  // namespace

Handover::Handover(const Frame& frame) : frame_(frame) {
  if (!can_hand_over(frame)) return;
  Writer& writer = frame.writer();
  const int lanes = frame.schedule().lanes;
  for (std::size_t which = 0; which < frame.kernel().stores.size(); ++which) {
    const Store& store = frame.kernel().stores[which];
    const Field& field = frame.program().fields[store.field];
    if (const int shift = store.offset[frame.last_axis()]; shift != 0 && std::abs(shift) < lanes)
      kept_[which] = writer.variable({field.name, "shifted"},
                                     writer.values().bits(stored_as(field.type), 0).spread(lanes));
  }
}

bool Handover::keep(std::size_t which, Value vector) const {
  const auto kept = kept_.find(which);
  if (kept != kept_.end()) frame_.writer().assign(kept->second, vector);
  return kept != kept_.end();
}

void Handover::store(const Tile& tile, Value in_box) const {
  if (kept_.empty()) return;
  Writer& writer = frame_.writer();
  const Value left = writer.named({.role = "has_left"}, has_neighbour(tile, -1));
  const Value right = writer.named({.role = "has_right"}, has_neighbour(tile, 1));
  writer.comment("Neighbours have read their places before they are stored.");
  writer.subgroup_barrier();

  std::map<std::size_t, std::pair<Value, Neighbours>> vectors;
  for (const auto& [which, variable] : kept_) {
    const int shift = frame_.kernel().stores[which].offset[frame_.last_axis()];
    const Value vector = writer.current(variable);
    vectors[which] = {vector,
                      {shift > 0 ? right : left, shift > 0 ? left : right, receive(vector, shift)}};
  }
  writer.when(in_box, [&] {
    const Coverage coverage = coverage_of(frame_, tile);
    for (const auto& [which, each] : vectors)
      StoreWriter(frame_, frame_.kernel().stores[which], tile, tile.origin)
          .store(each.first, coverage, each.second);
  });
}

// Whether the next vector to that side lies wholly in the box, and is an item's of this subgroup.
Value Handover::has_neighbour(const Tile& tile, int side) const {
  const int last = frame_.last_axis();
  const Value item = frame_.writer().work_item(WorkItem::item_id) + (side > 0 ? 1 : 0);
  const Value x = tile.origin[last] + side * tile.lanes;
  return differ(item % frame_.writer().values().dialect().subgroup_size(), 0) &&
         differ(item % frame_.schedule().group[last], 0) &&
         (side < 0 ? x >= frame_.first(last) : x + tile.lanes <= frame_.stop(last));
}

// The same vector, but with the neighbour's cells in the lanes that spill over.
Value Handover::receive(Value vector, int shift) const {
  Writer& writer = frame_.writer();
  const int size = writer.values().dialect().subgroup_size();
  const Value sender =
      (writer.work_item(WorkItem::item_id) + (shift > 0 ? size - 1 : 1)) & (size - 1);
  const Type sent = size_of(vector.type()) < 4 ? Type::u32 : vector.type();
  std::vector<Value> cells(vector.lanes());
  for (int lane = 0; lane < vector.lanes(); ++lane) {
    cells[lane] = vector.lane(lane);
    if (spills_over(lane, vector.lanes(), shift))
      cells[lane] = writer.shuffle(cells[lane].to(sent), sender).to(vector.type());
  }
  return writer.values().pack(cells);
}

}  // namespace kernport::codegen
