#include "codegen/lower/fused/frame.hpp"

#include "codegen/lower/conversion.hpp"

namespace kernport::codegen {
namespace {

Addressing addressing_of(const FusedTask& task) {
  const bool is_narrow = task.arrays.is_small && task.has_groups();
  Addressing addressing{is_narrow ? Type::i32 : Type::i64, task.arrays.contiguous};
  if (const std::vector<int> fields = task.loop.fields(); task.arrays.alike && !fields.empty())
    addressing.speaker = addressing.component_speaker = fields.front();
  return addressing;
}

}  // namespace

SweepFrame::SweepFrame(const FusedTask& task, const Sweep& sweep, Writer& writer)
    : Signature(task.loop.program, addressing_of(task), writer), task_(task), sweep_(sweep) {}

PerAxis<Interval> SweepFrame::own_cells(Value block) const {
  const Point place = locate_block(block);
  PerAxis<Interval> own;
  own.fill({index(0), index(1)});
  for (int axis = 0; axis <= last_axis(); ++axis) {
    const Value size =
        axis == axes().z ? along(Argument::march, "march", axis) : index(sweep_.block[axis]);
    const Value first =
        writer().evaluate(writer().named(axis_name("from", axis), place[axis] * size));
    const Value stop = writer().named(axis_name("to", axis), lesser(first + size, extent(axis)));
    own[axis] = {first, writer().evaluate(stop)};
  }
  return own;
}

Interval SweepFrame::box(int kernel, int axis) const {
  if (loop().covers(kernel, axis)) return {index(0), extent(axis)};
  return {along(Argument::first, "first", axis, kernel),
          along(Argument::stop, "stop", axis, kernel)};
}

Interval SweepFrame::interior(int axis) const {
  const auto [low, high] = loop().ruled_reach[axis];
  Interval interior{index(low), extent(axis) - high};
  for (const int kernel : loop().kernels) {
    if (!loop().covers_bulk(kernel) || loop().covers(kernel, axis)) continue;
    const Interval covered = box(kernel, axis);
    interior = {greater(interior.first, covered.first), lesser(interior.stop, covered.stop)};
  }
  return interior;
}

Value SweepFrame::place(int axis, Value coordinate) const {
  if (!loop().wraps[axis]) return coordinate;
  const Value n = extent(axis).to(coordinate.type());
  const Reach halo = sweep_.halo[axis];
  if (loop().shape[axis] < std::max(halo.low, halo.high)) coordinate = coordinate % n;
  return select(coordinate < 0, coordinate + n,
                select(coordinate >= n, coordinate - n, coordinate));
}

Value SweepFrame::address(int axis, Value coordinate) const {
  if (axis > last_axis()) return index(0);
  return lesser(greater(place(axis, coordinate), 0), extent(axis) - 1);
}

Value SweepFrame::load(const Level& level, const Point& cell, int lanes) const {
  return load_if(writer().values().truth(true), level, cell, lanes);
}

Value SweepFrame::load_if(Value needed, const Level& level, const Point& cell, int lanes) const {
  if (needed.known() == 0)
    return writer().values().integer(held_type(program(), level), 0).spread(lanes);
  const Point origin = {index(0), index(0), index(0), index(0)};
  const Value where = select(needed, index_of(level.array, level.component, cell),
                             index_of(level.array, level.component, origin));
  const Value stored = writer().load(buffer_of(level.array, Symbol::input), where, lanes);
  return writer().evaluate(stored).to(held_type(program(), level));
}

void SweepFrame::prefetch(const Level& level, const Point& cell) const {
  writer().prefetch(buffer_of(level.array, Symbol::input),
                    index_of(level.array, level.component, cell));
}

void SweepFrame::store(const Level& level, const Point& cell, Value held) const {
  store_if(writer().values().truth(true), level, cell, held);
}

// With nothing else under its condition, a store needs no branch.
void SweepFrame::store_if(Value wanted, const Level& level, const Point& cell, Value held) const {
  const int array = level.array + static_cast<int>(program().fields.size());
  const bool stream = schedule().stream && task_.arrays.aligned_lanes >= held.lanes();
  const Value where = writer().evaluate(index_of(array, level.component, cell));
  const Value stored = writer().evaluate(held.to(stored_as(program().fields[level.array].type)));
  writer().when(wanted,
                [&] { writer().store(buffer_of(array, Symbol::output), where, stored, stream); });
}

// A compiler that knows a load to be free of all stores sinks it past barriers, down to its first
// use, where it has no time left to arrive.
SymbolId SweepFrame::buffer_of(int array, Symbol::Kind kind) const {
  return buffer(array, sweep_.holdings.parcels.empty() ? kind : Symbol::aliased);
}

// The plane comes last, since all else stays the same along a march.
Value SweepFrame::index_of(int array, int component, Point cell) const {
  const Value plane = std::exchange(cell[axes().z], index(0));
  const Value in_plane = row_start(array, component, cell) + column(array, cell[last_axis()]);
  return last_axis() == 0 ? in_plane : in_plane + plane * stride(array, axes().z);
}

}  // namespace kernport::codegen
