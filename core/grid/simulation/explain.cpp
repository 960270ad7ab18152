#include "grid/simulation/explain.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "grid/kernels/winners.hpp"
#include "support/text.hpp"

namespace kernport::grid {
namespace {

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("  {:<10}{}\n", label, text);
}

std::string amount(double number, std::string_view unit) {
  return fmt::format("{:.{}g} {}{}", number, number < 100 ? 3 : 15, unit, number == 1 ? "" : "s");
}

std::string cost_of(double bytes, double operations) {
  const auto rounded = [](double number) { return number < 100 ? number : std::round(number); };
  return fmt::format("{} and {} a cell", amount(rounded(bytes), "byte"),
                     amount(rounded(operations), "operation"));
}

// The blocks that call it.
std::string callers_of(const codegen::Program& program, int kernel) {
  std::vector<std::string> callers;
  for (const auto& [name, block] :
       {std::pair("init", &program.init), {"step", &program.step}, {"finish", &program.finish}})
    if (count_calls(*block, kernel) > 0) callers.emplace_back(name);
  return joined(callers, " and ");
}

bool waits_for_data(const codegen::Program& program, int kernel,
                    const codegen::Footprint& footprint, const Site& site) {
  std::set<int> grids = footprint.grids;
  grids.insert(program.kernels[kernel].grid);
  for (const codegen::FieldUse& use : footprint.fields)
    grids.insert(program.fields[use.field].grid);
  return std::ranges::any_of(grids, [&](int which) {
    const auto found = find_grid(program, site, which);
    return found && !*found;
  });
}

Result<std::string> explain_kernel(const codegen::Program& program, int kernel, const Site& site,
                                   const Fields& fields) {
  const codegen::Footprint footprint = footprint_of(program, program.kernels[kernel]);
  const std::string callers = callers_of(program, kernel);
  std::string text = fmt::format("kernel {}, in {}\n", program.kernels[kernel].name,
                                 callers.empty() ? "no block" : callers);
  const auto geometry = geometry_of(program, kernel, footprint, site, fields.arrays());
  if (!geometry && waits_for_data(program, kernel, footprint, site))
    return text + row("schedule", "not known until data has filled in each '?'") +
           row("cost", cost_of(footprint.bytes, footprint.operations));
  if (!geometry && callers.empty()) return text + row("problem", geometry.error().message);
  if (!geometry) return Failure(geometry.error());
  if (is_empty(geometry->box)) return text + row("schedule", "none: it covers no cell");

  const codegen::Task task{program, program.kernels[kernel], footprint, *geometry,
                           site.target.dialect};
  if (site.prebuilt) {
    text += row("schedule", "from the binary");
  } else {
    const auto [parts, gain] = request_of_kernel(task, site);
    text +=
        row("schedule", to_string(choose_schedule(task, site.target.machine, parts), program.rank));
    if (gain)
      text += row("tuned", *gain > 1 ? fmt::format("{:.2f} times as fast as the default", *gain)
                                     : "nothing that it tried was faster than the default");
  }
  if (const int grid = task.kernel.grid; grid != codegen::main_grid) {
    KERNPORT_LET(own, grid_of(program, site, grid));
    text += row("cells", shape_text(own.declared_shape()));
  }
  return text + row("cost", cost_of(footprint.bytes, footprint.operations));
}

std::string extra_memory(const Sweeper& sweeper, const Grid& grid) {
  const codegen::TimeLoop& loop = sweeper.task().loop;
  std::vector<std::string> parts;
  for (const int doubled : doubled_fields(loop, sweeper.sweep().chain)) {
    const Field& field = loop.program.fields[doubled];
    parts.push_back(
        fmt::format("{} for a copy of {}", format_bytes(own_bytes(grid, field)), field.name));
  }
  if (parts.empty()) parts.emplace_back("no extra copy of a field");
  const auto rings = static_cast<std::uint64_t>(sweeper.sweep().scratch_bytes());
  if (rings > 0)
    parts.push_back(fmt::format("{} of rings for each block at work", format_bytes(rings)));
  return joined(parts, "; ");
}

std::string explain_steps(const codegen::Program& program, const Site& site,
                          const Decision& decision, std::uint64_t steps) {
  std::string plain_cost;
  if (const auto loop = analyse_time_loop(program, site.grid.shape)) {
    const codegen::Estimate plain = estimate_plain(*loop, site.target.machine, site.target.dialect);
    plain_cost = row("plain", cost_of(plain.bytes, plain.operations).append(" and step"));
  }
  if (!decision.sweeper)
    return fmt::format("steps are not fused\n{}{}", row("why", decision.reason), plain_cost);

  const Sweeper& sweeper = *decision.sweeper;
  const codegen::Fusion& fusion = sweeper.sweep().fusion;
  const codegen::Estimate fused = estimate(sweeper.task(), sweeper.sweep());
  std::string text = fmt::format("steps are fused, {} in a sweep\n", fusion.steps);
  text += row("why", decision.reason);
  if (decision.is_a_guess) text += row("", "the run times both, and keeps the faster");
  if (!sweep_fits(sweeper.task().loop, fusion.steps, steps))
    text += row("", "but this run is too short for a sweep");
  text += row("schedule", to_string(fusion, program.rank));
  text += plain_cost;
  text += row("fused", cost_of(fused.bytes, fused.operations).append(" and step, with the halos"));
  return text + row("memory", extra_memory(sweeper, site.grid));
}

std::string explain_split(const Site& site) {
  const codegen::Share& share = *site.share;
  std::vector<std::int64_t> parts;
  std::vector<std::int64_t> own;
  std::vector<std::string> ghosts;
  for (int axis = 0; axis < site.grid.rank; ++axis) {
    parts.push_back(share.partition.parts[axis]);
    own.push_back(share.local.own[axis].count());
    if (share.partition.splits(axis))
      ghosts.push_back(
          fmt::format("{} along axis {}", amount(share.partition.ghosts[axis], "layer"), axis));
  }
  return fmt::format(
      "the grid is split into {} parts\n{}{}\n", shape_text(parts),
      row("member", fmt::format("{}, with {} cells", site.team.member(), shape_text(own))),
      row("ghosts", joined(ghosts, ", ")));
}

}  // namespace

Result<std::string> explain(const codegen::Program& program, const Site& site, const Fields& fields,
                            const Decision& decision, std::uint64_t steps) {
  std::string text =
      fmt::format("{} step{} of {} cells on {}: {}\n\n", steps, steps == 1 ? "" : "s",
                  shape_text(site.whole_grid().declared_shape()), site.device.backend(),
                  site.device.info().name);
  if (site.share) text += explain_split(site);
  for (int kernel = 0; kernel < std::ssize(program.kernels); ++kernel) {
    // Scalar statements have no schedule to speak of.
    if (program.kernels[kernel].grid == codegen::single_cell) continue;
    KERNPORT_LET(paragraph, explain_kernel(program, kernel, site, fields));
    text.append(paragraph).append("\n");
  }
  return text + explain_steps(program, site, decision, steps);
}

}  // namespace kernport::grid
