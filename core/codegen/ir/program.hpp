// What a program computes, before any schedule or dialect is chosen.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codegen/ir/block.hpp"
#include "codegen/ir/body.hpp"

namespace kernport::codegen {

inline constexpr int max_rank = 4;

// One value for each axis, in NumPy's order. Those past the rank are unused.
template <class T>
using PerAxis = std::array<T, max_rank>;

// A shape that fields or arrays have, or that kernels run over.
//
// Kernels always have the program's rank. To one that runs over a grid with fewer axes, and in all
// its accesses, offsets and slices, that grid has leading axes of one cell.
struct GridShape {
  std::string name;
  int rank = 1;
  // Each an i64 in the program's `extents`, of constants and lengths of earlier grids. None: the
  // data decides.
  PerAxis<std::optional<Expr>> extents{};
};

// The host computes extents, and knows only these.
inline bool can_stand_in_extents(const Node& node) {
  constexpr std::array ops = {Op::constant, Op::length,   Op::negate,       Op::add,
                              Op::subtract, Op::multiply, Op::floor_divide, Op::modulo,
                              Op::min,      Op::max,      Op::shift_left,   Op::shift_right};
  return node.type == Type::i64 && std::ranges::count(ops, node.op) > 0;
}

inline constexpr int main_grid = 0;    // with the shape that a simulation is given
inline constexpr int single_cell = 1;  // for what is done once

struct Field {
  std::string name;
  Type type = Type::f64;
  int components = 0;  // 0 if declared without any: then it has the one component 0
  int columns = 0;     // not 0 if its components are a matrix, row after row
  int grid = main_grid;
  bool is_array = false;  // its brackets hold indices, not offsets
};

struct Parameter {
  std::string name;
  std::optional<Type> type;  // none: from each use
  std::uint64_t bits = 0;    // the default, as a constant of widened(type), or of f64 if untyped
};

enum class Reducer : std::uint8_t { sum, product, min, max };

// A scalar on the device: a state, or a name that kernels reduce into.
struct Total {
  std::string name;
  Type type = Type::f64;
  std::optional<std::uint64_t> initial = {};  // of a state, as a constant of its type
};

// What a read beyond one side of one axis gives.
struct Rule {
  enum Kind : std::uint8_t {
    none,
    periodic,
    nearest,
    reflect,
    mirror,
    halo,
    constant,
    dirichlet,
    neumann,
    odd_mirror,
  };
  Kind kind = none;
  Expr value{};         // of the last four: in the kernel's graph, of the access's type
  bool varies = false;  // the value depends on Op::index, which is a cell at the edge

  bool operator==(const Rule&) const = default;
};

constexpr bool changes_values(Rule::Kind rule) { return rule >= Rule::constant; }

// Whether a read beyond the edge takes a cell of the grid.
constexpr bool folds_back(Rule::Kind rule) {
  return rule != Rule::none && rule != Rule::halo && rule != Rule::constant;
}

struct Sides {
  Rule low;
  Rule high;

  bool operator==(const Sides&) const = default;
};

// One component of a field, as a kernel reads it.
struct Source {
  int field = 0;
  int component = 0;
  PerAxis<Sides> rules{};  // all none if the kernel reads it only at offset 0

  bool operator==(const Source&) const = default;
};

inline const Rule& rule_of(const Source& source, int axis, bool high) {
  return high ? source.rules[axis].high : source.rules[axis].low;
}

// A read of what a source held before the kernel began.
struct Access {
  int source = 0;
  PerAxis<int> offset{};
};

// What one component holds after the kernel, in this cell or at an offset from it. The value has
// the field's own type. Beyond the edge a store wraps around if its rule is periodic, and is
// dropped under any other. No two cells store to one place, and none reads a place that another
// stores.
struct Store {
  int field = 0;
  int component = 0;
  Expr value{};
  PerAxis<int> offset{};
  int source = 0;  // of one at an offset: it has the rules, and an access at the same offset

  bool is_at_offset() const { return offset != PerAxis<int>{}; }
};

struct Reduction {
  int total = 0;
  Reducer reducer = Reducer::sum;
  Expr value{};  // of the total's type: f32, f64, or an integer of 32 bits or more
};

// Python's. A lone index i is i:i+1, or -1: for the last, and must lie on the grid.
struct Slice {
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  std::int64_t step = 1;
  bool lone = false;
};

// The cell that a row of an index list names. A row that is off the grid does nothing.
struct Listing {
  int grid = main_grid;
  std::vector<Expr> cell;  // an i64 for each of the grid's own axes
};

// Reads of what the cell has stored are already replaced by the stored values, so a kernel with no
// body is a pure function from its reads to its stores and reductions. A body runs before those.
struct Kernel {
  std::string name;
  int grid = main_grid;
  Graph graph;
  std::vector<Source> sources;
  std::vector<Source> gathered;  // where a side has no rule, the nearest cell is read
  std::vector<Access> accesses;  // all in the text, needed or not: they decide the cells covered
  std::vector<Store> stores;     // at most one for each component of a field and offset
  std::vector<Reduction> reductions;
  std::vector<Local> locals;
  std::vector<Step> body;
  // Groups of this shape tile the box from its first cell, which is cell 0: it has no `over`, and
  // every read has a rule. Items past the grid run the body too, and their accesses give values
  // that mean nothing, but they neither store to their cell nor reduce.
  std::optional<PerAxis<int>> group;
  std::optional<PerAxis<Slice>> over;
  std::optional<Listing> listing;
  std::vector<int> read_after_store;  // fields that a statement reads after one has stored anything
  std::vector<std::pair<Expr, std::string>> names;  // of the `let`s, for readable source
};

inline Rule::Kind rule_met_by(const Kernel& kernel, const Store& store, int axis) {
  const int offset = store.offset[axis];
  return offset == 0 ? Rule::none : rule_of(kernel.sources[store.source], axis, offset > 0).kind;
}

// Those of its sources, gathered or not.
void for_each_rule(auto& kernel, const auto& visit) {
  for (auto* sources : {&kernel.sources, &kernel.gathered})
    for (auto& source : *sources)
      for (auto& sides : source.rules)
        for (auto* rule : {&sides.low, &sides.high}) visit(*rule);
}

struct Program {
  int rank = 1;
  std::vector<GridShape> grids;
  Graph extents;
  std::vector<Field> fields;
  std::vector<Parameter> parameters;
  std::vector<Total> totals;
  std::vector<std::vector<std::uint64_t>> tables;  // each of constants of one type
  std::vector<Kernel> kernels;
  int made_kernels = 0;  // the last of them: copies and scalar statements, which users do not see
  std::vector<Record> records;
  Block init;
  Block step;
  Block finish;
  std::string warnings;           // ready to print
  std::uint64_t fingerprint = 0;  // of the text
  std::string words;              // its tokens as checkpoints know it, which can never change
};

}  // namespace kernport::codegen
