#include "codegen/lower/fused/rings.hpp"

namespace kernport::codegen {
namespace {

constexpr int cache_line_bytes = 64;
constexpr std::size_t most_windows = 8;  // more would not stay in registers

std::set<Tap> rows_read_sideways(const SweepFrame& frame, const Stage& stage) {
  const auto [z, y, x] = frame.axes();
  const Schedule& schedule = frame.schedule();
  std::set<Tap> rows;
  for (const Tap& tap : stage.taps) {
    const Type type = held_type(frame.program(), frame.chain().levels[tap.level]);
    if (tap.offset[x] == 0 || schedule.lanes * size_of(type) != cache_line_bytes) continue;
    for (int at = 0; at < schedule.tile[z] * schedule.tile[y]; ++at) {
      Tap row{tap.level};
      row.offset[z] = at / schedule.tile[y] - frame.chain().age(stage, tap, frame.axes());
      row.offset[y] = at % schedule.tile[y] + tap.offset[y];
      rows.insert(row);
    }
  }
  while (rows.size() > most_windows) rows.erase(rows.begin());
  return rows;
}

}  // namespace

Value Rings::load(int level, const Point& cell, const PerAxis<int>& distance, int lanes) const {
  return frame_.writer().load(buffer(level), index(level, cell, distance), lanes);
}

void Rings::store(int level, const Point& cell, const PerAxis<int>& distance, Value value) const {
  frame_.writer().store(buffer(level), index(level, cell, distance), value);
}

SymbolId Rings::buffer(int level) const {
  const Type type = held_type(frame_.program(), frame_.chain().levels[level]);
  return frame_.writer().parameter({Argument::scratch, type}, Symbol::output, {.role = "rings"});
}

Value Rings::index(int level, const Point& cell, const PerAxis<int>& distance) const {
  const Sweep& sweep = frame_.sweep();
  const auto [first, size, phase] = sweep.rings.places[level];
  const auto [z, y, x] = frame_.axes();
  const Value group = frame_.writer().work_item(WorkItem::group_id).to(Type::i64);
  const Value corner =
      group * sweep.scratch_cells(held_type(frame_.program(), sweep.chain.levels[level])) -
      (own_[y].first - sweep.halo[y].low) * sweep.row_pitch - (own_[x].first - sweep.halo[x].low);
  const Value plane = ((rounds_done_ + (distance[z] + phase)).to(Type::u64) % size).to(Type::i64);
  return corner + plane * sweep.plane_pitch + cell[y] * sweep.row_pitch + cell[x] +
         (first * sweep.plane_pitch + distance[y] * sweep.row_pitch + distance[x]);
}

void RowWindows::open(const Stage& stage, const Point& first) {
  const int lanes = frame_.schedule().lanes;
  for (const Tap& row : rows_read_sideways(frame_, stage)) {
    PerAxis<int> left = row.offset;
    left[frame_.axes().x] = -lanes;
    windows_[row].variables = {
        frame_.writer().variable({.role = "left"}, rings_.load(row.level, first, left, lanes)),
        frame_.writer().variable({.role = "own"},
                                 rings_.load(row.level, first, row.offset, lanes))};
  }
}

void RowWindows::enter(const Point& origin) {
  Writer& writer = frame_.writer();
  const int lanes = frame_.schedule().lanes;
  origin_ = origin;
  for (auto& [row, window] : windows_) {
    PerAxis<int> right = row.offset;
    right[frame_.axes().x] = lanes;
    window.vectors = {writer.evaluate(writer.current(window.variables[0])),
                      writer.evaluate(writer.current(window.variables[1])),
                      rings_.load(row.level, origin, right, lanes)};
  }
}

Value RowWindows::read(int level, const PerAxis<int>& distance) const {
  const int lanes = frame_.schedule().lanes;
  Tap row{level, distance};
  const int shift = std::exchange(row.offset[frame_.axes().x], 0);
  const auto found = windows_.find(row);
  if (found == windows_.end() || std::abs(shift) >= lanes)
    return rings_.load(level, origin_, distance, lanes);
  const auto& [left, own, right] = found->second.vectors;
  if (shift == 0) return own;
  return shift < 0 ? slide(left, own, lanes + shift) : slide(own, right, shift);
}

void RowWindows::leave() const {
  for (const auto& [row, window] : windows_)
    for (std::size_t at = 0; at < window.variables.size(); ++at)
      frame_.writer().assign(window.variables[at], window.vectors[at + 1]);
}

}  // namespace kernport::codegen
