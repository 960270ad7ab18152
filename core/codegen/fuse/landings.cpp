#include "codegen/fuse/landings.hpp"

#include <cstdlib>

#include "codegen/lower/boundary.hpp"

namespace kernport::codegen {

// The rules are written once, for lowered code. Given constants, they fold to constants.
std::vector<Landing> landings_of(Rule::Kind rule, int offset, std::int64_t extent) {
  std::vector<Landing> landings;
  if (!lands_on_the_grid(rule)) return landings;

  Graph graph;
  const Dialect dialect;
  Values values(graph, dialect);
  const Edge edge{rule, offset > 0, true, values.integer(Type::i64, extent)};
  const auto number = [](Value value) { return value.known().value_or(0); };
  for (int distance = 0; distance < std::abs(offset) && distance < extent; ++distance) {
    const std::int64_t cell = edge.high ? extent - 1 - distance : distance;
    const Fold folded = fold(edge, edge.extent.like(cell + offset), values.truth(true));
    landings.push_back({distance, static_cast<int>(number(folded.coordinate) - cell),
                        number(folded.flipped) != 0, static_cast<int>(number(folded.slopes))});
  }
  return landings;
}

}  // namespace kernport::codegen
