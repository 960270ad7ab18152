// A thread marches through the planes of its block, with each level in a ring of planes that stays
// in the core's cache. Every stage is a plain vector loop from rings to rings.
#include "codegen/lower/fused/stages.hpp"

namespace kernport::codegen {
namespace {

class LoopMarch {
 public:
  LoopMarch(const SweepFrame& frame, Value block)
      : frame_(frame),
        writer_(frame.writer()),
        sweep_(frame.sweep()),
        axes_(frame.axes()),
        tile_(frame.schedule().tile),
        lanes_(frame.schedule().lanes),
        own_(frame.own_cells(block)),
        stages_(frame, false) {}

  void write() {
    const Interval& planes = own_[axes_.z];
    const Reach reach = front_reach(frame_.chain(), axes_);
    writer_.loop({.role = "rounds_done"}, frame_.index(0),
                 planes.stop - planes.first + (reach.low + reach.high),
                 frame_.index(tile_[axes_.z]), [&](Value round) {
                   round_ = round;
                   for (const Stage& stage : frame_.chain().stages)
                     write_stage(stage, planes.first + round - (reach.low + stage.lag));
                 });
  }

 private:
  using Body = std::function<void(const Point&)>;

  void write_stage(const Stage& stage, Value plane) {
    const Interval planes = needed(stage, axes_.z);
    writer_.when(plane + tile_[axes_.z] > planes.first && plane < planes.stop, [&] {
      Point first;
      first[axes_.z] = plane;
      along(axes_.y, first, needed(stage, axes_.y), tile_[axes_.y],
            [&](const Point& row) { write_rows(stage, row); });
      for (const int level : stage.results)
        if (frame_.chain().levels[level].stored) write_out(level, first);
    });
  }

  Interval needed(const Stage& stage, int axis) const {
    const Interval cells{own_[axis].first - stage.margin[axis].low,
                         own_[axis].stop + stage.margin[axis].high};
    if (frame_.loop().wraps[axis] || axis > frame_.last_axis()) return cells;
    return {greater(cells.first, 0), lesser(cells.stop, frame_.extent(axis))};
  }

  // The middle of an inner row runs in a tight loop that knows nothing of edges.
  void write_rows(const Stage& stage, const Point& row) {
    const TimeLoop& loop = frame_.loop();
    const std::optional<int> rim_of = frame_.chain().levels[stage.results[0]].rim_of;
    const bool is_rim = rim_of && loop.covers_bulk(*rim_of);
    const bool minds_edges = stage.kernel || is_rim;
    Interval cells = needed(stage, axes_.x);
    cells = {cells.first & -lanes_, (cells.stop + (lanes_ - 1)) & -lanes_};
    const auto vectors = [&](const Interval& part, bool inner_row, bool inner_columns) {
      PerAxis<bool> inner{};
      for (int axis = 0; axis < max_fused_rank; ++axis)
        inner[axis] = axis == axes_.x ? inner_columns : inner_row || !loop.has_edges(axis);
      along(axes_.x, row, part, lanes_,
            [&](const Point& first) { write_tile(stage, first, inner); });
    };

    Value is_inner = writer_.values().truth(true);
    for (const int axis : {axes_.z, axes_.y})
      if (minds_edges && loop.has_edges(axis))
        is_inner = is_inner && frame_.interior(axis).holds({row[axis], row[axis] + tile_[axis]});
    const bool has_ends = !stage.kernel || loop.has_edges(axes_.x);
    const auto inner_rows = [&] {
      if (!has_ends) return vectors(cells, true, true);
      const Interval middle =
          middle_of(cells, minds_edges ? frame_.interior(axes_.x)
                                       : Interval{frame_.index(0), frame_.extent(axes_.x)});
      write_middle_and_ends(
          frame_, cells, middle,
          [&](const Interval& part) {
            if (!is_rim) vectors(part, true, true);
          },
          [&](const Interval& part) { vectors(part, true, false); });
    };
    writer_.when(is_inner, inner_rows, [&] { vectors(cells, false, !has_ends); });
  }

  Interval middle_of(const Interval& cells, const Interval& interior) const {
    const Value first =
        lesser(greater((interior.first + (lanes_ - 1)) & -lanes_, cells.first), cells.stop);
    return {first, greater(lesser(interior.stop & -lanes_, cells.stop), first)};
  }

  void write_tile(const Stage& stage, const Point& origin, const PerAxis<bool>& inner) {
    std::vector<Spot> spots;
    std::vector<PerAxis<int>> distances;
    for (int at = 0; at < tile_[axes_.z] * tile_[axes_.y]; ++at) {
      PerAxis<int>& distance = distances.emplace_back();
      distance[axes_.z] = at / tile_[axes_.y];
      distance[axes_.y] = at % tile_[axes_.y];
      Point first;
      for (int axis = 0; axis < max_fused_rank; ++axis) first[axis] = origin[axis] + distance[axis];
      spots.push_back({first, lanes_, {}, inner, [&, distance](const Tap& tap) {
                         PerAxis<int> total = distance;
                         for (const int axis : {axes_.y, axes_.x}) total[axis] += tap.offset[axis];
                         total[axes_.z] -= frame_.chain().age(stage, tap, axes_);
                         return writer_.load(ring(tap.level), in_ring(tap.level, origin, total),
                                             lanes_);
                       }});
    }

    std::vector<std::vector<Value>> results;
    if (stage.kernel)
      results = stages_.compute(stage, spots);
    else
      for (const Spot& spot : spots) results.push_back({load(stage.results[0], spot)});
    for (std::size_t at = 0; at < spots.size(); ++at)
      for (std::size_t which = 0; which < stage.results.size(); ++which) {
        const int level = stage.results[which];
        writer_.store(ring(level), in_ring(level, origin, distances[at]), results[at][which]);
      }
  }

