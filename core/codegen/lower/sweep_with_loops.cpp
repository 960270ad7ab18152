// A pass over a block by one thread's loops.
#include <algorithm>

#include "codegen/lower/interval.hpp"
#include "codegen/lower/sweep.hpp"
#include "codegen/lower/tile.hpp"

namespace kernport::codegen {
namespace {

// Cells `first` below `stop` of one row.
struct Span {
  Point row;
  Value first;
  Value stop;
};

class RowWriter {
 public:
  RowWriter(const Frame& frame, Accumulators& accumulators)
      : frame_(frame),
        writer_(frame.writer()),
        accumulators_(accumulators),
        last_(frame.last_axis()),
        lanes_(frame.schedule().lanes) {}

  // The row's middle runs in a tight loop that knows nothing of boundaries. Its two ends share the
  // code that does, as do whole rows near the edges of the other axes.
  void write(const Span& span) const {
    if (lanes_ == 1 && (!has_rules() || frame_.footprint().code_size > large_code))
      return cell_by_cell(span);
    write_middle_and_ends(
        frame_, {span.first, span.stop}, middle_of(span),
        [&](const Interval& part) {
          along({span.row, part.first, part.stop}, lanes_ * step(),
                [&](Value x) { tile(span.row, x, lanes_, Tile::unaligned); });
        },
        [&](const Interval& part) {
          write_end({span.row, part.first, part.stop});
        });
  }

 private:
  std::int64_t step() const { return frame_.plan().steps[last_]; }

  bool has_rules() const {
    return std::ranges::any_of(frame_.footprint().ruled_reach,
                               [](Reach reach) { return reach.low + reach.high > 0; });
  }

  // The first of the span's cells that is not below `x`.
  Value next_cell(const Span& span, Value x) const {
    return span.first + (greater(x - span.first, 0) + (step() - 1)) / step() * step();
  }

  Interval middle_of(const Span& span) const {
    const PerAxis<Reach>& reach = frame_.footprint().ruled_reach;
    Value inner = writer_.values().truth(true);
    for (int axis = 0; axis < last_; ++axis) {
      if (reach[axis].low > 0) inner = inner && span.row[axis] >= reach[axis].low;
      if (reach[axis].high > 0)
        inner = inner && span.row[axis] < frame_.extent(axis) - reach[axis].high;
    }
    Value low = greater(span.first, reach[last_].low);
    Value high = lesser(span.stop, frame_.extent(last_) - reach[last_].high);
    low = lanes_ > 1 ? (low + (lanes_ - 1)) & -lanes_ : next_cell(span, low);
    high = lanes_ > 1 ? high & -lanes_ : lesser(next_cell(span, high), span.stop);
    const Value first = select(inner, lesser(low, span.stop), span.stop);
    return {first, greater(high, first)};
  }

  void write_end(const Span& end) const {
    if (lanes_ == 1 || !has_rules()) return cell_by_cell(end);
    along({end.row, end.first & -lanes_, end.stop}, lanes_, [&](Value x) {
      writer_.when(
          x >= end.first && x + lanes_ <= end.stop,
          [&] { tile(end.row, x, lanes_, Tile::scalars); },
          [&] {
            cell_by_cell({end.row, greater(x, end.first), lesser(x + lanes_, end.stop)});
          });
    });
  }

  void cell_by_cell(const Span& span) const {
    along(span, step(), [&](Value x) { tile(span.row, x, 1, Tile::scalars); });
  }

  void along(const Span& span, std::int64_t step, const std::function<void(Value)>& body) const {
    writer_.loop(axis_name("i", last_), span.first, span.stop, frame_.index(step), body);
  }

  void tile(Point origin, Value x, int lanes, Tile::Sideways sideways) const {
    origin[last_] = x;
    write_tile(frame_,
               {.origin = origin,
                .lanes = lanes,
                .sideways = sideways,
                .is_inner = sideways == Tile::unaligned},
               accumulators_);
  }

  const Frame& frame_;
  Writer& writer_;
  Accumulators& accumulators_;
  int last_;
  int lanes_;
};

}  // namespace

void sweep_with_loops(const Frame& frame, Value block, Accumulators& accumulators) {
  Writer& writer = frame.writer();
  const int last = frame.last_axis();
  const Point place = frame.locate_block(block);
  Point first;
  Point stop;
  for (int axis = 0; axis <= last; ++axis) {
    const std::int64_t size = frame.schedule().group[axis] * frame.plan().steps[axis];
    // Blocks meet between vectors, so that no cache line is streamed in halves.
    const bool aligned = axis == last && frame.schedule().lanes > 1;
    const Value base = aligned ? frame.first(axis) & -frame.schedule().lanes : frame.first(axis);
    const Value begin = base + place[axis] * size;
    first[axis] = writer.evaluate(
        writer.named(axis_name("from", axis), aligned ? greater(begin, frame.first(axis)) : begin));
    stop[axis] = writer.evaluate(
        writer.named(axis_name("to", axis), lesser(begin + size, frame.stop(axis))));
  }

  const RowWriter rows(frame, accumulators);
  for_each_row(frame, first, stop, [&](const Point& row) {
    rows.write({row, first[last], stop[last]});
  });
}

void for_each_row(const Frame& frame, const Point& first, const Point& stop,
                  const std::function<void(const Point&)>& body, int axis) {
  if (axis == frame.last_axis()) return body(first);
  frame.writer().loop(axis_name("i", axis), first[axis], stop[axis],
                      frame.index(frame.plan().steps[axis]), [&](Value coordinate) {
                        Point inner = first;
                        inner[axis] = coordinate;
                        for_each_row(frame, inner, stop, body, axis + 1);
                      });
}

}  // namespace kernport::codegen
