#include "codegen/lower/tile.hpp"

#include "codegen/lower/arithmetic.hpp"
#include "codegen/lower/body/steps.hpp"
#include "codegen/lower/conversion.hpp"
#include "codegen/lower/handover.hpp"
#include "codegen/lower/reads.hpp"
#include "codegen/lower/reduction.hpp"

namespace kernport::codegen {
namespace {

// Where arithmetic is done lane by lane, only one cell's intermediate values then need registers.
void compute_cell_after_cell(Writer& writer, std::span<const Value> vectors, int lanes) {
  for (int lane = 0; lane < lanes; ++lane)
    for (const Value vector : vectors)
      if (vector.node().op == Op::pack) writer.evaluate(vector.lane(lane));
}

void write_stores(const Frame& frame, const Tile& tile, const Cells& cells, Evaluation& values,
                  const Coverage& coverage) {
  Writer& writer = frame.writer();
  const std::vector<Store>& stores = frame.kernel().stores;
  std::vector<Value> stored;
  for (const Store& store : stores) {
    Value value = values.need(store.value);
    if (value.type() == Type::boolean) value = convert(value, Type::boolean, Type::u8);
    stored.push_back(value.spread(cells.lanes));
  }
  if (frame.footprint().has_many_streams) compute_cell_after_cell(writer, stored, cells.lanes);
  // One store may overwrite what the value of the next reads.
  if (stores.size() > 1 || !coverage.all.known() ||
      std::ranges::any_of(stores, &Store::is_at_offset))
    for (const Value vector : stored) writer.evaluate(vector);

  for (std::size_t which = 0; which < stores.size(); ++which)
    if (tile.handover == nullptr || !tile.handover->keep(which, stored[which]))
      StoreWriter(frame, stores[which], tile, cells.first).store(stored[which], coverage);
}

void write_prefetches(const Frame& frame, const Tile& tile) {
  if (frame.schedule().prefetch == 0 || tile.lanes == 1) return;
  for (const Access& access : frame.footprint().leading) {
    const Source& source = frame.kernel().sources[access.source];
    Point row = tile.origin;
    for (int axis = 0; axis < max_rank; ++axis)
      if (access.offset[axis] != 0) row[axis] = row[axis] + access.offset[axis];
    const int ahead =
        frame.schedule().prefetch / size_of(frame.program().fields[source.field].type);
    frame.writer().prefetch(
        frame.buffer(source.field),
        frame.row_start(source.field, source.component, row) + row[frame.last_axis()] + ahead);
  }
}

// How far each of the tile's rows lies from its first.
std::vector<PerAxis<int>> distances_of_rows(const Frame& frame, const Tile& tile) {
  std::vector<PerAxis<int>> distances;
  for (int row = 0; row < tile.rows[0] * tile.rows[1] * tile.rows[2]; ++row) {
    PerAxis<int>& distance = distances.emplace_back();
    for (int axis = frame.last_axis() - 1, rest = row; axis >= 0; rest /= tile.rows[axis--])
      distance[axis] = static_cast<int>(rest % tile.rows[axis] * frame.plan().steps[axis]);
  }
  return distances;
}

// No compiler knows that two rows lie apart, so it would hold these loads back until the row before
// is stored, and each row would wait for memory in turn.
void read_what_is_overwritten(const Frame& frame, const Reads& reads,
                              const PerAxis<int>& distance) {
  for (const Access& access : frame.footprint().leading)
    if (const FieldUse& use = frame.use(frame.kernel().sources[access.source].field);
        use.written && !use.read_at_offset && !use.indexed)
      frame.writer().evaluate(reads.at(access.source, distance));
}

}  // namespace

Coverage coverage_of(const Frame& frame, const Tile& tile) {
  const Value yes = frame.writer().values().truth(true);
  if (tile.sideways != Tile::aligned || tile.is_inner || !frame.plan().partial_vectors)
    return {yes, yes};
  const int last = frame.last_axis();
  const Value x = tile.origin[last];
  const Value lanes = count_from(x, tile.lanes);
  return {frame.writer().named({.role = "covered"},
                               x >= frame.first(last) && x + tile.lanes <= frame.stop(last)),
          lanes >= frame.first(last) && lanes < frame.stop(last)};
}

void write_tile(const Frame& frame, const Tile& tile, Accumulators& accumulators) {
  const Reads reads(frame, tile);
  const int last = frame.last_axis();
  write_prefetches(frame, tile);

  const std::vector<PerAxis<int>> distances = distances_of_rows(frame, tile);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    const PerAxis<int>& distance = distances[row];
    Cells cells{tile.origin, tile.lanes};
    for (int axis = last - 1; axis >= 0; --axis)
      cells.first[axis] = tile.origin[axis] + distance[axis];
    if (row + 1 < distances.size()) read_what_is_overwritten(frame, reads, distances[row + 1]);
    cells.read = [&](const Access& access) {
      PerAxis<int> total = distance;
      for (int axis = 0; axis <= last; ++axis) total[axis] += access.offset[axis];
      return reads.at(access.source, total);
    };

    cells.bounds = frame.bounds();

    Evaluation values = frame.kernel().body.empty()
                            ? Evaluation(frame, frame.kernel(), frame.footprint().nodes, cells)
                            : write_body(frame, cells);
    write_results(frame, tile, cells, values, accumulators);
  }
}

void write_results(const Frame& frame, const Tile& tile, const Cells& cells, Evaluation& values,
                   Accumulators& accumulators) {
  const Coverage coverage = coverage_of(frame, tile);
  const std::vector<Reduction>& reductions = frame.kernel().reductions;
  for (std::size_t which = 0; which < reductions.size(); ++which) {
    const Value value = values.need(reductions[which].value);
    const Value nothing = identity(value.values(), reductions[which].reducer, value.type());
    accumulators.add(which, select(coverage.each, value, nothing).spread(cells.lanes));
  }
  write_stores(frame, tile, cells, values, coverage);
  values.name_values();
}

}  // namespace kernport::codegen
