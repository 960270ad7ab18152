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
  ItemMarch(const SweepFrame& frame, const ItemPlace& place)
      : frame_(frame),
        writer_(frame.writer()),
        axes_(frame.axes()),
        place_(place),
        width_(frame.sweep().access_lanes),
        stages_(frame, true),
        registers_(frame, place.parcels) {}

  void write() {
    const Interval& planes = place_.own[axes_.z];
    const Reach reach = front_reach(frame_.chain(), axes_);
    const Value start = planes.first - reach.low;
    const Interval all{frame_.index(0), planes.stop + reach.high - start};
    // A line has no loop to split, and PoCL 3.1 miscompiles barriers in both branches of a choice.
    if (are_edges_cheap() || frame_.last_axis() == 0) return write_passes(start, all, false);

    write_middle_and_ends(
        frame_, all, inner_rounds(start, all),
        [&](const Interval& part) { write_passes(start, part, true); },
        [&](const Interval& part) { write_passes(start, part, false); });
  }

 private:
  int rounds() const { return frame_.schedule().tile[axes_.z]; }

  // One choice a cell may cost less than the registers that a second copy of the pass would.
  bool are_edges_cheap() const {
    const TimeLoop& loop = frame_.loop();
    if (frame_.schedule().split && frame_.loop().has_edges()) return false;
    return stages_.frames_all_rules() && !has_awkward_row_ends(frame_) &&
           std::ranges::all_of(loop.kernels, [&](int kernel) {
             return loop.covers_all(kernel) || !loop.covers_bulk(kernel);
           });
  }

  Value is_inner_tile() const {
    Value inner = writer_.values().truth(true);
    for (const int axis : {axes_.x, axes_.y}) {
      const auto [first, stop] = place_.own[axis];
      const auto [low, high] = frame_.sweep().halo[axis];
      if (has_edges(frame_, axis))
        inner = inner && frame_.interior(axis).holds({first - low, stop + high});
    }
    return inner;
  }

  // The whole passes in which no stage meets an edge.
  Interval inner_rounds(Value start, const Interval& all) const {
    const auto round_down = [&](Value round) { return greater(round, 0) / rounds() * rounds(); };
    const Value end = round_down(all.stop + (rounds() - 1));
    Interval inner{all.first, end};
    if (has_edges(frame_, axes_.z)) {
      int lag = 0;
      for (const Stage& stage : frame_.chain().stages) lag = std::max(lag, stage.lag);
      const Interval planes = frame_.interior(axes_.z);
      inner = {lesser(round_down(planes.first - start + (lag + rounds() - 1)), end),
               lesser(round_down(planes.stop - start), end)};
    }
    const Value first = select(is_inner_tile(), inner.first, end);
    return {first, greater(inner.stop, first)};
  }

  void write_passes(Value start, const Interval& part, bool inner) {
    if (frame_.last_axis() == 0) return write_pass(part.first, start, inner);
    writer_.loop({.role = "rounds_done"}, part.first, part.stop, frame_.index(rounds()),
                 [&](Value done) { write_pass(done, start + done, inner); });
  }

  void write_pass(Value done, Value front, bool inner) {
    is_careful_ = !inner && has_awkward_row_ends(frame_);
    for (int axis = 0; axis < max_fused_rank; ++axis)
      inner_[axis] = inner || !has_edges(frame_, axis);
    registers_.begin_pass(done);
    for (int round = 0; round < rounds(); ++round) write_round(front + round);
    registers_.end_pass();
  }

  void write_round(Value front) {
    const std::vector<Stage>& stages = frame_.chain().stages;
    registers_.begin_round();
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
      first[axes_.x] = first[axes_.x] + (cell.x - cell.x % width_) + cell.x % width_;
    }
    return spots;
  }

  // Loads and stores share these, and so their registers.
  Point address(const Spot& spot, int lanes) const {
    Point cell;
    for (int axis = 0; axis < max_fused_rank; ++axis)
      cell[axis] = frame_.address(axis, spot.first[axis]);
    if (lanes > 1) cell[axes_.x] = cell[axes_.x] & -lanes;
    return cell;
  }

  void load(int index, std::span<const Spot> spots) {
    const Level& level = frame_.chain().levels[index];
    const int lanes = is_careful_ && frame_.loop().wraps[axes_.x] ? 1 : width_;
    for (std::size_t at = 0; at < spots.size(); at += lanes) {
      Value needed = writer_.values().truth(true);
      if (const auto kernel = level.rim_of; kernel && frame_.loop().covers_bulk(*kernel)) {
        needed = writer_.values().truth(false);
        for (const Spot& spot : spots.subspan(at, lanes))
          needed = needed || !stages_.covers(*kernel, spot);
      }
      const Value cells = frame_.load_if(needed, level, address(spots[at], lanes), lanes);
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
      for (int axis = frame_.last_axis(); axis >= 0; --axis)
        own = own && place_.own[axis].holds(spots[spot].first[axis]);
      return own;
    };
    for (std::size_t at = 0; at < spots.size(); at += width_) {
      std::vector<Value> cells(width_);
      for (int lane = 0; lane < width_; ++lane)
        cells[lane] = registers_.get(cell_of(index, at + lane), 0);
      const bool may_be_cut = is_careful_ && !frame_.task().arrays.padded;
      const Value whole = is_own(may_be_cut ? at + width_ - 1 : at);
      Point cell = address(spots[at], width_);
      cell[axes_.z] = spots[at].first[axes_.z];
      frame_.store_if(whole, level, cell, writer_.values().pack(cells));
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
  bool is_careful_ = false;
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

  ItemMarch(frame, place).write();
}

}  // namespace kernport::codegen
