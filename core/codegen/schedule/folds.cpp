#include "codegen/schedule/folds.hpp"

#include <set>

#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

std::int64_t folded_onto_grid(Rule::Kind rule, std::int64_t index, std::int64_t extent) {
  const auto within = [&](std::int64_t period) { return (index % period + period) % period; };
  if (rule == Rule::nearest || extent == 1) return index < 0 ? 0 : extent - 1;
  if (rule == Rule::periodic) return within(extent);
  const bool about_cell = rule == Rule::mirror || rule == Rule::odd_mirror;
  const std::int64_t period = 2 * extent - (about_cell ? 2 : 0);
  const std::int64_t place = within(period);
  return place < extent ? place : period - place - (about_cell ? 0 : 1);
}

// Along one axis: whether a read from some cell of the range lands in the range.
struct Arrival {
  bool on_itself = false;
  bool on_another = false;
};

Arrival arrival_of(const Range& range, int offset, Rule::Kind rule, std::int64_t extent) {
  if (offset == 0) return {.on_itself = true};
  Arrival arrival{.on_another =
                      offset % range.step == 0 && std::abs(offset) < range.stop - range.first};
  const std::int64_t last = range.first + (range.count() - 1) * range.step;
  for (std::int64_t taken = 0; folds_back(rule) && taken < range.count(); ++taken) {
    const std::int64_t cell =
        offset < 0 ? range.first + taken * range.step : last - taken * range.step;
    if (cell + offset >= 0 && cell + offset < extent) break;
    const std::int64_t read = folded_onto_grid(rule, cell + offset, extent);
    if (read >= range.first && read <= last && (read - range.first) % range.step == 0)
      (read == cell ? arrival.on_itself : arrival.on_another) = true;
  }
  return arrival;
}

}  // namespace

Result<> check_folded_reads(const Program& program, const Kernel& kernel, const Shape& shape,
                            const Box& box) {
  if (is_empty(box)) return {};
  std::set<std::pair<int, int>> stored;
  for (const Store& store : kernel.stores)
    if (!store.is_at_offset()) stored.emplace(store.field, store.component);
  for (const Access& access : kernel.accesses) {
    const Source& source = kernel.sources[access.source];
    if (!stored.contains({source.field, source.component})) continue;
    bool lands = true;
    std::optional<int> strays;  // along this axis
    for (int axis = 0; axis < program.rank; ++axis) {
      const int offset = access.offset[axis];
      const Arrival arrival =
          arrival_of(box[axis], offset, rule_of(source, axis, offset > 0).kind, shape[axis]);
      lands &= arrival.on_itself || arrival.on_another;
      if (arrival.on_another) strays = axis;
    }
    if (lands && strays)
      return refuse(
          "kernel '{}' stores '{}' in place, but on an axis of {} cells its boundary rule folds "
          "the "
          "read at offset {} onto a cell that the kernel also stores: choose another extent or "
          "rule, or store to a second field",
          kernel.name, program.fields[source.field].name, shape[*strays], access.offset[*strays]);
  }
  return {};
}

}  // namespace kernport::codegen
