// A thread marches through the planes of its block, with each level in a ring of planes that stays
// in the core's cache. Every stage is a plain vector loop from rings to rings.
#include "codegen/lower/fused/rings.hpp"
#include "codegen/lower/fused/stages.hpp"

namespace kernport::codegen {
namespace {

// One pass: each stage in turn advances by the planes of a tile.
class LoopPass {
 public:
  LoopPass(const SweepFrame& frame, const PerAxis<Interval>& own, Value rounds_done, Value front)
      : frame_(frame),
        writer_(frame.writer()),
        chain_(frame.chain()),
        axes_(frame.axes()),
        tile_(frame.schedule().tile),
        lanes_(frame.schedule().lanes),
        own_(own),
        front_(front),
        rings_(frame, own, rounds_done),
        stages_(frame, false) {}

  void write() {
    for (const Stage& stage : chain_.stages) {
      Point first;
      const Value plane = first[axes_.z] = front_ - stage.lag;
      const Interval planes = needed(stage, axes_.z);
      writer_.when(plane + tile_[axes_.z] > planes.first && plane < planes.stop, [&] {
        along(axes_.y, first, needed(stage, axes_.y), tile_[axes_.y], [&](const Point& row) {
          write_rows(stage, row);
          if (frame_.sweep().has_closed_rows) close_rows(stage, row);
        });
      });
    }
  }

 private:
  int tile_rows() const { return tile_[axes_.z] * tile_[axes_.y]; }

  PerAxis<int> distance_of(int row) const {
    PerAxis<int> distance{};
    distance[axes_.z] = row / tile_[axes_.y];
    distance[axes_.y] = row % tile_[axes_.y];
    return distance;
  }

  Interval needed(const Stage& stage, int axis) const {
    if (axis == axes_.x && frame_.sweep().has_closed_rows) return own_[axis];
    const Interval cells{own_[axis].first - stage.margin[axis].low,
                         own_[axis].stop + stage.margin[axis].high};
    if (frame_.loop().wraps[axis] || axis > frame_.last_axis()) return cells;
    return {greater(cells.first, 0), lesser(cells.stop, frame_.extent(axis))};
  }

  // The middle of an inner row runs in a tight loop that knows nothing of edges.
  void write_rows(const Stage& stage, const Point& row) {
    const TimeLoop& loop = frame_.loop();
    const std::optional<int> rim_of = chain_.levels[stage.results[0]].rim_of;
    const bool is_rim = rim_of && loop.covers_bulk(*rim_of);
    const bool minds_edges = stage.kernel || is_rim;
    const bool has_ends =
        (!stage.kernel && !frame_.sweep().has_closed_rows) || loop.has_edges(axes_.x);
    Interval cells = needed(stage, axes_.x);
    cells = {cells.first & -lanes_, (cells.stop + (lanes_ - 1)) & -lanes_};

    Value is_inner = writer_.values().truth(true);
    PerAxis<bool> inner_anyway{};
    for (const int axis : {axes_.z, axes_.y}) {
      inner_anyway[axis] = !minds_edges || !loop.has_edges(axis);
      if (!inner_anyway[axis])
        is_inner = is_inner && frame_.interior(axis).holds({row[axis], row[axis] + tile_[axis]});
    }
    inner_anyway[axes_.x] = !has_ends;

    const auto inner_row = [&] {
      PerAxis<bool> inner = {true, true, true, true};
      if (!has_ends) return write_vectors(stage, row, cells, inner);
      const Interval interior = minds_edges ? frame_.interior(axes_.x)
                                            : Interval{frame_.index(0), frame_.extent(axes_.x)};
      const Value first =
          lesser(greater((interior.first + (lanes_ - 1)) & -lanes_, cells.first), cells.stop);
      write_middle_and_ends(
          frame_, cells, {first, greater(lesser(interior.stop & -lanes_, cells.stop), first)},
          [&](const Interval& part) {
            if (!is_rim) write_vectors(stage, row, part, inner);
          },
          [&](const Interval& part) {
            PerAxis<bool> but_x = inner;
            but_x[axes_.x] = false;
            write_vectors(stage, row, part, but_x);
          });
    };
    writer_.when(is_inner, inner_row, [&] { write_vectors(stage, row, cells, inner_anyway); });
  }

  void close_rows(const Stage& stage, Point row) {
    const auto at = [&](Value x) {
      row[axes_.x] = x;
      return row;
    };
    const auto [first, stop] = own_[axes_.x];
    for (const int level : stage.results) {
      for (int which = 0; which < tile_rows() && frame_.sweep().rings.places[level].size > 0;
           ++which) {
        const PerAxis<int> distance = distance_of(which);
        for (const auto& [to, from] :
             {std::pair(first - lanes_, stop - lanes_), std::pair(stop, first)}) {
          const Value cells = rings_.load(level, at(from), distance, lanes_);
          rings_.store(level, at(to), distance, cells);
        }
      }
    }
  }

  void write_vectors(const Stage& stage, Point row, const Interval& part,
                     const PerAxis<bool>& inner) {
    const bool is_tight = std::ranges::count(std::span(inner).first(max_fused_rank), false) == 0;
    row[axes_.x] = part.first;
    RowWindows windows(frame_, rings_);
    if (is_tight) windows.open(stage, row);
    along(axes_.x, row, part, lanes_, [&](const Point& origin) {
      if (is_tight && stage.kernel) write_prefetches(stage, origin);
      windows.enter(origin);
      write_tile(stage, origin, inner, windows);
      windows.leave();
    });
  }

