// Several steps unrolled into a chain of stages, with the swaps resolved and dead work dropped.
//
// An array is named by the field that holds it when the chain begins. Each component of an array
// has a new level after each kernel that stores to it. A sweep computes all levels plane by plane,
// every stage some planes behind those that it reads, and only the last ones go back to memory.
#pragma once

#include <set>

#include "codegen/fuse/time_loop.hpp"

namespace kernport::codegen {

inline constexpr int no_level = -1;

struct Level {
  int array = 0;
  int component = 0;
  int stage = 0;            // that makes it
  Expr value{};             // in that stage's kernel
  int previous = no_level;  // what cells keep that the kernel does not cover
  bool stored = false;
  // For a level from memory that is needed only where one kernel leaves cells uncovered.
  std::optional<int> rim_of = {};
};

// A level is held as the bits that memory would hold, in a type of at least 32 bits.
inline Type held_type(const Program& program, const Level& level) {
  const Type type = program.fields[level.array].type;
  return size_of(type) < 4 ? Type::i32 : type;
}

// One read of a level, boundary rules aside.
struct Tap {
  int level = 0;
  PerAxis<int> offset{};

  auto operator<=>(const Tap&) const = default;
};

struct Stage {
  std::optional<int> kernel;  // none: it loads its one result from memory
  int step = 0;
  std::vector<int> results = {};
  std::vector<int> sources = {};  // the level of each of the kernel's
  std::vector<Expr> nodes = {};   // that the results need, in dependency order
  std::vector<Access> accesses = {};
  std::set<Tap> taps = {};      // all that it may read
  int lag = 0;                  // planes behind the front
  PerAxis<Reach> margin{};      // how far around a block its results are needed
  std::int64_t operations = 0;  // for one cell
  std::int64_t choices = 0;     // what the boundary rules add to that, at most
};

struct Chain {
  int steps = 0;
  std::vector<Level> levels;
  std::vector<Stage> stages;  // each after those that it reads
  std::vector<int> holders;   // by field: its array when the chain ends
  PerAxis<Reach> halo{};      // the widest margin

  // How many planes ago the stage's tap was made.
  int age(const Stage& stage, const Tap& tap, const Axes& axes) const {
    return stage.lag - tap.offset[axes.z] - stages[levels[tap.level].stage].lag;
  }
};

// Tiles overlap, so a sweep cannot store where it loads. It stores `array` in what field `holder`
// holds, and the two then trade places. Past the fields, `holder` counts their spare arrays.
struct Destination {
  int array = 0;
  int holder = 0;
};

std::vector<Destination> destinations_of(const TimeLoop& loop, const Chain& chain);

// Loads run `prefetch` planes ahead of their first use.
Chain make_chain(const TimeLoop& loop, int steps, int prefetch);

}  // namespace kernport::codegen
