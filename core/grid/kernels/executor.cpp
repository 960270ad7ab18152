#include "grid/kernels/executor.hpp"

#include <algorithm>
#include <limits>

#include "codegen/lower/fit.hpp"
#include "codegen/lower/lower.hpp"
#include "codegen/lower/reduction.hpp"
#include "codegen/print/print.hpp"
#include "grid/kernels/module_name.hpp"
#include "grid/kernels/winners.hpp"
#include "grid/storage/halo.hpp"
#include "grid/storage/overlap.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

using codegen::FieldUse;

// Whether a written field has a second name. Refuses any overlap by which cells would see each
// other's stores, or a statement would miss an earlier one's, and halos that are not there.
Result<bool> find_aliases(const codegen::Task& task, const Site& site, Executor::Arrays arrays) {
  const auto name = [&](const FieldUse& use) { return task.program.fields[use.field].name; };
  std::map<int, Grid> grids;  // by field
  for (const FieldUse& use : task.footprint.fields) {
    KERNPORT_LET(grid, grid_of(task.program, site, task.program.fields[use.field].grid));
    grids[use.field] = grid;
  }
  KERNPORT_TRY(check_halos(task, grids, arrays));
  bool aliased = false;
  for (const FieldUse& written : task.footprint.fields) {
    if (!written.written) continue;
    const Array& array = *arrays[written.field];
    const Grid& grid = grids[written.field];
    if (may_overlap_itself(grid, array))
      return refuse("kernel '{}' writes '{}', but the cells of its array overlap each other",
                    task.kernel.name, name(written));
    for (const FieldUse& other : task.footprint.fields) {
      if (&other == &written || !may_overlap(grid, array, grids[other.field], *arrays[other.field]))
        continue;
      aliased = true;
      if (other.written || other.read_at_offset || other.indexed || written.indexed ||
          written.written_at_offset || !are_identical(array, *arrays[other.field]) ||
          std::ranges::count(task.kernel.read_after_store, other.field) > 0)
        return refuse(
            "kernel '{}' writes '{}' and {} '{}', but their arrays overlap, so its result would "
            "depend on the order of its cells: give each field its own memory",
            task.kernel.name, name(written), other.written ? "writes" : "reads", name(other));
    }
  }
  return aliased;
}

Result<std::uint32_t> count_groups(const codegen::Kernel& kernel, const Shape& blocks,
                                   const Device& device) {
  const std::int64_t total = blocks[0] * blocks[1] * blocks[2] * blocks[3];
  const std::int64_t groups = kernel.reductions.empty()
                                  ? total
                                  : std::min<std::int64_t>(total, codegen::max_reducing_groups);
  if (total > std::numeric_limits<std::int32_t>::max() || groups > device.info().max_group_count[0])
    return fail(Status::unsupported,
                "kernel '{}' would need {} groups, more than the device can launch: name a "
                "schedule with a larger group",
                kernel.name, total);
  return static_cast<std::uint32_t>(groups);
}

}  // namespace

int count_calls(const codegen::Block& block, int kernel) {
  return static_cast<int>(std::ranges::count_if(block, [&](const auto& item) {
    const auto* call = std::get_if<codegen::Call>(&item);
    return call != nullptr && call->kernel == kernel;
  }));
}

Result<codegen::Geometry> geometry_of(const codegen::Program& program, int kernel,
                                      const codegen::Footprint& footprint, const Site& site,
                                      std::span<const Array* const> arrays, const Region& region) {
  KERNPORT_LET(grid, grid_of(program, site, program.kernels[kernel].grid));
  KERNPORT_LET(box, region ? *region : covered_box(program, program.kernels[kernel], grid.shape));
  codegen::Geometry geometry{grid.shape, box, std::vector<codegen::Layout>(arrays.size())};
  for (const FieldUse& use : footprint.fields) {
    const Array& array = *arrays[use.field];
    const Field& field = program.fields[use.field];
    KERNPORT_LET(own, grid_of(program, site, field.grid));
    geometry.layouts[use.field] = array.buffer ? array.layout : own_layout(own, field);
  }
  for (const int which : footprint.grids) {
    KERNPORT_LET(other, grid_of(program, site, which));
    std::ranges::copy(other.declared_shape(), geometry.lengths[which].begin());
  }
  return geometry;
}

Executor::Executor(const codegen::Program& program, const Site& site)
    : program_(program), site_(site), totals_(program, site) {
  kernels_.reserve(program.kernels.size());
  for (const codegen::Kernel& kernel : program.kernels)
    kernels_.push_back({footprint_of(program, kernel)});
}

Result<> Executor::prepare(int kernel, Arrays arrays, const Region& region) {
  KERNPORT_TRY(find_binding(kernel, arrays, region));
  return {};
}

Result<> Executor::compile() {
  if (pending_functions_.empty()) return {};
  KERNPORT_LET(printed, print(pending_functions_, site_.target.dialect));
  KERNPORT_LET(module, site_.device.compile(printed.source, {}, name_of_module(printed.entries)));
  for (std::size_t at = 0; at < pending_entries_.size(); ++at) {
    KERNPORT_LET(kernel, module.kernel(printed.entries[at]));
    const kernport_kernel_info info = kernel.info();
    log(LogLevel::debug, "{} has {} registers and {} private bytes", printed.entries[at],
        info.registers, info.private_bytes);
    spills_ |= grid::spills(info, site_.target.machine);
    pending_entries_[at]->kernel = std::move(kernel);
  }
  pending_functions_.clear();
  pending_entries_.clear();
  return {};
}

