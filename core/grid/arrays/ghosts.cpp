#include "grid/arrays/ghosts.hpp"

#include <vector>

#include "grid/arrays/copy.hpp"
#include "grid/arrays/kernels.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

struct Side {
  std::uint32_t axis;
  bool is_high;
  kernport_ghost_kind kind;
  std::uint64_t constant = 0;
};

// Those that are to be filled, in order. All is checked before any is.
Result<std::vector<Side>> list_sides(const View& view, std::span<const kernport_ghost_rule> rules) {
  std::size_t axes = view.rank;
  while (axes > 0 && view.ghosts[axes - 1] == 0) --axes;
  if (axes == 0) return refuse("the array has no ghost layers");
  if (rules.size() != 1 && rules.size() != 2 * axes)
    return refuse("the array's ghosts need 1 rule or {}, not {}", 2 * axes, rules.size());

  std::vector<Side> sides;
  for (std::uint32_t at = 0; at < 2 * axes; ++at) {
    const kernport_ghost_rule& rule = rules[at % rules.size()];
    if (rule.kind > KERNPORT_GHOST_KEEP) return refuse("{} is not a rule for ghosts", rule.kind);
    if (rule.kind == KERNPORT_GHOST_KEEP || view.ghosts[at / 2] == 0) continue;
    Side& side = sides.emplace_back(Side{at / 2, at % 2 == 1, rule.kind});
    if (rule.kind == KERNPORT_GHOST_CONSTANT) {
      KERNPORT_LET(bits, bits_for(view.type, rule.value));
      side.constant = bits;
    } else if (view.shape[side.axis] == 0) {
      return refuse("axis {} has no cells for its ghosts to repeat", side.axis);
    }
  }
  return sides;
}

// The cell of the interior that a ghost repeats.
std::int64_t source_of(std::int64_t ghost, std::int64_t extent, kernport_ghost_kind kind) {
  if (kind == KERNPORT_GHOST_NEAREST || extent == 1)
    return std::clamp<std::int64_t>(ghost, 0, extent - 1);
  const bool mirrors = kind == KERNPORT_GHOST_MIRROR;
  const std::int64_t period =
      kind == KERNPORT_GHOST_PERIODIC ? extent : 2 * (mirrors ? extent - 1 : extent);
  const std::int64_t place = (ghost % period + period) % period;
  return place < extent ? place : period - place - (mirrors ? 0 : 1);
}

// Its layers span the ghosts of all other axes, which is how the corners are filled.
Result<> fill_side(const Queue& queue, const View& view, const Side& side) {
  const View whole = with_ghosts(view);
  const std::int64_t extent = view.shape[side.axis];
  const std::int64_t width = view.ghosts[side.axis];
  const auto layers = [&](std::int64_t first, std::int64_t count, std::int64_t step) {
    return part_of(whole, side.axis, first + width, count, step);
  };
  const auto source = [&](std::int64_t ghost) { return source_of(ghost, extent, side.kind); };

  std::int64_t ghost = side.is_high ? extent : -width;
  if (side.kind == KERNPORT_GHOST_CONSTANT)
    return fill(queue, layers(ghost, width, 1), side.constant);
  // Layers whose sources are evenly spaced go in one copy, and that is usually all of them.
  for (const std::int64_t stop = ghost + width; ghost < stop;) {
    const std::int64_t step = source(ghost + 1) - source(ghost);
    std::int64_t count = 1;
    while (ghost + count < stop && source(ghost + count) == source(ghost) + count * step) ++count;
    KERNPORT_TRY(copy(queue, layers(ghost, count, 1), layers(source(ghost), count, step)));
    ghost += count;
  }
  return {};
}

}  // namespace

Result<> sync_ghosts(const Queue& queue, const View& view,
                     std::span<const kernport_ghost_rule> rules) {
  KERNPORT_TRY(check_writable(with_ghosts(view)));
  KERNPORT_LET(sides, list_sides(view, rules));
  for (const Side& side : sides) KERNPORT_TRY(fill_side(queue, view, side));
  return {};
}

}  // namespace kernport::arrays
