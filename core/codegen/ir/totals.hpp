// The kinds of totals. Those of a kind stand together, in the order of the text.
#pragma once

#include <algorithm>
#include <span>

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

inline bool is_reduction(const Total& total) { return !total.initial; }
// One with no name carries a verdict or a record's row to the host.
inline bool is_state(const Total& total) { return total.initial && !total.name.empty(); }

inline std::span<const Total> totals_where(const Program& program,
                                           bool (*is_wanted)(const Total&)) {
  const auto first = std::ranges::find_if(program.totals, is_wanted);
  return {first, std::find_if_not(first, program.totals.end(), is_wanted)};
}

// All that stand in the kernel's text, needed or not.
inline std::vector<int> totals_read_by(const Kernel& kernel, std::size_t first_node = 0) {
  std::vector<int> totals;
  for (auto at = static_cast<std::uint32_t>(first_node); at < kernel.graph.size(); ++at)
    if (const Node node = kernel.graph[Expr{at}]; node.op == Op::total)
      totals.push_back(static_cast<int>(node.payload));
  return totals;
}

}  // namespace kernport::codegen
