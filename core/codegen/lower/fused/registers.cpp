#include "codegen/lower/fused/registers.hpp"

namespace kernport::codegen {

std::vector<SymbolId> declare_parcels(const SweepFrame& frame) {
  std::vector<SymbolId> arrays;
  for (const Parcel& parcel : frame.sweep().holdings.parcels)
    arrays.push_back(frame.writer().shared_array(
        {.role = "parcel"}, held_type(frame.program(), frame.chain().levels[parcel.level]),
        frame.sweep().items() * (parcel.timing == Parcel::alternating ? 2 : 1),
        static_cast<int>(parcel.xs.size())));
  return arrays;
}

Registers::Registers(const SweepFrame& frame, std::span<const SymbolId> parcels)
    : frame_(frame),
      writer_(frame.writer()),
      holdings_(frame.sweep().holdings),
      parcels_(parcels),
      exchanges_(frame.chain().stages.size()),
      item_(writer_.work_item(WorkItem::item_id).to(Type::i32)) {
  for (const Delivery& delivery : holdings_.deliveries)
    exchanges_[delivery.stage].deliveries.push_back(delivery);
  for (const HeldCell& cell : holdings_.shuffled)
    exchanges_[holdings_.cells.at(cell).stage].shuffled.push_back(cell);
  for (std::size_t at = 0; at < parcels_.size(); ++at)
    if (const Parcel& parcel = holdings_.parcels[at]; parcel.age == 0)
      exchanges_[frame.chain().levels[parcel.level].stage].parcels.push_back(at);

  for (const auto& [cell, tenure] : holdings_.cells) {
    const Level& level = frame.chain().levels[cell.level];
    const Value zero = writer_.values().integer(held_type(frame.program(), level), 0);
    for (int age = tenure.first_age + 1; age <= tenure.last_age; ++age)
      carried_[{cell, -age}] =
          writer_.variable({frame.program().fields[level.array].name, "held"}, zero);
  }
}

void Registers::begin_pass(Value rounds_done) {
  rounds_done_ = rounds_done.to(Type::i32);
  round_ = 0;
  known_.clear();
  for (const auto& [key, variable] : carried_)
    known_[key] = writer_.evaluate(writer_.current(variable));
}

void Registers::begin_round() {
  for (std::size_t at = 0; at < parcels_.size(); ++at)
    if (holdings_.parcels[at].timing == Parcel::early) send(at);
}

void Registers::end_round() {
  for (std::size_t at = 0; at < parcels_.size(); ++at)
    if (const Parcel::Timing timing = holdings_.parcels[at].timing;
        timing == Parcel::alternating || timing == Parcel::late)
      send(at);
  if (!parcels_.empty()) writer_.barrier();
  ++round_;
}

void Registers::end_pass() {
  for (const auto& [key, variable] : carried_)
    writer_.assign(variable, get(key.first, -key.second));
}

void Registers::fetch_for(int stage) {
  if (stage == holdings_.midway) {
    writer_.barrier();
    has_unseen_parcels_ = false;
  }
  for (const Delivery& delivery : exchanges_[stage].deliveries) receive(delivery);

  const int lanes = frame_.schedule().lanes;
  for (const HeldCell& cell : exchanges_[stage].shuffled) {
    const Tenure& tenure = holdings_.cells.at(cell);
    const int away = divide_down(cell.x, lanes);
    const Value sender = (item_ + away) & (writer_.values().dialect().subgroup_size() - 1);
    known_[{cell, round_ - tenure.first_age}] = writer_.shuffle(
        get({cell.level, cell.y, cell.x - away * lanes}, tenure.first_age), sender.to(Type::u32));
  }
}

void Registers::send_from(int stage) {
  for (const std::size_t parcel : exchanges_[stage].parcels) {
    send(parcel);
    has_unseen_parcels_ = true;
  }
}

void Registers::send(std::size_t which) {
  const Parcel& parcel = holdings_.parcels[which];
  const int age = parcel.timing == Parcel::early ? parcel.age : std::max(parcel.age - 1, 0);
  std::vector<Value> cells;
  for (const int x : parcel.xs) cells.push_back(get({parcel.level, parcel.y, x}, age));
  writer_.store_shared(parcels_[which], slot(parcel, round_ + 1, item_),
                       writer_.values().pack(cells));
}

// Items at the rim of the group have no such sender. They compute halo, which may be anything.
void Registers::receive(const Delivery& delivery) {
  const Parcel& parcel = holdings_.parcels[delivery.parcel];
  if (parcel.age == 0 && std::exchange(has_unseen_parcels_, false)) writer_.barrier();

  const Schedule& schedule = frame_.schedule();
  const int away = delivery.rows_away * schedule.group[frame_.axes().x] + delivery.columns_away;
  const Value sender =
      away < 0 ? greater(item_ + away, 0) : lesser(item_ + away, frame_.sweep().items() - 1);
  const Value cells = writer_.evaluate(
      writer_.load_shared(parcels_[delivery.parcel], slot(parcel, round_, sender)));
  const int y = parcel.y + delivery.rows_away * schedule.tile[frame_.axes().y];
  for (int lane = 0; lane < std::ssize(parcel.xs); ++lane) {
    const int x = parcel.xs[lane] + delivery.columns_away * schedule.lanes;
    known_[{{parcel.level, y, x}, round_ - parcel.age}] = cells.lane(lane);
  }
}

Value Registers::slot(const Parcel& parcel, int round, Value item) const {
  if (parcel.timing != Parcel::alternating) return item;
  const bool passes_are_even = frame_.schedule().tile[frame_.axes().z] % 2 == 0;
  const Value half = (passes_are_even ? item.like(round) : rounds_done_ + round) & 1;
  return item + half * frame_.sweep().items();
}

}  // namespace kernport::codegen
