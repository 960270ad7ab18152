// A group marches a tile through the planes of its block, with every level in registers.
#include "codegen/lower/fused/registers.hpp"
#include "codegen/lower/fused/stages.hpp"

namespace kernport::codegen {
namespace {

// Whether the arrays' last vector of a row needs more care than a whole one.
bool has_awkward_row_ends(const SweepFrame& frame) {
  const int x = frame.axes().x;
  return frame.loop().shape[x] % frame.sweep().access_lanes != 0 &&
         (frame.loop().wraps[x] || !frame.task().arrays.padded);
}

bool has_edges(const SweepFrame& frame, int axis) {
  return frame.loop().has_edges(axis) || (axis == frame.axes().x && has_awkward_row_ends(frame));
}

struct ItemPlace {
  PerAxis<Interval> own;  // the cells of the block
  Point origin;           // the item's first cell, but for z
  std::vector<SymbolId> parcels;
};

class ItemMarch {
 public:
  ItemMarch(const SweepFrame& frame, const ItemPlace& place, bool is_inner)
      : frame_(frame),
        writer_(frame.writer()),
        axes_(frame.axes()),
        place_(place),
        is_careful_(!is_inner && has_awkward_row_ends(frame)),
        width_(frame.sweep().access_lanes),
        stages_(frame, true),
        registers_(frame, place.parcels) {
    for (int axis = 0; axis < max_fused_rank; ++axis)
      inner_[axis] = is_inner || !has_edges(frame, axis);
  }

  void write() {
    const Interval& planes = place_.own[axes_.z];
    const Reach reach = front_reach(frame_.chain(), axes_);
    const int rounds = frame_.schedule().tile[axes_.z];
    const auto pass = [&](Value done) {
      registers_.begin_pass(done);
      for (int round = 0; round < rounds; ++round)
        write_round(planes.first + done + (round - reach.low));
      registers_.end_pass();
    };
    if (frame_.last_axis() == 0) return pass(frame_.index(0));
    writer_.loop({.role = "round"}, frame_.index(0),
                 planes.stop - planes.first + (reach.low + reach.high), frame_.index(rounds), pass);
  }

 private:
  void write_round(Value front) {
    const std::vector<Stage>& stages = frame_.chain().stages;
    for (const bool loads : {true, false}) {
      for (int at = 0; at < std::ssize(stages); ++at) {
        if (stages[at].kernel.has_value() == loads) continue;
        const std::vector<Spot> spots = spots_of(stages[at], front - stages[at].lag);
        registers_.fetch_for(at);
        loads ? load(stages[at].results[0], spots) : compute(stages[at], spots);
        registers_.send_from(at);
        for (const int level : stages[at].results)
          if (frame_.chain().levels[level].stored) store(level, spots);
      }
    }
    registers_.end_round();
  }

  HeldCell cell_of(int level, std::size_t spot) const {
    const int lanes = frame_.schedule().lanes;
    return {level, static_cast<int>(spot) / lanes, static_cast<int>(spot) % lanes};
  }

  std::vector<Spot> spots_of(const Stage& stage, Value plane) const {
    std::vector<Spot> spots(std::size_t{1} * frame_.schedule().tile[axes_.y] *
                            frame_.schedule().lanes);
    for (std::size_t at = 0; at < spots.size(); ++at) {
      const HeldCell cell = cell_of(0, at);
      spots[at] = {place_.origin, 1, cell.x % width_, inner_, [this, &stage, cell](const Tap& tap) {
                     return registers_.get(
                         {tap.level, cell.y + tap.offset[axes_.y], cell.x + tap.offset[axes_.x]},
                         frame_.chain().age(stage, tap, axes_));
                   }};
      Point& first = spots[at].first;
      first[axes_.z] = plane;
      first[axes_.y] = first[axes_.y] + cell.y;
      first[axes_.x] = first[axes_.x] + cell.x;
    }
    return spots;
  }

