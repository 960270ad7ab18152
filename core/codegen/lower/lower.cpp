#include "codegen/lower/lower.hpp"

#include <algorithm>

#include "codegen/lower/body/group.hpp"
#include "codegen/lower/fused/frame.hpp"
#include "codegen/lower/sweep.hpp"

namespace kernport::codegen {
namespace {

Function write_function(const Task& task, const Plan& plan, std::string role, int items,
                        const std::function<void(const Frame&)>& write_body) {
  Function function{.name = {task.kernel.name, std::move(role)},
                    .group_items = items,
                    .resident_groups = plan.schedule.resident};
  Writer writer(function, task.dialect);
  write_body(Frame(task, plan, writer));
  std::ranges::sort(function.parameters);
  return function;
}

}  // namespace

std::vector<Function> lower(const Task& task, const Plan& plan) {
  const bool has_groups = task.dialect.model() == Dialect::Model::groups;
  const int items = has_groups ? items_of(plan.schedule.group) : 1;
  const auto write_block = task.kernel.group ? (has_groups ? group_with_items : group_with_loops)
                                             : (has_groups ? sweep_with_items : sweep_with_loops);

  std::vector<Function> functions;
  functions.push_back(write_function(task, plan, "sweep", items, [&](const Frame& frame) {
    frame.writer().comment(to_string(plan.schedule, task.program.rank));
    read_totals_first(frame, task.kernel, task.footprint.nodes);
    for_own_blocks(frame, items, [&](Value block, Accumulators& accumulators) {
      write_block(frame, block, accumulators);
    });
    if (plan.schedule.stream && !task.dialect.find("fence").empty()) frame.writer().fence();
  }));
  functions.back().is_huge = task.footprint.code_size > huge_code;
  if (!task.kernel.reductions.empty())
    functions.push_back(write_function(task, plan, "gather", items,
                                       [&](const Frame& frame) { write_gather(frame, items); }));
  return functions;
}

Function lower(const FusedTask& task, const Sweep& sweep) {
  Function function{.name = {.role = "fused_steps"},
                    .group_items = task.has_groups() ? sweep.items() : 1,
                    .resident_groups = sweep.fusion.schedule.resident};
  if (sweep.shared_bytes > task.machine.shared_bytes) function.carved_bytes = sweep.shared_bytes;
  Writer writer(function, task.dialect);
  // The march is an argument, and must not keep the cache from knowing this code.
  Fusion shown = sweep.fusion;
  shown.march = 0;
  writer.comment(to_string(shown, task.loop.program.rank));
  (task.has_groups() ? march_with_items : march_with_loops)(SweepFrame(task, sweep, writer));
  std::ranges::sort(function.parameters);
  return function;
}

Function lower_table(Name name, std::span<const std::int64_t> words, const Dialect& dialect) {
  Function function{.name = std::move(name)};
  Writer writer(function, dialect);
  const SymbolId table =
      writer.parameter({Argument::totals, Type::i64}, Symbol::output, {.role = "table"});
  for (std::int64_t at = 0; at < std::ssize(words); ++at)
    writer.store(table, writer.values().integer(Type::i32, at),
                 writer.values().integer(Type::i64, words[at]));
  return function;
}

}  // namespace kernport::codegen
