#include "grid/kernels/ahead_of_time.hpp"

#include <algorithm>
#include <set>

#include "codegen/fuse/choose.hpp"
#include "codegen/ir/hash.hpp"
#include "codegen/lower/lower.hpp"
#include "codegen/print/print.hpp"
#include "codegen/schedule/any_shape.hpp"
#include "grid/storage/array.hpp"
#include "grid/storage/exchange.hpp"
#include "support/fail.hpp"

namespace kernport::grid {
namespace {

using codegen::Function;
using codegen::Plan;

constexpr int plans_per_kernel = 3;

// The side of a cube of each rank: one that outgrows the caches, and one that just fills a device.
using Sides = std::array<std::int64_t, codegen::max_rank>;
constexpr Sides large = {1 << 26, 8192, 512, 128};
constexpr Sides middling = {1 << 22, 2048, 256, 64};

// Such a cube stands for the main grid and for each `?`, and for a grid that they would leave empty
// or too large.
Result<Grid> made_up_grid(const codegen::Program& program, const Sides& sides,
                          int which = codegen::main_grid) {
  codegen::GivenShapes cubes;
  for (int at = 0; at < std::ssize(program.grids); ++at)
    std::fill_n(cubes[at].begin(), program.grids[at].rank, sides[program.grids[at].rank - 1]);
  const auto grid_with = [&](const Shape& shape) {
    return make_grid(program, std::span(shape).first(program.grids[which].rank), which);
  };
  if (const auto shape = shape_of(program, which, cubes); shape && *shape)
    if (Result<Grid> grid = grid_with(**shape)) return grid;
  return grid_with(cubes[which]);
}

// Lays the fields out once for all kernels, since a program may have thousands of each.
class MadeUpGeometry {
 public:
  static Result<MadeUpGeometry> make(const codegen::Program& program, const Sides& sides) {
    MadeUpGeometry made;
    for (int which = 0; which < std::ssize(program.grids); ++which) {
      KERNPORT_LET(grid, made_up_grid(program, sides, which));
      made.grids_.push_back(grid);
    }
    for (const Field& field : program.fields)
      made.geometry_.layouts.push_back(own_layout(made.grids_[field.grid], field));
    return made;
  }

  // Valid until the next call.
  const codegen::Geometry& of(const codegen::Program& program, const codegen::Kernel& kernel) {
    const Shape& shape = geometry_.shape = grids_[kernel.grid].shape;
    codegen::Box& box = geometry_.box = {};
    for (int axis = 0; axis < program.rank; ++axis) box[axis].stop = shape[axis];
    // An `over` that does not fit this shape may well fit the user's.
    if (const auto covered = covered_box(program, kernel, shape); covered && !is_empty(*covered))
      box = *covered;
    for (int axis = 0; kernel.over && axis < program.rank; ++axis)
      box[axis].step = std::min<std::int64_t>(std::abs((*kernel.over)[axis].step), 1 << 30);
    return geometry_;
  }

