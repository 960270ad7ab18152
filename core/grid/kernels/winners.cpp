// A note holds the gain and the budget in thousandths, and then the schedule's text.
#include "grid/kernels/winners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <kernport/runtime/cache.hpp>
#include <sstream>

#include "codegen/ir/hash.hpp"
#include "grid/kernels/module_name.hpp"

namespace kernport::grid {
namespace {

// Lists go in with their lengths, so that no number can pass for its neighbour.
class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  std::uint64_t value() const { return codegen::fnv1a(bytes_); }

 private:
  template <class T>
  void add_one(const T& value) {
    if constexpr (std::ranges::range<T>) {
      add(std::size(value));
      for (const auto& element : value) add(element);
    } else if constexpr (requires { value.has_value(); }) {
      add(value.has_value());
      if (value) add(*value);
    } else {
      const auto number = static_cast<std::uint64_t>(value);
      bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
  }
  void add_one(const codegen::Rule& rule) { add(rule.kind, rule.value); }
  void add_one(const codegen::Sides& sides) { add(sides.low, sides.high); }
  void add_one(const codegen::Source& each) { add(each.field, each.component, each.rules); }
  void add_one(const codegen::Access& each) { add(each.source, each.offset); }
  void add_one(const codegen::Store& each) {
    add(each.field, each.component, each.value, each.offset);
  }
  void add_one(const codegen::Reduction& each) { add(each.reducer, each.value); }
  void add_one(const codegen::Slice& each) { add(each.start, each.stop, each.step); }
  void add_one(const codegen::ScheduleParts& parts) {
    add(parts.lanes, parts.tile, parts.group, parts.resident, parts.prefetch, parts.stream,
        parts.split);
  }
  void add_one(const codegen::Kernel& kernel) {
    add(kernel.graph.size());
    for (std::uint32_t at = 0; at < kernel.graph.size(); ++at) {
      const codegen::Node node = kernel.graph[codegen::Expr{at}];
      add(node.op, node.type, node.payload, kernel.graph.operands(codegen::Expr{at}));
    }
    add(kernel.sources, kernel.accesses, kernel.stores, kernel.reductions, kernel.over);
  }
  // Extents within half an octave are of one class, unless only some make whole rows of vectors.
  void add_one(const Grid& grid) {
    for (const std::int64_t extent : grid.shape) add(std::lround(2 * std::log2(extent)));
    add(grid.rank, grid.row_length() % codegen::max_lanes == 0);
  }
  void add_one(const Field& field) { add(field.type, field.components); }

  std::string bytes_;
};

}  // namespace

Result<codegen::ScheduleRequest> spelled_out(std::string_view schedule) {
  return codegen::parse_schedule(
      fmt::format("tile=1,resident=0,prefetch=0,stream=0,split=0,fused.tile=1,fused.resident=0,"
                  "fused.split=0,{}",
                  schedule));
}

Contest Contest::of_kernel(const codegen::Task& task, const Site& site) {
  Digest digest;
  digest.add(task.kernel, site.grid, site.target.request.plain);
  for (const codegen::FieldUse& use : task.footprint.fields)
    digest.add(task.program.fields[use.field]);
  // These tell arrays apart by what they rule out.
  const codegen::Schedule widest =
      choose_schedule(task, site.target.machine, {.lanes = 4, .stream = true});
  digest.add(widest.lanes, widest.stream);
  return {site, task.kernel.name, digest.value()};
}

Contest Contest::of_sweep(const codegen::FusedTask& task, const Site& site) {
  const codegen::Program& program = task.loop.program;
  const auto& [steps, parts, march] = site.target.request.fusion;
  Digest digest;
  digest.add(site.grid, steps, parts, march, task.arrays.contiguous,
             std::min(task.arrays.aligned_lanes, 4));
  for (const int field : task.loop.fields()) digest.add(program.fields[field]);
  for (const auto& item : program.step) {
    digest.add(item.index());
    if (const auto* swap = std::get_if<codegen::Swap>(&item))
      digest.add(swap->first, swap->second);
    else
      digest.add(program.kernels[std::get<codegen::Call>(item).kernel]);
  }
  const auto name_of = [&](int kernel) { return program.kernels[kernel].name; };
  return {site, fmt::format("fused {}", name_of_module(task.loop.kernels, name_of)),
          digest.value()};
}

Contest::Contest(const Site& site, std::string_view subject, std::uint64_t digest)
    : device_(site.device),
      key_(fmt::format("kernport {} winner {:016x}", kernport_version(), digest)),
      name_(fmt::format("tuned schedule of {} at {}", subject,
                        shape_text(site.grid.declared_shape()))) {}

std::optional<Winner> Contest::recall() const {
  const std::string note = recall_note(device_, key_).value_or("");
  if (note.empty()) return std::nullopt;
  std::istringstream words(note);
  double gain = 0;
  double budget = 0;
  std::string text;
  if (!(words >> gain >> budget >> text)) return std::nullopt;
  Result<codegen::ScheduleRequest> schedule = spelled_out(text);
  if (!schedule) return std::nullopt;
  return Winner{std::move(*schedule), gain / 1000, budget / 1000};
}

Result<> Contest::remember(const std::string& schedule, double gain, double budget) const {
  return keep_note(
      device_, key_, name_,
      fmt::format("{:.0f} {:.0f} {}", 1000 * gain, std::ceil(1000 * budget), schedule));
}

bool can_be_tuned(const codegen::Kernel& kernel, const codegen::Footprint& footprint) {
  bool has_halo = false;
  for_each_rule(kernel,
                [&](const codegen::Rule& rule) { has_halo |= rule.kind == codegen::Rule::halo; });
  return !has_halo && kernel.grid == codegen::main_grid && kernel.body.empty() && !kernel.group &&
         std::ranges::none_of(footprint.fields, &codegen::FieldUse::indexed) &&
         footprint.grids.size() == footprint.grids.count(codegen::main_grid);
}

KernelRequest request_of_kernel(const codegen::Task& task, const Site& site) {
  if (!can_be_tuned(task.kernel, task.footprint)) return {site.target.request.plain};
  const std::optional<Winner> winner = Contest::of_kernel(task, site).recall();
  if (!winner) return {site.target.request.plain};
  // A default that won is chosen afresh, to suit the exact shape.
  return {winner->gain > 1 ? winner->schedule.plain : site.target.request.plain, winner->gain};
}

}  // namespace kernport::grid
