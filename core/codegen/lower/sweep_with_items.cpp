// A pass over a block by work items, each with one tile.
#include "codegen/lower/handover.hpp"
#include "codegen/lower/sweep.hpp"

namespace kernport::codegen {
namespace {

Point origin_of(const Frame& frame, Value block, Value item) {
  Writer& writer = frame.writer();
  const Schedule& schedule = frame.schedule();
  const Point block_place = frame.locate_block(block);

  int items = items_of(schedule.group);

  Point origin;
  for (int axis = frame.last_axis(); axis >= 0; --axis) {
    const int side = schedule.group[axis];
    const Value own = side == items && side > 1 ? item : item % side;
    item = item / side;
    items /= side;

    const bool is_last = axis == frame.last_axis();
    const std::int64_t pitch =
        frame.plan().steps[axis] * (is_last ? schedule.lanes : schedule.tile[axis]);
    Value first = frame.first(axis);
    if (is_last && frame.plan().partial_vectors) first = first & -schedule.lanes;
    origin[axis] = writer.named(axis_name("i", axis),
                                first + (block_place[axis] * side + own.to(first.type())) * pitch);
  }
  return origin;
}

Tile stepped_back(const Frame& frame, Tile tile) {
  for (int axis = 0; axis < frame.last_axis(); ++axis)
    if (tile.rows[axis] > 1)
      tile.origin[axis] =
          lesser(tile.origin[axis],
                 frame.stop(axis) - ((tile.rows[axis] - 1) * frame.plan().steps[axis] + 1));
  return tile;
}

// Along the last axis it is alike for a whole group, whose rows would otherwise run both codes.
Value is_inner(const Frame& frame, Value block, const Tile& tile) {
  const Schedule& schedule = frame.schedule();
  const int last = frame.last_axis();
  Value inner = frame.writer().values().truth(schedule.split);
  for (int axis = 0; axis <= last && schedule.split; ++axis) {
    const int unit = axis == last ? tile.lanes : 1;
    const auto whole = [&](int reach) { return divide_up(reach, unit) * unit; };
    const auto [low, high] = frame.footprint().reach[axis];
    const std::int64_t step = frame.plan().steps[axis];
    const Value first = axis == last
                            ? origin_of(frame, block, tile.origin[last].like(0).to(Type::u32))[last]
                            : tile.origin[axis];
    const Value stop =
        first + step * (axis == last ? schedule.group[last] * tile.lanes : tile.rows[axis]);
    inner = inner && first >= frame.first(axis) && stop <= frame.stop(axis) &&
            first >= whole(low) && stop + whole(high) <= frame.extent(axis);
  }
  return inner;
}

}  // namespace

void sweep_with_items(const Frame& frame, Value block, Accumulators& accumulators) {
  Writer& writer = frame.writer();
  const Schedule& schedule = frame.schedule();
  const int last = frame.last_axis();
  const Handover handover(frame);
  const Tile tile{
      origin_of(frame, block, writer.work_item(WorkItem::item_id)), schedule.tile, schedule.lanes,
      schedule.lanes > 1 ? Tile::aligned : Tile::scalars,           false,         &handover};

  Value begins_inside = tile.origin[last] < frame.stop(last);
  Value ends_inside = writer.values().truth(true);
  Point stop;
  for (int axis = 0; axis < last; ++axis) {
    const Value last_row = tile.origin[axis] + (tile.rows[axis] - 1) * frame.plan().steps[axis];
    begins_inside = begins_inside && tile.origin[axis] < frame.stop(axis);
    if (frame.plan().partial_tiles && !frame.plan().steps_back && tile.rows[axis] > 1)
      ends_inside = ends_inside && last_row < frame.stop(axis);
    stop[axis] = lesser(last_row + 1, frame.stop(axis));
  }

  const auto row_by_row = [&] {
    writer.comment("The box ends inside this tile.");
    for_each_row(frame, tile.origin, stop, [&](const Point& row) {
      write_tile(frame, {.origin = row, .lanes = tile.lanes, .sideways = tile.sideways},
                 accumulators);
    });
  };
  const auto inner = [&] {
    write_tile(frame, {tile.origin, tile.rows, tile.lanes, tile.sideways, true, &handover},
               accumulators);
  };
  writer.when(is_inner(frame, block, tile), inner, [&] {
    writer.when(begins_inside, [&] {
      writer.when(
          ends_inside,
          [&] {
            write_tile(frame, frame.plan().steps_back ? stepped_back(frame, tile) : tile,
                       accumulators);
          },
          row_by_row);
    });
  });
  handover.store(tile, begins_inside);
}

}  // namespace kernport::codegen
