// What a kernel touches: all that choosing its schedule needs to know of it.
#pragma once

#include <set>

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

// How many cells reads or stores go below and above their own.
struct Reach {
  int low = 0;
  int high = 0;

  void include(int offset) {
    low = std::max(low, -offset);
    high = std::max(high, offset);
  }
};

struct FieldUse {
  int field = 0;
  bool read = false;
  bool read_at_offset = false;
  bool written = false;
  bool written_at_offset = false;
  bool indexed = false;   // it is read or written at absolute indices
  bool relative = false;  // and at or near the kernel's cell, so it lies on the kernel's grid
};

struct Footprint {
  std::vector<FieldUse> fields;  // in the program's order
  std::vector<Expr> nodes;  // all that the body, stores and reductions need, in dependency order
  std::vector<Access> leading;   // for each source, the read that gets to its cells first
  PerAxis<Reach> reach{};        // of reads and stores
  PerAxis<Reach> ruled_reach{};  // of those that meet a boundary rule
  PerAxis<Reach> store_reach{};  // of the stores alone
  int most_rows = 0;             // that one row of cells reads of any one source
  int bytes = 0;                 // that one cell moves, counting each component once
  int lone_bytes = 0;            // those of the fields that it reads only at its own cell
  int widest = 4;                // size of the widest type that it stores, loads or has floats in
  bool counts_steps = false;     // it depends on the iteration
  int operations = 0;            // a rough cost of one cell's arithmetic
  int code_size = 0;             // the same with its reads, which a tile may not be able to share
  bool sums_floats = false;
  // As in lattice Boltzmann: a cell moves many components, and shares few with its neighbours.
  bool has_many_streams = false;
  std::set<int> grids;  // whose lengths it may need
};

// Past this code size a kernel is written out once only: compilers need more than linear time.
inline constexpr int large_code = 4000;
// Past this one they need minutes to optimise it, or crash.
inline constexpr int huge_code = 12000;

// Roughly, in additions.
int cost_of(const Node& node);
// Whether it has a rule that changes values, and all such are constant(0).
bool is_padded_with_zeros(const Kernel& kernel, const Source& source);
std::vector<Access> accesses_among(const Kernel& kernel, std::span<const Expr> nodes);
Footprint footprint_of(const Program& program, const Kernel& kernel);

// Whether any kernel that can be called holds an f64.
bool needs_f64(const Program& program);

}  // namespace kernport::codegen
