#include "grid/fused/sweeper.hpp"

#include <algorithm>
#include <limits>

#include "codegen/fuse/estimate.hpp"
#include "codegen/lower/lower.hpp"
#include "codegen/print/print.hpp"
#include "grid/storage/overlap.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

// More groups than threads, so that one slow thread does not hold up the rest.
constexpr int groups_per_thread = 4;

Result<> refuse_overlaps(const codegen::TimeLoop& loop, const Grid& grid, const Fields& fields) {
  const auto name = [&](int field) { return loop.program.fields[field].name; };
  const std::vector<int> used = loop.fields();
  for (const int field : used) {
    const Array& array = *fields.arrays()[field];
    if (!array.buffer || !loop.changes(field)) continue;
    if (may_overlap_itself(grid, array))
      return refuse("the cells of the array of '{}' overlap each other", name(field));
    for (const int other : used)
      if (other != field && fields.arrays()[other]->buffer &&
          may_overlap(grid, array, *fields.arrays()[other]))
        return refuse("the arrays of '{}' and '{}' overlap", name(field), name(other));
  }
  return {};
}

}  // namespace

Result<codegen::FusedTask> make_fused_task(const codegen::TimeLoop& loop, const Site& site,
                                           const Fields& fields) {
  if (site.prebuilt) return refuse("a binary that was compiled ahead of time has plain steps only");
  if (site.share && !site.share->fusing_obstacle.empty())
    return refuse("{}", site.share->fusing_obstacle);
  KERNPORT_TRY(refuse_overlaps(loop, site.grid, fields));
  std::vector<codegen::Layout> layouts;
  for (const int field : loop.fields()) {
    layouts.push_back(own_layout(site.grid, loop.program.fields[field]));
    for (const Array* array : {fields.arrays()[field], fields.holders()[fields.spare_of(field)]})
      if (array->buffer) layouts.push_back(array->layout);
  }
  return codegen::FusedTask{loop, facts_of(loop, layouts), site.target.dialect, site.target.machine,
                            site.share ? site.share->most_fused_steps : codegen::max_fused_steps};
}

Sweeper::Sweeper(const codegen::FusedTask& task, codegen::Sweep sweep, const Site& site)
    : task_(task),
      sweep_(std::move(sweep)),
      site_(site),
      destinations_(destinations_of(task.loop, sweep_.chain)) {}

Result<std::unique_ptr<Sweeper>> Sweeper::compile(const codegen::FusedTask& task,
                                                  const codegen::Fusion& fusion, const Site& site) {
  KERNPORT_LET(sweep, make_sweep(task, fusion));
  const codegen::Function function = lower(task, sweep);
  KERNPORT_LET(printed, print({&function, 1}, task.dialect));
  KERNPORT_LET(module, site.device.compile(printed.source, {}, printed.entries[0]));
  KERNPORT_LET(kernel, module.kernel(printed.entries[0]));
  const kernport_kernel_info info = kernel.info();
  log(LogLevel::debug, "{} has {} registers and {} private bytes",
      to_string(fusion, site.grid.rank), info.registers, info.private_bytes);
  if (std::cmp_less(info.max_group_items, function.group_items))
    return fail(Status::unsupported, "their group has {} items, and the device takes {} of these",
                function.group_items, info.max_group_items);
  if (function.carved_bytes > 0)
    KERNPORT_TRY(kernel.set(KERNPORT_KERNEL_SHARED_MEMORY_BYTES, function.carved_bytes));

  std::unique_ptr<Sweeper> sweeper(new Sweeper(task, std::move(sweep), site));
  sweeper->entry_ = entry_of(function);
  sweeper->entry_.kernel = std::move(kernel);
  KERNPORT_TRY(sweeper->deal_blocks());
  return sweeper;
}

Result<> Sweeper::deal_blocks() {
  const auto registers = static_cast<int>(kernel_info().registers);
  std::int64_t at_once =
      blocks_at_once(task_, sweep_, registers > 0 ? registers : estimate(task_, sweep_).registers);
  if (task_.has_groups())
    if (const auto groups = entry_.kernel.occupancy(entry_.group_items, entry_.carved_bytes);
        groups && *groups > 0)
      at_once = std::int64_t{*groups} * task_.machine.compute_units;
  march_ = choose_march(task_.loop, sweep_, at_once);
  blocks_ = count_blocks(task_.loop, sweep_, march_);

  const std::int64_t total = blocks_[0] * blocks_[1] * blocks_[2];
  const std::int64_t groups =
      task_.has_groups() ? total : std::min(total, at_once * groups_per_thread);
  if (total > std::numeric_limits<std::int32_t>::max() ||
      groups > site_.device.info().max_group_count[0])
    return fail(Status::unsupported, "they need {} groups, more than the device can launch", total);
  groups_ = static_cast<std::uint32_t>(groups);
  return {};
}

Result<> Sweeper::allocate(Fields& fields) {
  launches_.clear();
  for (const int field : task_.loop.fields()) KERNPORT_TRY(fields.require(field));
  for (const auto& [array, holder] : destinations_) KERNPORT_TRY(fields.require(holder));
  for (const auto& [type, planes] : sweep_.rings.planes)
    KERNPORT_TRY(provide_zeros(
        site_, scratch_[type],
        static_cast<std::uint64_t>(sweep_.scratch_cells(type)) * groups_ * size_of(type)));
  return provide_zeros(site_, clock_, sizeof(std::int64_t));
}

Result<> Sweeper::enqueue(Fields& fields, Scalars& scalars) {
  const std::vector<const Array*> holders(fields.holders().begin(), fields.holders().end());
  if (!launches_.contains(holders)) launches_.emplace(holders, bind(fields));
  // No graph replays a sweep, so its own clock stays at zero.
  Scalars now = scalars;
  now.set_clock(0);
  KERNPORT_TRY(launches_.at(holders).enqueue(site_.queue, now));
  for (const auto& [array, holder] : destinations_) fields.swap(array, holder);
  fields.rename(sweep_.chain.holders);
  scalars.count_steps(sweep_.fusion.steps);
  return {};
}

Launch Sweeper::bind(const Fields& fields) const {
  std::vector<const Array*> arrays(fields.holders().begin(), fields.holders().end());
  for (const auto& [array, holder] : destinations_)
    arrays[fields.spare_of(array)] = fields.holders()[holder];
  std::vector<codegen::Layout> layouts;
  std::vector<Buffer> buffers;
  for (const Array* array : arrays) {
    layouts.push_back(array->layout);
    buffers.push_back(array->buffer);
  }
  return {entry_,
          {.shape = task_.loop.shape,
           .boxes = task_.loop.boxes,
           .layouts = layouts,
           .buffers = buffers,
           .clock = clock_,
           .blocks = blocks_,
           .groups = groups_,
           .march = march_,
           .scratch = scratch_},
          groups_};
}

}  // namespace kernport::grid
