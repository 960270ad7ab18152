// Reductions take two launches and no atomics, so they repeat from run to run: each group leaves
// its share in a buffer, and one group then gathers the shares.
//
// The buffer has first one cell for each of the program's totals, then
// `max_reducing_groups` for each reduction of the kernel that is running.
#pragma once

#include <functional>

#include "codegen/lower/frame.hpp"
#include "codegen/lower/totals.hpp"

namespace kernport::codegen {

inline constexpr int max_reducing_groups = 4096;

// What one work item has reduced so far.
class Accumulators {
 public:
  // Declares them here.
  Accumulators(const Frame& frame, int lanes);

  void add(std::size_t reduction, Value value);
  Value result(std::size_t reduction) const;
  // Combines one reduction over all `items` of the group, into this cell of the buffer.
  void store(std::size_t reduction, int items, Value cell);

 private:
  struct Variables {
    SymbolId scalar;
    std::optional<SymbolId> vector;
  };

  Value across_group(const Reduction& reduction, Value own, int items);

  const Frame& frame_;
  std::vector<Variables> variables_;
  std::map<Type, SymbolId> exchanges_;
};

// Calls `body` with the number of each block that falls to this group, and stores the group's
// shares of the reductions.
void for_own_blocks(const Frame& frame, int items,
                    const std::function<void(Value block, Accumulators&)>& body);

// The body of the second launch.
void write_gather(const Frame& frame, int items);

}  // namespace kernport::codegen
