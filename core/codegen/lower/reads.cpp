#include "codegen/lower/reads.hpp"

#include <algorithm>

#include "codegen/lower/conversion.hpp"
#include "codegen/lower/pieces.hpp"

namespace kernport::codegen {
namespace {

// A read that gives a constant loads a cell all the same. In place, the one at the edge is another
// item's, but no cell reaches the one to which it would wrap.
Value loaded_coordinate(Edge side, Value coordinate, const Fold& folded, bool is_stored) {
  if (!is_stored || side.rule != Rule::constant) return folded.coordinate;
  side.rule = Rule::periodic;
  return fold(side, coordinate, folded.outside).coordinate;
}

}  // namespace

Reads::Reads(const Frame& frame, const Tile& tile)
    : frame_(frame),
      tile_(tile),
      last_(frame.last_axis()),
      x_(tile.origin[last_]),
      sideways_reach_(frame.kernel().sources.size()),
      rule_values_(frame, frame.kernel()) {
  for (const Access& access : accesses_among(frame.kernel(), frame.footprint().nodes))
    sideways_reach_[access.source].include(access.offset[last_]);
  std::set<std::pair<int, int>> stored;
  for (const Store& store : frame.kernel().stores)
    if (store.is_at_offset()) stored.emplace(store.field, store.component);
  for (const Source& source : frame.kernel().sources)
    is_stored_.push_back(stored.contains({source.field, source.component}));
}

Value Reads::at(int source_index, const PerAxis<int>& distance) const {
  const Row row = row_at(source_index, distance);
  const int shift = distance[last_];
  const int lanes = tile_.lanes;
  if (tile_.sideways == Tile::unaligned)
    return load(row, x_ + shift,
                row.start + frame_.column(row.source.field, x_) +
                    frame_.column(row.source.field, x_.like(shift)),
                lanes);
  if (lanes == 1) return cell(row, shift);
  // A lane that hangs over the edge needs its rule only if it is shifted onto the grid.
  if (shift == 0) return load_at(row, x_, lanes);
  if (row.is_stored && !frame_.plan().whole_rows) return own_places(row, shift);

  const int which = divide_down(shift, lanes);
  if (shift == which * lanes) return vector(row, which);
  return slide(vector(row, which), vector(row, which + 1), shift - which * lanes);
}

Reads::Row Reads::row_at(int source_index, const PerAxis<int>& distance) const {
  const Source& source = frame_.kernel().sources[source_index];
  const bool has_zero_row = frame_.plan().zero_row && is_padded_with_zeros(frame_.kernel(), source);
  Value is_zero = x_.values().truth(false);
  std::vector<Change> changes;
  const bool is_stored = is_stored_[source_index];
  Point place;
  Point loaded;
  for (int axis = 0; axis < last_; ++axis) {
    loaded[axis] = place[axis] = tile_.origin[axis] + distance[axis];
    const bool high = distance[axis] > (tile_.rows[axis] - 1) * frame_.plan().steps[axis];
    const Edge side = edge(source, axis, high);
    // With no rule, the box keeps the read on the grid.
    const bool folds = side.rule != Rule::none && side.rule != Rule::halo;
    if ((!high && distance[axis] >= 0) || !folds || tile_.is_inner) continue;
    const Fold folded = fold(side, place[axis], is_beyond(side, place[axis]));
    if (has_zero_row && side.rule == Rule::constant) {
      is_zero = is_zero || folded.outside;
      continue;
    }
    loaded[axis] = loaded_coordinate(side, place[axis], folded, is_stored);
    place[axis] = folded.coordinate;
    if (changes_values(side.rule)) changes.push_back({folded, axis, high});
  }
  const Value start =
      select(is_zero, x_.like(0), frame_.row_start(source.field, source.component, loaded));
  return {source,
          sideways_reach_[source_index],
          is_stored,
          place,
          frame_.writer().named({.role = "row"}, start),
          has_zero_row,
          std::move(changes)};
}

Edge Reads::edge(const Source& source, int axis, bool high) const {
  const Rule::Kind rule = rule_of(source, axis, high).kind;
  return {rule, high, rule != Rule::none && frame_.plan().far[axis], frame_.extent(axis)};
}

Value Reads::load(const Row& row, Value x, Value column, int lanes) const {
  const Value stored = frame_.writer().load(frame_.buffer(row.source.field), column, lanes);
  Value value = widen_cell(stored, frame_.program().fields[row.source.field].type);
  Point landing = row.place;
  landing[last_] = x;
  for (const auto& [fold, axis, high] : row.changes)
    value = apply_rule(fold, value, rule_values_.at(row.source, axis, high, landing, lanes));
  return value;
}

Value Reads::load_at(const Row& row, Value x, int lanes) const {
  return load(row, x, row.start + frame_.column(row.source.field, x), lanes);
}

// The lanes of an aligned vector leave the grid together, unless a row ends inside a vector.
Value Reads::is_outside(const Row& row, int place) const {
  if (tile_.is_inner) return x_.values().truth(false);
  const bool together =
      tile_.sideways == Tile::aligned && (place < 0 || frame_.plan().remainder == 0);
  const int tested = together ? divide_down(place, tile_.lanes) * tile_.lanes : place;
  return is_beyond(edge(row.source, last_, place > 0), x_ + tested);
}

// The one cell `place` to the right of the tile's first.
Value Reads::cell(const Row& row, int place) const {
  const Edge side = edge(row.source, last_, place > 0);
  // With no rule only a lane outside the box can leave the grid, and is held at the edge.
  if (place == 0 || (side.rule == Rule::none && tile_.sideways != Tile::aligned))
    return load_at(row, x_ + place, 1);
  if (side.rule == Rule::halo)
    return load_at(row,
                   side.high ? lesser(x_ + place, side.extent + (row.reach.high - 1))
                             : greater(x_ + place, -row.reach.low),
                   1);
  return ruled_cell(row, side, x_ + place, is_outside(row, place));
}

Value Reads::ruled_cell(const Row& row, const Edge& side, Value x, Value outside) const {
  const Fold folded = fold(side, x, outside);
  const Value column =
      frame_.column(row.source.field, loaded_coordinate(side, x, folded, row.is_stored));
  return apply_rule(folded, load(row, folded.coordinate, row.start + column, 1),
                    rule_values_.at(row.source, last_, side.high, row.place));
}

Value Reads::own_places(const Row& row, int shift) const {
  const int lanes = tile_.lanes;
  const bool is_covered = coverage_of(frame_, tile_).all.known().has_value();
  std::vector<Value> cells(lanes);
  for (int lane = 0; lane < lanes; ++lane)
    if (!is_covered || spills_over(lane, lanes, shift)) cells[lane] = own_place(row, lane, shift);
  for (const Piece& piece : is_covered ? pieces_of(lanes, shift) : std::vector<Piece>()) {
    const Value loaded = load(row, x_ + piece.first, row.start + x_ + piece.first, piece.lanes);
    for (int lane = 0; lane < piece.lanes; ++lane)
      cells[piece.first + lane - shift] = loaded.lane(lane);
  }
  return x_.values().pack(cells);
}

// A lane that hangs over the box reads what its nearest cell does.
Value Reads::own_place(const Row& row, int lane, int shift) const {
  Value x = x_ + (lane + shift);
  if (!coverage_of(frame_, tile_).all.known())
    x = lesser(greater(x_ + lane, frame_.first(last_)), frame_.stop(last_) - 1) + shift;
  const Edge side = edge(row.source, last_, shift > 0);
  if (tile_.is_inner || side.rule == Rule::none || side.rule == Rule::halo)
    return load_at(row, x, 1);
  return ruled_cell(row, side, x, is_beyond(side, x));
}

// Whether in some tile this place lies beyond the edge, and a cell of the grid reads it.
bool Reads::may_need_rule(const Row& row, int place) const {
  if (tile_.sideways != Tile::aligned || place == 0) return false;
  if (rule_of(row.source, last_, place > 0).kind == Rule::none) return false;
  if (place < 0) return place >= -row.reach.low;
  const int remainder = frame_.plan().remainder;
  if (remainder == any_remainder) return row.reach.high > 0 && place < tile_.lanes + row.reach.high;
  for (int end = remainder == 0 ? tile_.lanes : remainder; end <= place; end += tile_.lanes)
    if (place < end + row.reach.high) return true;
  return false;
}

// The row's vector `which` to the right of the tile's own. Lanes that nothing reads hold anything.
Value Reads::vector(const Row& row, int which) const {
  const int lanes = tile_.lanes;
  const int begin = which * lanes;
  const int lowest = std::max(begin, -row.reach.low);
  const int highest = std::min(begin, row.reach.high) + lanes - 1;
  std::vector<Value> cells(lanes);

  if (which != 0 && (tile_.sideways == Tile::scalars || lowest == highest)) {
    for (int lane = 0; lane < lanes; ++lane)
      cells[lane] = cell(row, std::clamp(begin + lane, lowest, highest));
    return x_.values().pack(cells);
  }

  if (wraps_inside_a_vector(row)) return wrapped_vector(row, which);

  Value x = x_;
  if (which != 0) {
    const Edge side = edge(row.source, last_, which > 0);
    const Value outside = is_outside(row, begin);
    if (side.rule == Rule::periodic && frame_.plan().remainder == 0)
      return load_at(row, fold(side, x_ + begin, outside).coordinate, lanes);
    x = select(outside, x_, x_ + begin);
    if (row.has_zero_row && side.rule == Rule::constant &&
        (which < 0 || frame_.plan().remainder == 0)) {
      // A multiply-add costs what the add does. Compilers would make a choice of `outside` again.
      const Value room = which < 0 ? x_ + (begin + 1) : side.extent - (x_ + begin);
      return load(row, x, row.start * lesser(greater(room, 0), 1) + x, lanes);
    }
  }
  const Value loaded = load_at(row, x, lanes);
  for (int lane = 0; lane < lanes; ++lane) {
    const int place = begin + lane;
    cells[lane] = may_need_rule(row, place)
                      ? select(is_outside(row, place), cell(row, place), loaded.lane(lane))
                      : loaded.lane(lane);
  }
  return x_.values().pack(cells);
}

bool Reads::wraps_inside_a_vector(const Row& row) const {
  const Sides& sides = row.source.rules[last_];
  const int reach = std::max(row.reach.low, row.reach.high);
  return tile_.sideways == Tile::aligned && !tile_.is_inner && sides.low.kind == Rule::periodic &&
         sides.high.kind == Rule::periodic && frame_.plan().remainder > 0 &&
         !frame_.plan().far[last_] && reach > 1 && reach <= tile_.lanes;
}

// One more aligned vector, from the row's other end, holds all that the rule would read cell by
// cell.
Value Reads::wrapped_vector(const Row& row, int which) const {
  const int lanes = tile_.lanes;
  const int remainder = frame_.plan().remainder;
  const int begin = which * lanes;
  const Value tail = frame_.extent(last_) - remainder;
  const Value other_end = load_at(row, select(equal(x_, 0), tail, x_.like(0)), lanes);
  const Value x =
      which == 0 ? x_ : select(is_outside(row, begin), which < 0 ? tail - lanes : x_, x_ + begin);
  const Value loaded = load_at(row, x, lanes);
  const Value wrapped = which < 0 ? slide(loaded, other_end, remainder)
                                  : slide(other_end, other_end, lanes - remainder);

  std::vector<Value> cells(lanes);
  for (int lane = 0; lane < lanes; ++lane)
    cells[lane] = may_need_rule(row, begin + lane)
                      ? select(is_outside(row, begin + lane), wrapped.lane(lane), loaded.lane(lane))
                      : loaded.lane(lane);
  return x_.values().pack(cells);
}

}  // namespace kernport::codegen