  // The stages that compute share out the rows that the next pass loads, so that those arrive
  // while there is other work to do.
  void write_prefetches(const Stage& stage, const Point& origin) {
    if (frame_.schedule().prefetch == 0 || !frame_.task().arrays.contiguous) return;
    const auto computes = [](const Stage& other) { return other.kernel.has_value(); };
    const auto sharers = std::ranges::count_if(chain_.stages, computes);
    const auto own_turn = std::count_if(chain_.stages.data(), &stage, computes);
    int turn = 0;
    for (const Stage& loading : chain_.stages) {
      const Level& level = chain_.levels[loading.results[0]];
      for (int row = 0; row < tile_rows() && !loading.kernel && !level.rim_of; ++row) {
        if (turn++ % sharers != own_turn) continue;
        const PerAxis<int> distance = distance_of(row);
        Point cell = origin;
        cell[axes_.z] =
            frame_.address(axes_.z, front_ + (tile_[axes_.z] + distance[axes_.z] - loading.lag));
        cell[axes_.y] = frame_.address(axes_.y, origin[axes_.y] + distance[axes_.y]);
        frame_.prefetch(level, cell);
      }
    }
  }

  void write_tile(const Stage& stage, const Point& origin, const PerAxis<bool>& inner,
                  const RowWindows& windows) {
    std::vector<Spot> spots;
    for (int row = 0; row < tile_rows(); ++row) {
      const PerAxis<int> distance = distance_of(row);
      Point first;
      for (int axis = 0; axis < max_fused_rank; ++axis) first[axis] = origin[axis] + distance[axis];
      spots.push_back({first, lanes_, {}, inner, [&, distance](const Tap& tap) {
                         PerAxis<int> total = distance;
                         for (const int axis : {axes_.y, axes_.x}) total[axis] += tap.offset[axis];
                         total[axes_.z] -= chain_.age(stage, tap, axes_);
                         return windows.read(tap.level, total);
                       }});
    }

    std::vector<std::vector<Value>> results;
    if (stage.kernel)
      results = stages_.compute(stage, spots);
    else
      for (const Spot& spot : spots)
        results.push_back({load(chain_.levels[stage.results[0]], spot)});
    for (int row = 0; row < tile_rows(); ++row) {
      for (std::size_t which = 0; which < stage.results.size(); ++which) {
        const int level = stage.results[which];
        const Value value = writer_.evaluate(results[row][which]);
        if (frame_.sweep().rings.places[level].size > 0)
          rings_.store(level, origin, distance_of(row), value);
        if (chain_.levels[level].stored) store(chain_.levels[level], spots[row], value);
      }
    }
  }

  Value load(const Level& level, const Spot& spot) {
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

  void store(const Level& level, const Spot& spot, Value value) {
    const ArrayFacts& arrays = frame_.task().arrays;
    const Value x = spot.first[axes_.x];
    const Interval& columns = own_[axes_.x];
    Value is_own = writer_.values().truth(true);
    for (int axis = 0; axis <= frame_.last_axis(); ++axis)
      is_own = is_own && own_[axis].holds(spot.first[axis]);
    const bool may_overrun = frame_.loop().shape[axes_.x] % lanes_ == 0 ||
                             (arrays.padded && arrays.aligned_lanes >= lanes_);
    const Value is_whole = arrays.contiguous && !may_overrun
                               ? x + lanes_ <= columns.stop
                               : writer_.values().truth(arrays.contiguous);

    writer_.when(is_own, [&] {
      writer_.when(
          is_whole, [&] { frame_.store(level, spot.first, value); },
          [&] {
            Point cell = spot.first;
            for (int lane = 0; lane < lanes_; ++lane) {
              cell[axes_.x] = x + lane;
              frame_.store_if(x + lane < columns.stop, level, cell, value.lane(lane));
            }
          });
    });
  }

  void along(int axis, Point point, const Interval& part, int step,
             const std::function<void(const Point&)>& body) {
    const auto at = [&](Value coordinate) {
      point[axis] = coordinate;
      body(point);
    };
    if (axis > frame_.last_axis()) return at(frame_.index(0));
    writer_.tight_loop(axis_name("i", axis), part.first, part.stop, frame_.index(step), at);
  }

  const SweepFrame& frame_;
  Writer& writer_;
  const Chain& chain_;
  Axes axes_;
  PerAxis<int> tile_;
  int lanes_;
  const PerAxis<Interval>& own_;
  Value front_;
  Rings rings_;
  Stages stages_;
};

}  // namespace

// Each group has rings of its own, so a few groups share out all the blocks.
void march_with_loops(const SweepFrame& frame) {
  Writer& writer = frame.writer();
  const int z = frame.axes().z;
  const Reach reach = front_reach(frame.chain(), frame.axes());
  const auto march = [&](Value block) {
    const PerAxis<Interval> own = frame.own_cells(block);
    const Value start = own[z].first - reach.low;
    writer.loop({.role = "rounds_done"}, frame.index(0), own[z].stop + reach.high - start,
                frame.index(frame.schedule().tile[z]),
                [&](Value done) { LoopPass(frame, own, done, start + done).write(); });
  };
  writer.loop({.role = "block"}, writer.work_item(WorkItem::group_id),
              writer.scalar({Argument::block_total, Type::u32}, {.role = "block_total"}),
              writer.scalar({Argument::group_total, Type::u32}, {.role = "group_total"}), march);
  if (frame.schedule().stream && !frame.task().dialect.find("fence").empty()) writer.fence();
}

}  // namespace kernport::codegen
