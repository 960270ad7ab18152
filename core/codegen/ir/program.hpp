// What a program computes, before any schedule or dialect is chosen.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codegen/ir/graph.hpp"

namespace kernport::codegen {

inline constexpr int max_rank = 4;

// One value for each axis, in NumPy's order. Those past the rank are unused.
template <class T>
using PerAxis = std::array<T, max_rank>;

struct Field {
  std::string name;
  Type type = Type::f64;
  int components = 0;  // 0 if declared without any: then it has the one component 0
};

struct Parameter {
  std::string name;
  std::optional<Type> type;  // none: from each use
  std::uint64_t bits = 0;    // the default, as a constant of widened(type), or of f64 if untyped
};

enum class Reducer : std::uint8_t { sum, product, min, max };

// A name that kernels reduce into.
struct Total {
  std::string name;
  Type type = Type::f64;
};

// What a read beyond one side of one axis gives.
struct Rule {
  enum Kind : std::uint8_t {
    none,
    periodic,
    nearest,
    reflect,
    mirror,
    constant,
    dirichlet,
    neumann
  };
  Kind kind = none;
  Expr value{};  // of the last three: in the kernel's graph, of the access's type, alike in all
                 // cells
};

constexpr bool changes_values(Rule::Kind rule) { return rule >= Rule::constant; }

struct Sides {
  Rule low;
  Rule high;
};

// One component of a field, as a kernel reads it.
struct Source {
  int field = 0;
  int component = 0;
  PerAxis<Sides> rules{};  // all none if the kernel reads it only at offset 0
};

inline const Rule& rule_of(const Source& source, int axis, bool high) {
  return high ? source.rules[axis].high : source.rules[axis].low;
}

// A read of what a source held before the kernel began.
struct Access {
  int source = 0;
  PerAxis<int> offset{};
};

// What one component of this cell holds after the kernel. The value has the field's own type.
struct Store {
  int field = 0;
  int component = 0;
  Expr value{};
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

// Reads of what the cell has stored are already replaced by the stored values, so a kernel is a
// pure function from its accesses to its stores and reductions.
struct Kernel {
  std::string name;
  Graph graph;
  std::vector<Source> sources;
  std::vector<Access> accesses;  // all in the text, needed or not: they decide the cells covered
  std::vector<Store> stores;     // at most one for each component of a field
  std::vector<Reduction> reductions;
  std::optional<PerAxis<Slice>> over;
  std::vector<int> read_after_store;  // fields that a statement reads after one has stored anything
  std::vector<std::pair<Expr, std::string>> names;  // of the `let`s, for readable source
};

struct Call {
  int kernel = 0;
};

struct Swap {
  int first = 0;  // two fields of one type and one number of components
  int second = 0;
};

using Block = std::vector<std::variant<Call, Swap>>;

struct Program {
  int rank = 1;
  std::vector<Field> fields;
  std::vector<Parameter> parameters;
  std::vector<Total> totals;
  std::vector<Kernel> kernels;
  Block init;
  Block step;
  Block finish;
  std::string warnings;           // ready to print
  std::uint64_t fingerprint = 0;  // of the text
};

}  // namespace kernport::codegen
