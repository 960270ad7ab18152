// What a work item of a fused sweep holds in registers, and what it gets from the items around it.
//
// An item owns a few rows of a few cells in each plane. Cells of its neighbours come by shuffle
// along a row and through shared memory otherwise. Each is fetched once, when it is first read,
// and held until its last read.
#pragma once

#include <map>

#include "codegen/fuse/chain.hpp"

namespace kernport::codegen {

struct ItemShape {
  int rows = 1;
  int lanes = 1;
  bool shuffles = false;
  int vector_bytes = 0;  // that one access to shared memory can move
};

// A cell of one level, counted from the item's first.
struct HeldCell {
  int level = 0;
  int y = 0;
  int x = 0;

  auto operator<=>(const HeldCell&) const = default;
};

struct Tenure {
  int first_age = 0;  // 0 for the item's own cells
  int stage = 0;      // before which it is fetched
  int last_age = 0;
};

// Own cells that each item leaves in shared memory, to be read when they have this age.
struct Parcel {
  // When it is left. A barrier ends each round.
  enum Timing : std::uint8_t {
    at_once,      // as soon as it is made, with a barrier of its own
    alternating,  // at the end of the round before, in one of two places by turns
    late,         // then too, and it is read before the midway barrier
    early,        // at the start of the round, and it is read after the midway barrier
  };

  int level = 0;
  int age = 0;
  int y = 0;
  std::vector<int> xs;
  Timing timing = at_once;

  auto operator<=>(const Parcel&) const = default;
};

struct Delivery {
  int parcel = 0;
  int rows_away = 0;  // where its sender is, in items
  int columns_away = 0;
  int stage = 0;
};

struct Holdings {
  std::map<HeldCell, Tenure> cells;
  std::vector<Parcel> parcels;
  std::vector<Delivery> deliveries;
  std::vector<HeldCell> shuffled;
  std::optional<int> midway;  // the stage before which a second barrier stands
};

Holdings find_holdings(const TimeLoop& loop, const Chain& chain, const ItemShape& item);

// Halves the shared memory, at the price of a second barrier in each round.
void add_midway_barrier(Holdings& holdings);

}  // namespace kernport::codegen
