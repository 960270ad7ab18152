#include "codegen/fuse/holdings.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace kernport::codegen {
namespace {

class Holder {
 public:
  Holder(const TimeLoop& loop, const Chain& chain, const ItemShape& item)
      : loop_(loop), chain_(chain), item_(item) {}

  Holdings find() && {
    for (int stage = 0; stage < std::ssize(chain_.stages); ++stage) add_reads(stage);
    if (item_.shuffles) add_shuffles();
    add_deliveries();
    return std::move(holdings_);
  }

 private:
  int rows_away(const HeldCell& cell) const { return divide_down(cell.y, item_.rows); }
  int columns_away(const HeldCell& cell) const { return divide_down(cell.x, item_.lanes); }
  bool is_own(const HeldCell& cell) const {
    return rows_away(cell) == 0 && columns_away(cell) == 0;
  }

  void need(const HeldCell& cell, int age, int stage) {
    const Tenure fresh{is_own(cell) ? 0 : age, stage, age};
    Tenure& tenure = holdings_.cells.try_emplace(cell, fresh).first->second;
    if (std::pair(fresh.first_age, stage) < std::pair(tenure.first_age, tenure.stage))
      tenure = {fresh.first_age, stage, tenure.last_age};
    tenure.last_age = std::max(tenure.last_age, age);
  }

  void add_reads(int stage) {
    const Axes& axes = loop_.axes;
    for (const Tap& tap : chain_.stages[stage].taps)
      for (int y = 0; y < item_.rows; ++y)
        for (int x = 0; x < item_.lanes; ++x)
          need({tap.level, y + tap.offset[axes.y], x + tap.offset[axes.x]},
               chain_.age(chain_.stages[stage], tap, axes), stage);
  }

  void add_shuffles() {
    for (const auto& [cell, tenure] : holdings_.cells)
      if (columns_away(cell) != 0) holdings_.shuffled.push_back(cell);
    for (const HeldCell& cell : holdings_.shuffled) {
      const Tenure tenure = holdings_.cells.at(cell);
      need({cell.level, cell.y, cell.x - columns_away(cell) * item_.lanes}, tenure.first_age,
           tenure.stage);
    }
  }

  void add_deliveries() {
    // By level, age, stage, row and sender's column.
    std::map<std::tuple<int, int, int, int, int>, std::vector<int>> wanted;
    for (const auto& [cell, tenure] : holdings_.cells)
      if (!is_own(cell) && (!item_.shuffles || columns_away(cell) == 0))
        wanted[{cell.level, tenure.first_age, tenure.stage, cell.y, columns_away(cell)}].push_back(
            cell.x - columns_away(cell) * item_.lanes);

    for (const auto& [key, xs] : wanted) {
      const auto [level, age, stage, y, columns] = key;
      const int rows = divide_down(y, item_.rows);
      const std::size_t widest =
          std::max(item_.vector_bytes / size_of(held_type(loop_.program, chain_.levels[level])), 1);
      for (auto rest = std::span(xs); !rest.empty();) {
        const auto part = rest.first(std::bit_floor(std::min(rest.size(), widest)));
        const int parcel = number_of({level,
                                      age,
                                      y - rows * item_.rows,
                                      {part.begin(), part.end()},
                                      age == 0 ? Parcel::at_once : Parcel::alternating});
        holdings_.deliveries.push_back({parcel, rows, columns, stage});
        rest = rest.subspan(part.size());
      }
    }
  }

  // An old parcel is left in the round before it is read.
  int number_of(const Parcel& parcel) {
    const auto [entry, is_new] = numbers_.try_emplace(parcel, static_cast<int>(numbers_.size()));
    if (is_new) holdings_.parcels.push_back(parcel);
    for (const int x : parcel.xs) need({parcel.level, parcel.y, x}, std::max(parcel.age - 1, 0), 0);
    return entry->second;
  }

  const TimeLoop& loop_;
  const Chain& chain_;
  ItemShape item_;
  Holdings holdings_;
  std::map<Parcel, int> numbers_;
};

}  // namespace

Holdings find_holdings(const TimeLoop& loop, const Chain& chain, const ItemShape& item) {
  return Holder(loop, chain, item).find();
}

void add_midway_barrier(Holdings& holdings) {
  std::vector<int> stages;
  for (const Delivery& delivery : holdings.deliveries)
    if (holdings.parcels[delivery.parcel].timing == Parcel::alternating)
      stages.push_back(delivery.stage);
  if (stages.empty()) return;
  std::ranges::sort(stages);
  const int midway = stages[stages.size() / 2];
  holdings.midway = midway;

  std::vector<std::set<Parcel::Timing>> wanted(holdings.parcels.size());
  for (const Delivery& delivery : holdings.deliveries)
    wanted[delivery.parcel].insert(delivery.stage < midway ? Parcel::late : Parcel::early);
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    Parcel& parcel = holdings.parcels[at];
    if (parcel.timing != Parcel::alternating || wanted[at].size() > 1) continue;
    parcel.timing = *wanted[at].begin();
    for (const int x : parcel.xs) {
      int& last_age = holdings.cells.at({parcel.level, parcel.y, x}).last_age;
      if (parcel.timing == Parcel::early) last_age = std::max(last_age, parcel.age);
    }
  }
}

}  // namespace kernport::codegen
