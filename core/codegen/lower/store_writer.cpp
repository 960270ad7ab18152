#include "codegen/lower/store_writer.hpp"

#include "codegen/lower/boundary.hpp"
#include "codegen/lower/pieces.hpp"

namespace kernport::codegen {

StoreWriter::StoreWriter(const Frame& frame, const Store& store, const Tile& tile,
                         const Point& cell)
    : frame_(frame),
      store_(store),
      tile_(tile),
      x_(cell[frame.last_axis()]),
      shift_(store.offset[frame.last_axis()]),
      row_on_grid_(x_.values().truth(true)) {
  Point place = cell;
  for (int axis = 0; axis < frame.last_axis(); ++axis) {
    const Landing landed = landing(axis, cell[axis] + store.offset[axis]);
    place[axis] = landed.coordinate;
    row_on_grid_ = row_on_grid_ && landed.on_grid;
  }
  row_ = frame.row_start(store.field, store.component, place);
}

void StoreWriter::store(Value vector, const Coverage& coverage) const {
  const Value no = x_.values().truth(false);
  store(vector, coverage, {no, no, vector});
}

// No `else`: plain conditional stores keep the tile free of branches.
void StoreWriter::store(Value vector, const Coverage& coverage,
                        const Neighbours& neighbours) const {
  Writer& writer = frame_.writer();
  if (shift_ == 0 || tile_.sideways == Tile::unaligned) {
    const bool stream = frame_.schedule().stream && !frame_.use(store_.field).read && shift_ == 0;
    writer.when(coverage.all && row_on_grid_, [&] {
      writer.store(frame_.buffer(store_.field),
                   index_of(x_) + frame_.column(store_.field, x_.like(shift_)), vector, stream);
    });
  } else {
    store_shifted(vector, coverage.all, neighbours);
  }
  for (int lane = 0; lane < tile_.lanes; ++lane)
    store_lane(vector, lane, !coverage.all && coverage.each.lane(lane));
}

// With no rule, the box keeps the store on the grid.
StoreWriter::Landing StoreWriter::landing(int axis, Value coordinate) const {
  const Value yes = x_.values().truth(true);
  const Rule::Kind rule = rule_met_by(frame_.kernel(), store_, axis);
  if (rule == Rule::none || tile_.is_inner) return {coordinate, yes};
  const Edge side{rule, store_.offset[axis] > 0, frame_.plan().far[axis], frame_.extent(axis)};
  const Value outside = is_beyond(side, coordinate);
  if (rule == Rule::periodic) return {fold(side, coordinate, outside).coordinate, yes};
  return {coordinate, !outside};
}

Value StoreWriter::index_of(Value x) const { return row_ + frame_.column(store_.field, x); }

void StoreWriter::store_shifted(Value vector, Value covered, const Neighbours& neighbours) const {
  Writer& writer = frame_.writer();
  const SymbolId buffer = frame_.buffer(store_.field);
  const int lanes = tile_.lanes;
  if (std::abs(shift_) < lanes) {
    const Value moved = shift_ > 0 ? slide(neighbours.given, vector, lanes - shift_)
                                   : slide(vector, neighbours.given, -shift_);
    writer.when(covered && row_on_grid_ && neighbours.gives,
                [&] { writer.store(buffer, index_of(x_), moved); });
    writer.when(covered && row_on_grid_ && !neighbours.gives, [&] {
      for (const Piece& piece : pieces_of(lanes, shift_)) {
        std::vector<Value> cells(piece.lanes);
        for (int lane = 0; lane < piece.lanes; ++lane) cells[lane] = moved.lane(piece.first + lane);
        writer.store(buffer, index_of(x_) + piece.first, x_.values().pack(cells));
      }
    });
  }
  for (int lane = 0; lane < lanes; ++lane)
    if (spills_over(lane, lanes, shift_)) store_lane(vector, lane, covered && !neighbours.takes);
}

void StoreWriter::store_lane(Value vector, int lane, Value wanted) const {
  Writer& writer = frame_.writer();
  const Landing landed = landing(frame_.last_axis(), x_ + (lane + shift_));
  writer.when(wanted && row_on_grid_ && landed.on_grid, [&] {
    writer.store(frame_.buffer(store_.field),
                 shift_ == 0 ? index_of(x_) + lane : index_of(landed.coordinate),
                 vector.lane(lane));
  });
}

}  // namespace kernport::codegen