  void load(int index, std::span<const Spot> spots) {
    const Level& level = frame_.chain().levels[index];
    const int lanes = is_careful_ && frame_.loop().wraps[axes_.x] ? 1 : width_;
    for (std::size_t at = 0; at < spots.size(); at += lanes) {
      Point cell;
      for (int axis = 0; axis < max_fused_rank; ++axis)
        cell[axis] = frame_.address(axis, spots[at].first[axis]);
      if (lanes > 1) cell[axes_.x] = cell[axes_.x] & -lanes;
      Value needed = writer_.values().truth(true);
      if (const auto kernel = level.rim_of; kernel && frame_.loop().covers_bulk(*kernel))
        needed =
            !(stages_.covers(*kernel, spots[at]) && stages_.covers(*kernel, spots[at + lanes - 1]));
      const Value cells = frame_.load_if(needed, level, cell, lanes);
      for (int lane = 0; lane < lanes; ++lane)
        registers_.put(cell_of(index, at + lane),
                       stages_.framed(index, spots[at + lane], cells.lane(lane)));
    }
  }

  void compute(const Stage& stage, std::span<const Spot> spots) {
    const std::vector<std::vector<Value>> results = stages_.compute(stage, spots);
    for (std::size_t at = 0; at < spots.size(); ++at)
      for (std::size_t which = 0; which < stage.results.size(); ++which)
        registers_.put(cell_of(stage.results[which], at), writer_.evaluate(results[at][which]));
  }

  void store(int index, std::span<const Spot> spots) {
    const Level& level = frame_.chain().levels[index];
    const auto is_own = [&](std::size_t spot) {
      Value own = writer_.values().truth(true);
      for (int axis = 0; axis <= frame_.last_axis(); ++axis)
        own = own && place_.own[axis].holds(spots[spot].first[axis]);
      return own;
    };
    for (std::size_t at = 0; at < spots.size(); at += width_) {
      std::vector<Value> cells(width_);
      for (int lane = 0; lane < width_; ++lane)
        cells[lane] = registers_.get(cell_of(index, at + lane), 0);
      const bool may_be_cut = is_careful_ && !frame_.task().arrays.padded;
      const Value whole = is_own(may_be_cut ? at + width_ - 1 : at);
      writer_.when(whole,
                   [&] { frame_.store(level, spots[at].first, writer_.values().pack(cells)); });
      for (int lane = 0; may_be_cut && lane < width_ - 1; ++lane)
        writer_.when(!whole && is_own(at + lane),
                     [&] { frame_.store(level, spots[at + lane].first, cells[lane]); });
    }
  }

  const SweepFrame& frame_;
  Writer& writer_;
  Axes axes_;
  const ItemPlace& place_;
  PerAxis<bool> inner_{};
  bool is_careful_;
  int width_;  // of an access to the arrays
  Stages stages_;
  Registers registers_;
};

}  // namespace

void march_with_items(const SweepFrame& frame) {
  Writer& writer = frame.writer();
  const Schedule& schedule = frame.schedule();
  const auto [z, y, x] = frame.axes();
  ItemPlace place{
      frame.own_cells(writer.work_item(WorkItem::group_id)), {}, declare_parcels(frame)};

  const Value item = writer.work_item(WorkItem::item_id);
  const auto origin = [&](int axis, Value items_before, int pitch) {
    const Value first = place.own[axis].first - frame.sweep().halo[axis].low;
    if (axis > frame.last_axis()) return first;
    return writer.evaluate(
        writer.named(axis_name("i", axis), first + items_before.to(first.type()) * pitch));
  };
  place.origin[y] = origin(y, item / schedule.group[x], schedule.tile[y]);
  place.origin[x] = origin(x, item % schedule.group[x], schedule.lanes);

  Value is_inner = writer.values().truth(true);
  for (int axis = 0; axis <= frame.last_axis(); ++axis) {
    if (!has_edges(frame, axis)) continue;
    const auto [first, stop] = place.own[axis];
    const auto [low, high] = frame.sweep().halo[axis];
    is_inner = is_inner && frame.interior(axis).holds({first - low, stop + high});
  }
  writer.when(
      is_inner, [&] { ItemMarch(frame, place, true).write(); },
      [&] {
        writer.comment("The tile meets an edge.");
        ItemMarch(frame, place, false).write();
      });
}

}  // namespace kernport::codegen