  Value load(int index, const Spot& spot) {
    const Level& level = frame_.chain().levels[index];
    const int x = axes_.x;
    Point cell = spot.first;
    for (const int axis : {axes_.z, axes_.y}) cell[axis] = frame_.address(axis, cell[axis]);
    if (frame_.task().arrays.contiguous &&
        (spot.inner[x] || frame_.loop().shape[x] % lanes_ == 0)) {
      if (!spot.inner[x]) cell[x] = frame_.address(x, cell[x]) & -lanes_;
      return frame_.load(level, cell, lanes_);
    }
    std::vector<Value> cells;
    for (int lane = 0; lane < lanes_; ++lane) {
      cell[x] = spot.inner[x] ? spot.first[x] + lane : frame_.address(x, spot.first[x] + lane);
      cells.push_back(frame_.load(level, cell, 1));
    }
    return writer_.values().pack(cells);
  }

  void write_out(int index, const Point& first) {
    const Interval& cells = own_[axes_.x];
    const Value whole_stop = frame_.task().arrays.contiguous ? cells.stop & -lanes_ : cells.first;
    for (int round = 0; round < tile_[axes_.z]; ++round) {
      Point plane = first;
      plane[axes_.z] = first[axes_.z] + round;
      PerAxis<int> distance{};
      distance[axes_.z] = round;
      const auto copy = [&](const Point& row, const Interval& part, int lanes) {
        along(axes_.x, row, part, lanes, [&](const Point& cell) {
          frame_.store(frame_.chain().levels[index], cell,
                       writer_.load(ring(index), in_ring(index, cell, distance), lanes));
        });
      };
      writer_.when(own_[axes_.z].holds(plane[axes_.z]), [&] {
        along(axes_.y, plane, own_[axes_.y], 1, [&](const Point& row) {
          if (frame_.task().arrays.contiguous) copy(row, {cells.first, whole_stop}, lanes_);
          copy(row, {whole_stop, cells.stop}, 1);
        });
      });
    }
  }

  void along(int axis, Point point, const Interval& part, int step, const Body& body) {
    const auto at = [&](Value coordinate) {
      point[axis] = coordinate;
      body(point);
    };
    if (axis > frame_.last_axis()) return at(frame_.index(0));
    writer_.loop(axis_name("i", axis), part.first, part.stop, frame_.index(step), at);
  }

  SymbolId ring(int level) const {
    const Type type = held_type(frame_.program(), frame_.chain().levels[level]);
    return writer_.parameter({Argument::scratch, type}, Symbol::output, {.role = "rings"});
  }

  // Along z the distance is in rounds from the present one.
  Value in_ring(int level, const Point& cell, const PerAxis<int>& distance) const {
    const auto [start, planes] = sweep_.rings[level];
    const auto [z, y, x] = axes_;
    const Type type = held_type(frame_.program(), frame_.chain().levels[level]);
    const Value plane = ((round_ + (distance[z] + planes)).to(Type::u64) % planes).to(Type::i64);
    const Value corner =
        writer_.work_item(WorkItem::group_id).to(Type::i64) * sweep_.scratch_cells.at(type) -
        (own_[y].first - sweep_.halo[y].low) * sweep_.row_pitch -
        (own_[x].first - sweep_.halo[x].low);
    return corner + plane * sweep_.plane_pitch + cell[y] * sweep_.row_pitch + cell[x] +
           (start + distance[y] * sweep_.row_pitch + distance[x]);
  }

  const SweepFrame& frame_;
  Writer& writer_;
  const Sweep& sweep_;
  Axes axes_;
  PerAxis<int> tile_;
  int lanes_;
  PerAxis<Interval> own_;
  Stages stages_;
  Value round_;
};

}  // namespace

// Each group has rings of its own, so a few groups share out all the blocks.
void march_with_loops(const SweepFrame& frame) {
  Writer& writer = frame.writer();
  writer.loop({.role = "block"}, writer.work_item(WorkItem::group_id),
              writer.scalar({Argument::block_total, Type::u32}, {.role = "block_total"}),
              writer.scalar({Argument::group_total, Type::u32}, {.role = "group_total"}),
              [&](Value block) { LoopMarch(frame, block).write(); });
  if (frame.schedule().stream && !frame.task().dialect.find("fence").empty()) writer.fence();
}

}  // namespace kernport::codegen
