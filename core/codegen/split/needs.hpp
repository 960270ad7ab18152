// What each kernel needs of the cells around a part of the grid, and which axes cannot be split.
//
// Fields on the main grid are split. All other arrays are replicated: each member has all of them.
#pragma once

#include <map>

#include "codegen/schedule/geometry.hpp"

namespace kernport::codegen {

// Layers of cells on both sides of each axis.
using Depth = PerAxis<int>;

// A replicated array, to which each member stores for its own cells.
struct Scatter {
  std::optional<Step::Change> change;  // none: plain stores
  bool can_wait = true;  // the members' copies merge alike after any number of calls of the kernel
};

struct Needs {
  enum Kind : std::uint8_t {
    replicated,  // it touches no split field, so all members do the same
    cells,       // it runs over the main grid
    list,        // or over a list of its cells
    probes,      // a scalar statement reads single cells
  };

  Kind kind = replicated;
  Result<Box> box = Box{};  // that it covers of the whole grid
  // By split field, how far from a cell it reads and stores. It counts as reading what it may
  // leave.
  std::map<int, Depth> inputs = {};
  std::map<int, Depth> outputs = {};
  Depth reach{};        // of all its reads, needed or not
  Depth store_reach{};  // cells this far away must run too, since they store to a member's own
  // It runs on no more cells than those: it reduces or scatters, or might loop for ever on junk.
  bool keeps_close = false;
  std::map<int, Scatter> scatters = {};  // by array
  std::vector<Expr> probed = {};         // its gathers from split fields
};

struct Survey {
  std::vector<Needs> kernels;
  PerAxis<std::string> obstacles;  // why the axis cannot be split, or empty
  PerAxis<bool> wraps{};
  Depth least_ghosts{};  // with which each kernel can run
};

Survey survey_needs(const Program& program, const Shape& shape);

inline bool lies_on_main_grid(const Program& program, int field) {
  return program.fields[field].grid == main_grid;
}

// Whether a read beyond the edge just takes the cell at the edge, if it is at an absolute index.
constexpr bool takes_edge_cell(Rule::Kind rule) {
  return rule == Rule::none || rule == Rule::nearest || rule == Rule::halo;
}

}  // namespace kernport::codegen