Result<> Executor::enqueue(int kernel, Arrays arrays, const Scalars& scalars,
                           const Region& region) {
  KERNPORT_LET(binding, find_binding(kernel, arrays, region));
  KERNPORT_TRY(compile());
  for (Launch& launch : binding->launches) KERNPORT_TRY(launch.enqueue(site_.queue, scalars));
  return {};
}

void Executor::forget_arrays() {
  for (KernelState& state : kernels_) state.bindings.clear();
}

void Executor::forget_schedules() {
  forget_arrays();
  for (KernelState& state : kernels_) state.requests.clear();
}

Result<Executor::Binding*> Executor::find_binding(int kernel, Arrays arrays, const Region& region) {
  KernelState& state = kernels_[kernel];
  const auto array_of = [&](const FieldUse& use) { return arrays[use.field]; };
  for (Binding& binding : state.bindings)
    if (binding.region == region &&
        std::ranges::equal(binding.arrays, state.footprint.fields, {}, {}, array_of))
      return &binding;

  KERNPORT_LET(launches, bind(kernel, arrays, region));
  Binding& binding =
      state.bindings.emplace_back(Binding{.region = region, .launches = std::move(launches)});
  std::ranges::transform(state.footprint.fields, std::back_inserter(binding.arrays), array_of);
  return &binding;
}

Result<std::vector<Launch>> Executor::bind(int kernel, Arrays arrays, const Region& region) {
  KernelState& state = kernels_[kernel];
  const Target& target = site_.target;
  KERNPORT_LET(geometry, geometry_of(program_, kernel, state.footprint, site_, arrays, region));
  const codegen::Task task{program_, program_.kernels[kernel], state.footprint, geometry,
                           target.dialect};

  KERNPORT_LET(aliased, find_aliases(task, site_, arrays));
  geometry.aliased = aliased;
  std::vector<Buffer> buffers(arrays.size());
  for (const FieldUse& use : state.footprint.fields) buffers[use.field] = arrays[use.field]->buffer;

  std::vector<Launch> launches;
  const bool reduces = !task.kernel.reductions.empty();
  const bool has_effects = !task.kernel.stores.empty() || !task.kernel.body.empty();
  if (!reduces && (is_empty(geometry.box) || !has_effects)) return launches;

  KERNPORT_LET(code, find_code(kernel, task));
  const auto& [plan, entries] = *code;
  const Shape blocks = count_blocks(plan, geometry.box, program_.rank, target.dialect.model());
  KERNPORT_LET(groups, count_groups(task.kernel, blocks, site_.device));
  KERNPORT_TRY(allocate_scratch(kernel));
  Setting setting{geometry.shape,   {&geometry.box, 1},
                  geometry.layouts, buffers,
                  totals_.buffer(), clock_,
                  blocks,           groups};
  setting.lengths = geometry.lengths;
  for (const codegen::Argument& argument : entries.front().arguments) {
    if (argument.kind != codegen::Argument::texture) continue;
    KERNPORT_LET(texture, Texture::create(program_, task.kernel, argument, site_, arrays));
    setting.textures.emplace(argument.which, std::move(texture));
  }
  if (groups > 0) launches.emplace_back(entries.front(), setting, groups);
  if (reduces) launches.emplace_back(entries.back(), setting, 1);
  return launches;
}

codegen::Schedule Executor::find_schedule(int kernel, const codegen::Task& task) {
  const Target& target = site_.target;
  const auto [request, is_new] = kernels_[kernel].requests.try_emplace(
      choose_schedule(task, target.machine, target.request.plain));
  if (is_new) request->second = request_of_kernel(task, site_).parts;
  return choose_schedule(task, target.machine, request->second);
}

Result<const Executor::Code*> Executor::find_code(int kernel, const codegen::Task& task) {
  const Target& target = site_.target;
  if (site_.prebuilt && !prebuilt_) {
    KERNPORT_LET(opened, Prebuilt::open(program_, site_.prebuilt, site_.device, site_.queue));
    prebuilt_.emplace(std::move(opened));
  }
  KERNPORT_LET(plan, prebuilt_ ? prebuilt_->plan_for(kernel, task, target.machine)
                               : make_plan(task, find_schedule(kernel, task)));
  auto& known = kernels_[kernel].code;
  if (const auto found = known.find(plan); found != known.end()) return &*found;

  log(LogLevel::info, "kernel '{}' has the schedule {}", task.kernel.name,
      to_string(plan.schedule, program_.rank));
  std::list<Entry> entries;
  auto functions = lower(task, plan);
  for (const codegen::Function& function : functions)
    KERNPORT_TRY(check_fit(function, target.machine));
  for (codegen::Function& function : functions) {
    Entry& entry = entries.emplace_back(entry_of(function));
    if (prebuilt_) {
      KERNPORT_LET(built, prebuilt_->kernel_for(kernel, plan, function));
      entry.kernel = std::move(built);
    } else {
      pending_entries_.push_back(&entry);
      pending_functions_.push_back(std::move(function));
    }
  }
  return &*known.emplace(plan, std::move(entries)).first;
}

Result<> Executor::allocate_scratch(int kernel) {
  if (footprint(kernel).counts_steps)
    KERNPORT_TRY(provide_zeros(site_, clock_, sizeof(std::int64_t)));
  return totals_.provide();
}

}  // namespace kernport::grid
