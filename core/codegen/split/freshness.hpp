// How many ghost layers of each split field still hold what their owners hold.
//
// A kernel runs on ghost cells too, and its results there are right as far out as all that it read
// was. So each kernel uses up its reach, and layers are exchanged only when one would run short.
#pragma once

#include "codegen/split/needs.hpp"

namespace kernport::codegen {

// The fields to exchange.
struct Shortage {
  std::vector<int> fields;
  Depth depth{};

  auto operator<=>(const Shortage&) const = default;
};

class Freshness {
 public:
  // All layers are fresh, as they are in fields of zeros. The needs must outlive it.
  Freshness(const Program& program, std::span<const Needs> needs, const Depth& ghosts)
      : needs_(needs), ghosts_(ghosts), fresh_(program.fields.size(), ghosts) {}

  // How far beyond a member's own cells the kernel runs.
  Depth margin_of(int kernel) const;
  // What must be exchanged before the kernel, or before a sweep of so many steps.
  Shortage shortage_of(int kernel) const;
  Shortage shortage_of(const Block& step, int steps) const;

  void refresh(const Shortage& shortage);
  void spoil(int field) { fresh_[field] = {}; }
  void swap(const Swap& swap) { std::swap(fresh_[swap.first], fresh_[swap.second]); }
  void call(int kernel) { use_up(needs_[kernel], margin_of(kernel)); }
  // Gives the fewest layers that any of its kernels had to spare, which is negative if one ran
  // short.
  Depth sweep(const Block& step, int steps);

 private:
  // The layers in which results would be right.
  Depth sound_margin(const Needs& needs, Depth margin) const;
  Depth widest_margin(const Needs& needs) const;
  void use_up(const Needs& needs, const Depth& margin);

  std::span<const Needs> needs_;
  Depth ghosts_;
  std::vector<Depth> fresh_;  // by field
};

// The ghost layers with which so many steps need no exchange. Loops count as one round.
Depth ghosts_for_steps(const Program& program, std::span<const Needs> needs, int steps);

// Whether it has at least as many layers along each axis.
inline bool suffices(const Depth& depth, const Depth& wanted) {
  return std::ranges::equal(depth, wanted, std::greater_equal());
}

}  // namespace kernport::codegen
