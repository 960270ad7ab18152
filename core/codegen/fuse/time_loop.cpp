#include "codegen/fuse/time_loop.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "codegen/fuse/landings.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

using Part = std::pair<int, int>;  // a field and one of its components

struct Traffic {
  std::set<Part> read = {};
  std::set<Part> written = {};
  double code_size = 0;
};

Traffic note_traffic(TimeLoop& loop, int index) {
  const Kernel& kernel = loop.program.kernels[index];
  Traffic traffic{.code_size = static_cast<double>(loop.footprints[index].operations +
                                                   std::ssize(kernel.stores))};
  for (const Store& store : kernel.stores) traffic.written.emplace(store.field, store.component);
  for (const Access& access : accesses_among(kernel, loop.footprints[index].nodes)) {
    const Source& source = kernel.sources[access.source];
    traffic.read.emplace(source.field, source.component);
    double choices = 1;
    for (int axis = 0; axis < loop.program.rank; ++axis) {
      const int offset = access.offset[axis];
      const Rule::Kind rule = offset == 0 ? Rule::none : rule_of(source, axis, offset > 0).kind;
      if (rule == Rule::periodic)
        loop.wraps[axis] = true;
      else if (rule != Rule::none)
        loop.ruled_reach[axis].include(offset);
      if (lands_on_the_grid(rule))
        choices *=
            1 + static_cast<double>(std::min<std::int64_t>(std::abs(offset), loop.shape[axis]));
    }
    traffic.code_size += choices;
  }
  return traffic;
}

// Fields that ever trade arrays get one number.
std::vector<int> swap_circles(const Program& program) {
  std::vector<int> circles(program.fields.size());
  std::iota(circles.begin(), circles.end(), 0);
  const auto root_of = [&](int field) {
    while (circles[field] != field) field = circles[field] = circles[circles[field]];
    return field;
  };
  for (const auto& item : program.step)
    if (const auto* swap = std::get_if<Swap>(&item))
      circles[root_of(swap->first)] = root_of(swap->second);
  for (int field = 0; field < std::ssize(circles); ++field) circles[field] = root_of(field);
  return circles;
}

// `traffic` is by kernel. The first kernel to touch a part decides its fate.
std::vector<std::vector<Fate>> find_fates(const TimeLoop& loop, std::span<const Traffic> traffic) {
  const std::vector<int> circles = swap_circles(loop.program);
  // By circle and component: the box of its writers, unless they differ.
  std::map<Part, std::optional<Box>> only_box;
  for (const int kernel : loop.kernels)
    for (const auto& [field, component] : traffic[kernel].written) {
      auto& box =
          only_box.try_emplace({circles[field], component}, loop.boxes[kernel]).first->second;
      if (box != loop.boxes[kernel]) box.reset();
    }

  std::vector<int> origins(circles.size());  // by field: which held its array as the step began
  std::iota(origins.begin(), origins.end(), 0);
  std::map<Part, Fate> decided;
  for (const auto& item : loop.program.step) {
    if (const auto* swap = std::get_if<Swap>(&item)) {
      std::swap(origins[swap->first], origins[swap->second]);
      continue;
    }
    const int kernel = std::get<Call>(item).kernel;
    for (const auto& [field, component] : traffic[kernel].read)
      decided.try_emplace({origins[field], component}, Fate::kept);
    for (const auto& [field, component] : traffic[kernel].written)
      decided.try_emplace({origins[field], component}, loop.covers_all(kernel) ? Fate::overwritten
                                                       : only_box.at({circles[field], component})
                                                           ? Fate::rim_kept
                                                           : Fate::kept);
  }

  std::vector<std::vector<Fate>> fates;
  for (const Field& field : loop.program.fields)
    fates.emplace_back(std::max(field.components, 1), Fate::kept);
  for (const auto& [part, fate] : decided) fates[part.first][part.second] = fate;
  return fates;
}

// Sweeps hold pure functions of nearby cells of one grid, and skip all reductions but the last.
Result<> check_fusable(const Program& program, const Kernel& kernel) {
  const auto because = [&](std::string_view reason) {
    return refuse("kernel '{}' {}", kernel.name, reason);
  };
  if (kernel.grid == single_cell) return refuse("the step has a scalar statement or a record");
  if (kernel.grid != main_grid) return because("runs over another grid or a list");
  if (kernel.group) return because("has work groups");
  if (!kernel.body.empty() || std::ranges::any_of(kernel.stores, &Store::is_at_offset))
    return because("has a run-time loop, or stores outside its own cell");
  if (!kernel.gathered.empty()) return because("reads at an absolute index");
  bool has_halo = false;
  for_each_rule(kernel, [&](const Rule& rule) { has_halo |= rule.kind == Rule::halo; });
  if (has_halo) return because("reads a halo");
  for (std::uint32_t at = 0; at < kernel.graph.size(); ++at) {
    const Node node = kernel.graph[Expr{at}];
    if (node.op == Op::total)
      return because(fmt::format("reads the scalar '{}'", program.totals[node.payload].name));
    if (node.op == Op::length) return because("reads the extent of another grid");
  }
  return {};
}

