#include "codegen/fuse/time_loop.hpp"

#include <algorithm>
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
  for (const auto& item : program.step)
    if (const auto* swap = std::get_if<Swap>(&item))
      std::ranges::replace(circles, int{circles[swap->first]}, int{circles[swap->second]});
  return circles;
}

class Fates {
 public:
  Fates(const TimeLoop& loop, std::vector<Traffic> traffic)
      : loop_(loop), traffic_(std::move(traffic)), circles_(swap_circles(loop.program)) {}

  Fate of(Part part) const {
    for (const auto& item : loop_.program.step) {
      if (const auto* swap = std::get_if<Swap>(&item)) {
        if (part.first == swap->first || part.first == swap->second)
          part.first = swap->first + swap->second - part.first;
        continue;
      }
      const int kernel = std::get<Call>(item).kernel;
      if (traffic_[kernel].read.contains(part)) break;
      if (!traffic_[kernel].written.contains(part)) continue;
      if (loop_.covers_all(kernel)) return Fate::overwritten;
      return is_only_written_in(part, loop_.boxes[kernel]) ? Fate::rim_kept : Fate::kept;
    }
    return Fate::kept;
  }

 private:
  bool is_only_written_in(Part part, const Box& box) const {
    const auto may_be_it = [&](Part other) {
      return other.second == part.second && circles_[other.first] == circles_[part.first];
    };
    return std::ranges::all_of(loop_.kernels, [&](int kernel) {
      return loop_.boxes[kernel] == box ||
             std::ranges::none_of(traffic_[kernel].written, may_be_it);
    });
  }

  const TimeLoop& loop_;
  std::vector<Traffic> traffic_;  // by kernel
  std::vector<int> circles_;
};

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
  for (const auto& item : program.step) {
    if (const auto* call = std::get_if<Call>(&item)) {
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
  return ruled_reach[axis].low + ruled_reach[axis].high > 0 ||
         std::ranges::any_of(
             kernels, [&](int kernel) { return covers_bulk(kernel) && !covers(kernel, axis); });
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

  for (const auto& item : program.step) {
    const auto* call = std::get_if<Call>(&item);
    if (call == nullptr || std::ranges::count(loop.kernels, call->kernel) > 0) continue;
    const Kernel& kernel = program.kernels[call->kernel];
    KERNPORT_LET(box, covered_box(program, kernel, shape));
    if (is_empty(box)) continue;
    loop.kernels.push_back(call->kernel);
    loop.boxes[call->kernel] = box;
    loop.footprints[call->kernel] = footprint_of(program, kernel);
    traffic[call->kernel] = note_traffic(loop, call->kernel);
  }

  for (const auto& item : program.step)
    if (const auto* call = std::get_if<Call>(&item))
      loop.code_size += traffic[call->kernel].code_size;

  const Fates fates(loop, std::move(traffic));
  for (int field = 0; field < std::ssize(program.fields); ++field) {
    std::vector<Fate>& components = loop.fates.emplace_back();
    for (int component = 0; component < std::max(program.fields[field].components, 1); ++component)
      components.push_back(fates.of({field, component}));
  }
  return loop;
}

}  // namespace kernport::codegen