 private:
  std::vector<Grid> grids_;
  codegen::Geometry geometry_;
};

Plan plan_of(const codegen::Task& task, const Target& target) {
  return make_plan(task, choose_schedule(task, target.machine, target.request.plain));
}

Result<Function> made_up_sweep(const codegen::Program& program, const Target& target) {
  KERNPORT_LET(grid, made_up_grid(program, large));
  KERNPORT_LET(loop, analyse_time_loop(program, grid.shape));
  std::vector<codegen::Layout> layouts;
  for (const int field : loop.fields()) layouts.push_back(own_layout(grid, program.fields[field]));
  const codegen::FusedTask task{loop, facts_of(loop, layouts), target.dialect, target.machine};
  KERNPORT_LET(candidates, rank_fusions(task, target.request.fusion));
  KERNPORT_LET(sweep, make_sweep(task, candidates.front().fusion));
  return lower(task, sweep);
}

// Another release may pass other arguments, so it must not find these functions.
std::string stamp_of(const codegen::Program& program) {
  return fmt::format("{:016x}",
                     codegen::fnv1a(fmt::format("{} {}", kernport_version(), program.fingerprint)));
}

std::string table_name(std::string_view stamp) { return fmt::format("plans_{}", stamp); }

std::string function_name(std::string_view stamp, int kernel, std::ptrdiff_t plan,
                          const Function& function) {
  return fmt::format("{}_{}_{}_{}", function.name.role, kernel, plan, stamp);
}

Result<> add_for_any_shape(const codegen::Program& program, const Target& target,
                           std::vector<Function>& functions) {
  const std::string stamp = stamp_of(program);
  KERNPORT_LET(large_grid, MadeUpGeometry::make(program, large));
  KERNPORT_LET(middling_grid, MadeUpGeometry::make(program, middling));
  std::vector<std::int64_t> table;
  for (int at = 0; at < std::ssize(program.kernels); ++at) {
    const codegen::Kernel& kernel = program.kernels[at];
    const codegen::Footprint footprint = footprint_of(program, kernel);
    const codegen::Task task{program, kernel, footprint, large_grid.of(program, kernel),
                             target.dialect};
    const Plan usual = plan_of(
        {program, kernel, footprint, middling_grid.of(program, kernel), target.dialect}, target);

    std::array<Plan, plans_per_kernel> plans = {plan_of(task, target), for_ragged_shapes(usual),
                                                for_anything(usual)};
    for (int which = 0; which < plans_per_kernel; ++which) {
      for (Function& function : lower(task, plans[which])) {
        function.name = {.role = function_name(stamp, at, which, function)};
        functions.push_back(std::move(function));
      }
      for_each_number(plans[which], [&](auto... numbers) {
        (table.push_back(static_cast<std::int64_t>(numbers)), ...);
      });
    }
  }
  functions.push_back(lower_table({.role = table_name(stamp)}, table, target.dialect));
  return {};
}

bool is_sound(const Plan& plan) {
  const auto is_positive = [](auto number) { return number > 0; };
  const codegen::Schedule& schedule = plan.schedule;
  return schedule.lanes > 0 && schedule.lanes <= codegen::max_lanes &&
         std::ranges::all_of(schedule.tile, is_positive) &&
         std::ranges::all_of(schedule.group, is_positive) &&
         std::ranges::all_of(plan.steps, is_positive) &&
         (plan.index == codegen::Type::i32 || plan.index == codegen::Type::i64);
}

Result<std::string> source_of(std::span<const Function> functions, const Target& target) {
  KERNPORT_LET(printed, print(functions, target.dialect));
  return std::move(printed.source);
}

}  // namespace

Result<std::string> emit(const codegen::Program& program, const Target& target) {
  std::vector<Function> functions;
  KERNPORT_LET(geometry, MadeUpGeometry::make(program, large));
  for (const codegen::Kernel& kernel : program.kernels) {
    const codegen::Footprint footprint = footprint_of(program, kernel);
    const codegen::Task task{program, kernel, footprint, geometry.of(program, kernel),
                             target.dialect};
    for (Function& function : lower(task, plan_of(task, target)))
      functions.push_back(std::move(function));
  }
  if (const int steps = target.request.fusion.steps.value_or(1); steps > 1) {
    Result<Function> sweep = made_up_sweep(program, target);
    if (!sweep) return codegen::cannot_fuse(steps, std::move(sweep.error()));
    functions.push_back(std::move(*sweep));
  }
  return source_of(functions, target);
}

Result<std::string> emit_for_any_shape(const codegen::Program& program, Target target) {
  target.dialect.forgo_textures();
  if (const int steps = target.request.fusion.steps.value_or(1); steps > 1)
    return refuse("{} steps cannot be fused ahead of time: a fused sweep needs the shape", steps);
  std::vector<Function> functions;
  KERNPORT_TRY(add_for_any_shape(program, target, functions));

  std::set<std::array<int, 3>> swapped;
  for (const codegen::Block* block : {&program.init, &program.step, &program.finish})
    for (const auto& action : *block)
      if (const auto* swap = std::get_if<codegen::Swap>(&action)) {
        const Field& field = program.fields[swap->first];
        swapped.insert({std::max(program.rank, program.grids[field.grid].rank), size_of(field.type),
                        component_count(field)});
      }
  for (const auto& [rank, cell_size, components] : swapped) {
    KERNPORT_LET(exchange, exchange_program(rank, cell_size, components));
    KERNPORT_TRY(add_for_any_shape(exchange, target, functions));
  }
  return source_of(functions, target);
}

Result<Prebuilt> Prebuilt::open(const codegen::Program& program, const Module& module,
                                const Device& device, const Queue& queue) {
  Prebuilt prebuilt;
  prebuilt.module_ = module;
  prebuilt.stamp_ = stamp_of(program);
  const Result<Kernel> reporter = module.kernel(table_name(prebuilt.stamp_));
  if (!reporter && reporter.error().status != Status::bad_input) return Failure(reporter.error());
  if (!reporter)
    return refuse("the binary was not compiled from this text by kernport {}: compile it again",
                  kernport_version());

  std::size_t numbers_per_plan = 0;
  Plan blank;
  for_each_number(blank, [&](auto... numbers) { numbers_per_plan += sizeof...(numbers); });
  std::vector<std::int64_t> table(program.kernels.size() * plans_per_kernel * numbers_per_plan);
  KERNPORT_LET(buffer, device.allocate(std::span(table).size_bytes()));
  KERNPORT_TRY(queue.launch(*reporter, {}, buffer));
  KERNPORT_TRY(queue.read(table, buffer));

  auto next = table.begin();
  prebuilt.plans_.assign(program.kernels.size(), std::vector<Plan>(plans_per_kernel));
  for (std::vector<Plan>& plans : prebuilt.plans_)
    for (Plan& plan : plans)
      for_each_number(
          plan, [&]<class... T>(T&... numbers) { ((numbers = static_cast<T>(*next++)), ...); });
  if (!std::ranges::all_of(prebuilt.plans_,
                           [](const auto& plans) { return std::ranges::all_of(plans, is_sound); }))
    return fail(
        Status::vendor_failed,
        "the binary reported impossible plans: it is damaged, or the device did not run it");
  return prebuilt;
}

Result<Plan> Prebuilt::plan_for(int kernel, const codegen::Task& task,
                                const codegen::Machine& machine) const {
  for (const Plan& plan : plans_[kernel])
    if (suits(plan, task, machine)) return plan;
  return fail(Status::unsupported,
              "the binary cannot run kernel '{}': a step of its 'over' is above 2^30",
              task.kernel.name);
}

Result<Kernel> Prebuilt::kernel_for(int kernel, const Plan& plan, const Function& function) const {
  const auto which = std::ranges::find(plans_[kernel], plan) - plans_[kernel].begin();
  return module_.kernel(function_name(stamp_, kernel, which, function));
}

}  // namespace kernport::grid