Result<> check_fusable(const Program& program) {
  std::set<int> checked;
  for (const auto& item : program.step) {
    if (const auto* call = std::get_if<Call>(&item)) {
      if (checked.insert(call->kernel).second)
        KERNPORT_TRY(check_fusable(program, program.kernels[call->kernel]));
    } else if (const auto* swap = std::get_if<Swap>(&item)) {
      if (const Field& field = program.fields[swap->first]; field.grid != main_grid)
        return refuse("the step swaps '{}', which lies on another grid", field.name);
    } else {
      return refuse("the step has a loop or a record");
    }
  }
  return {};
}

}  // namespace

bool TimeLoop::covers_all(int kernel) const {
  return covers(kernel, 0) && covers(kernel, 1) && covers(kernel, 2);
}

bool TimeLoop::covers_bulk(int kernel) const {
  for (int axis = 0; axis < program.rank; ++axis) {
    const Range& range = boxes[kernel][axis];
    if (range.step != 1 || 2 * range.count() <= shape[axis]) return false;
  }
  return true;
}

bool TimeLoop::has_edges(int axis) const {
  return ruled_reach[axis].low + ruled_reach[axis].high > 0 || rimmed[axis];
}

bool TimeLoop::needs_plain_step() const {
  const auto reduces = [&](const auto& item) {
    const auto* call = std::get_if<Call>(&item);
    return call != nullptr && !program.kernels[call->kernel].reductions.empty();
  };
  return std::ranges::any_of(program.step, reduces) ||
         std::ranges::any_of(fates, [](const std::vector<Fate>& components) {
           return std::ranges::count(components, Fate::kept) != std::ssize(components);
         });
}

std::vector<int> TimeLoop::fields() const {
  std::set<int> found;
  for (const int kernel : kernels)
    for (const FieldUse& use : footprints[kernel].fields) found.insert(use.field);
  for (const auto& item : program.step)
    if (const auto* swap = std::get_if<Swap>(&item)) found.insert({swap->first, swap->second});
  return {found.begin(), found.end()};
}

bool TimeLoop::changes(int field) const {
  return std::ranges::any_of(program.step, [&](const auto& item) {
    if (const auto* swap = std::get_if<Swap>(&item))
      return swap->first == field || swap->second == field;
    return std::ranges::count(program.kernels[std::get<Call>(item).kernel].stores, field,
                              &Store::field) > 0;
  });
}

Result<TimeLoop> analyse_time_loop(const Program& program, const Shape& shape) {
  if (program.rank > max_fused_rank)
    return refuse("the grid has rank {}, and steps are fused up to rank {}", program.rank,
                  max_fused_rank);
  KERNPORT_TRY(check_fusable(program));
  constexpr std::array<Axes, max_fused_rank> axes = {{{1, 2, 0}, {0, 2, 1}, {0, 1, 2}}};
  TimeLoop loop{program, shape, axes[program.rank - 1]};
  loop.footprints.resize(program.kernels.size());
  loop.boxes.resize(program.kernels.size());

  std::vector<Traffic> traffic(program.kernels.size());
  std::set<int> seen;
  for (const auto& item : program.step) {
    const auto* call = std::get_if<Call>(&item);
    if (call == nullptr || !seen.insert(call->kernel).second) continue;
    const Kernel& kernel = program.kernels[call->kernel];
    KERNPORT_LET(box, covered_box(program, kernel, shape));
    loop.boxes[call->kernel] = box;
    if (is_empty(box)) continue;
    loop.kernels.push_back(call->kernel);
    for (int axis = 0; axis < program.rank; ++axis)
      loop.rimmed[axis] |= loop.covers_bulk(call->kernel) && !loop.covers(call->kernel, axis);
    loop.footprints[call->kernel] = footprint_of(program, kernel);
    traffic[call->kernel] = note_traffic(loop, call->kernel);
  }

  for (const auto& item : program.step)
    if (const auto* call = std::get_if<Call>(&item))
      loop.code_size += traffic[call->kernel].code_size;

  loop.fates = find_fates(loop, traffic);
  return loop;
}

}  // namespace kernport::codegen
