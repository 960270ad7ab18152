#include "codegen/split/needs.hpp"

#include <fmt/core.h>

#include "codegen/schedule/footprint.hpp"
#include "codegen/split/anchor.hpp"

namespace kernport::codegen {
namespace {

// Some kernel and field that meet the ends of an axis in one way, or empty.
struct AxisEnds {
  std::string wrapped;
  std::string stopped;
  std::string uneven_stores;  // a kernel that needs one box, and would have two if the axis wraps
};

void deepen(Depth& depth, int axis, int offset) {
  depth[axis] = std::max(depth[axis], std::abs(offset));
}

class KernelSurvey {
 public:
  KernelSurvey(const Program& program, Kernel kernel, Survey& survey, PerAxis<AxisEnds>& ends)
      : program_(program),
        kernel_(std::move(kernel)),
        nodes_(footprint_of(program, kernel_).nodes),
        at_index_(anchor_at_index(kernel_.graph, program.rank)),
        survey_(survey),
        ends_(ends) {}

  Needs run(const Shape& shape) {
    needs_.kind = kind();
    if (needs_.kind == Needs::cells) {
      anchor_ = at_index_;
      needs_.box = covered_box(program_, kernel_, shape);
      if (kernel_.group) forbid_all("has work groups");
      note_accesses();
      note_stores(shape);
    }
    if (needs_.kind == Needs::list) anchor_ = kernel_.listing->cell;
    for (const Expr expr : nodes_) note_node(expr);
    for (std::size_t at = 0; at < kernel_.body.size(); ++at) note_step(at);
    note_rule_values();
    note_loads_of_scatters();
    needs_.keeps_close |= !kernel_.reductions.empty() || !needs_.scatters.empty();
    if (needs_.kind == Needs::cells && needs_.box && !kernel_.reductions.empty())
      for (int axis = 0; axis < program_.rank; ++axis)
        if (needs_.store_reach[axis] > 0 && (*needs_.box)[axis].count() != shape[axis])
          ends_[axis].uneven_stores = kernel_.name;
    return std::move(needs_);
  }

 private:
  bool is_split(int field) const { return lies_on_main_grid(program_, field); }
  const std::string& name(int field) const { return program_.fields[field].name; }
  const Source& source_of(Expr gather) const {
    return kernel_.gathered[kernel_.graph[gather].payload];
  }
  bool gathers_split(Expr expr) const {
    return kernel_.graph[expr].op == Op::gather && is_split(source_of(expr).field);
  }

  Needs::Kind kind() const {
    if (kernel_.grid == main_grid) return Needs::cells;
    const bool touches =
        std::ranges::any_of(nodes_, [this](Expr expr) { return gathers_split(expr); }) ||
        std::ranges::any_of(kernel_.body, [this](const Step& step) {
          return touches_memory(step) && is_split(step.which);
        });
    if (touches && kernel_.grid == single_cell) return Needs::probes;
    const bool lists = kernel_.listing && kernel_.listing->grid == main_grid;
    return touches && lists ? Needs::list : Needs::replicated;
  }

  void forbid(int axis, std::string_view deed) {
    if (!survey_.obstacles[axis].empty()) return;
    survey_.obstacles[axis] = kernel_.grid == single_cell
                                  ? fmt::format("a scalar statement {}", deed)
                                  : fmt::format("kernel '{}' {}", kernel_.name, deed);
  }
  void forbid_all(std::string_view deed) {
    for (int axis = 0; axis < program_.rank; ++axis) forbid(axis, deed);
  }

  void note_end(int axis, int field, bool wraps) {
    std::string& example = wraps ? ends_[axis].wrapped : ends_[axis].stopped;
    if (example.empty()) example = fmt::format("'{}' in kernel '{}'", name(field), kernel_.name);
  }

  void note_accesses() {
    for (const auto& [which, offset] : kernel_.accesses) {
      const Source& source = kernel_.sources[which];
      for (int axis = 0; axis < program_.rank; ++axis) {
        const Rule::Kind rule = rule_of(source, axis, offset[axis] > 0).kind;
        deepen(needs_.reach, axis, offset[axis]);
        if (offset[axis] == 0 || rule == Rule::none) continue;
        if (rule == Rule::halo)
          forbid_all(fmt::format("reads the halo of '{}'", name(source.field)));
        note_end(axis, source.field, rule == Rule::periodic);
      }
    }
    for (const auto& [which, offset] : accesses_among(kernel_, nodes_))
      for (int axis = 0; axis < program_.rank; ++axis)
        deepen(needs_.inputs[kernel_.sources[which].field], axis, offset[axis]);
  }

  void note_stores(const Shape& shape) {
    bool covers_all = needs_.box.has_value();
    for (int axis = 0; covers_all && axis < program_.rank; ++axis)
      covers_all = (*needs_.box)[axis].count() == shape[axis];
    std::map<int, int> replaced;  // components, by field
    for (const Store& store : kernel_.stores) {
      for (int axis = 0; axis < program_.rank; ++axis)
        note_store(store.field, axis, store.offset[axis]);
      replaced[store.field] += covers_all && !store.is_at_offset() ? 1 : 0;
    }
    for (const auto& [field, components] : replaced)
      if (components < std::max(program_.fields[field].components, 1))
        needs_.inputs.try_emplace(field);
  }

  void note_store(int field, int axis, int offset) {
    deepen(needs_.outputs[field], axis, offset);
    deepen(needs_.store_reach, axis, offset);
  }

  // `beyond` is how far the anchor may be from the kernel's cell.
  void note_gather(Expr gather, const Anchor& anchor, const Depth& beyond = {}) {
    const Source& source = source_of(gather);
    for (int axis = 0; axis < program_.rank; ++axis) {
      const auto found = nearness(kernel_, anchor, axis, kernel_.graph.operand(gather, axis));
      if (!found) {
        forbid(axis,
               fmt::format("reads '{}' at an index that is not a fixed distance from its cell",
                           name(source.field)));
        continue;
      }
      const auto [offset, wraps] = *found;
      deepen(needs_.inputs[source.field], axis, std::abs(offset) + beyond[axis]);
      deepen(needs_.reach, axis, std::abs(offset) + beyond[axis]);
      if (offset == 0) continue;
      if (needs_.kind == Needs::probes)
        forbid(axis, fmt::format("meets a boundary value that reads '{}'", name(source.field)));
      note_end(axis, source.field,
               wraps || rule_of(source, axis, offset > 0).kind == Rule::periodic);
    }
  }

  void note_probe(Expr gather) {
    const Source& source = source_of(gather);
    needs_.probed.push_back(gather);
    for (const Expr expr : kernel_.graph.reachable(kernel_.graph.operands(gather)))
      if (gathers_split(expr) || kernel_.graph[expr].op == Op::result)
        forbid_all(fmt::format("reads '{}' at an index that comes from a field or a loop",
                               name(source.field)));
    for (int axis = 0; axis < program_.rank; ++axis) {
      const auto [low, high] = source.rules[axis];
      if ((low.kind == Rule::periodic) != (high.kind == Rule::periodic))
        forbid(axis, fmt::format("reads '{}', which is periodic on one side", name(source.field)));
      else if (low.kind != Rule::periodic &&
               !(takes_edge_cell(low.kind) && takes_edge_cell(high.kind)))
        note_end(axis, source.field, false);
    }
  }

  void note_node(Expr expr) {
    if (kernel_.graph[expr].op == Op::sample)
      if (const Expr gather = kernel_.graph.operand(expr, 1); gathers_split(gather))
        forbid_all(fmt::format("samples '{}' as a texture", name(source_of(gather).field)));
    if (!gathers_split(expr)) return;
    if (needs_.kind == Needs::probes) return note_probe(expr);
    note_gather(expr, anchor_);
  }

  void note_step(std::size_t at) {
    const Step& step = kernel_.body[at];
    needs_.keeps_close |= step.kind == Step::loop || step.kind == Step::forever;
    if (!touches_memory(step)) return;
    if (!is_split(step.which)) {
      if (needs_.kind != Needs::replicated && step.kind != Step::load) note_scatter(at);
      return;
    }
    Depth& input = needs_.inputs[step.which];
    for (int axis = 0; axis < program_.rank; ++axis) {
      const auto found =
          nearness(kernel_, anchor_, axis, step.operands[first_index_of(step) + axis]);
      if (!found) {
        forbid(axis,
               fmt::format("{} '{}' at an index that is not a fixed distance from its cell",
                           step.kind == Step::load ? "reads" : "stores to", name(step.which)));
        continue;
      }
      if (found->offset != 0) note_end(axis, step.which, found->wraps);
      if (step.kind != Step::load) note_store(step.which, axis, found->offset);
      if (step.kind == Step::store) continue;
      deepen(input, axis, found->offset);
      deepen(needs_.reach, axis, found->offset);
    }
    if (step.kind == Step::update) forbid_use_of_result(at);
  }

  void forbid_use_of_result(std::size_t at) {
    for (const Expr expr : nodes_)
      if (const Node node = kernel_.graph[expr]; node.op == Op::result && node.payload == at)
        forbid_all(fmt::format("uses what '{}' held before an atomic update",
                               name(kernel_.body[at].which)));
  }

  void note_scatter(std::size_t at) {
    const Step& step = kernel_.body[at];
    const auto change = step.kind == Step::update ? std::optional(step.change) : std::nullopt;
    Scatter& scatter = needs_.scatters.try_emplace(step.which, Scatter{change}).first->second;
    if (scatter.change != change)
      forbid_all(fmt::format("changes '{}' in more than one way", name(step.which)));
    if (change) return forbid_use_of_result(at);

    // A place that only one row of the list stores to has only one member's values.
    const auto place =
        std::ranges::find(step.operands.begin() + 1, step.operands.end(), at_index_.back());
    const std::ptrdiff_t position = place - step.operands.begin();
    scatter.can_wait &= needs_.kind == Needs::list && place != step.operands.end() &&
                        row_positions_.try_emplace(step.which, position).first->second == position;
  }

  // Ghost cells that store to a member's own must run, but make none of their stores to arrays.
  void note_loads_of_scatters() {
    for (const Step& step : kernel_.body) {
      if (step.kind != Step::load || !needs_.scatters.contains(step.which)) continue;
      for (int axis = 0; axis < program_.rank; ++axis)
        if (needs_.store_reach[axis] > 0)
          forbid(axis, fmt::format("stores at an offset, and both reads and changes '{}'",
                                   name(step.which)));
    }
  }

  // In the value of a rule, Op::index is the cell at the edge where a read has left.
  void note_rule_values() {
    const Depth reach = needs_.reach;
    for (const auto* sources : {&kernel_.sources, &kernel_.gathered}) {
      for (const Source& source : *sources) {
        std::vector<Expr> values;
        for (const auto& [low, high] : source.rules)
          for (const Rule& rule : {low, high})
            if (changes_values(rule.kind)) values.push_back(rule.value);
        if (values.empty()) continue;
        for (const Expr expr : kernel_.graph.reachable(values))
          if (gathers_split(expr))
            note_gather(expr, is_split(source.field) ? at_index_ : Anchor(), reach);
      }
    }
  }

  const Program& program_;
  Kernel kernel_;
  std::vector<Expr> nodes_;
  Anchor at_index_;
  Anchor anchor_;
  Survey& survey_;
  PerAxis<AxisEnds>& ends_;
  Needs needs_;
  std::map<int, std::ptrdiff_t> row_positions_;  // by array: which operand of its stores is the row
};

}  // namespace

Survey survey_needs(const Program& program, const Shape& shape) {
  Survey survey;
  PerAxis<AxisEnds> ends;
  for (const Kernel& kernel : program.kernels)
    survey.kernels.push_back(KernelSurvey(program, kernel, survey, ends).run(shape));

  for (int axis = 0; axis < program.rank; ++axis) {
    for (const Needs& needs : survey.kernels)
      deepen(survey.least_ghosts, axis, needs.reach[axis] + needs.store_reach[axis]);
    const auto& [wrapped, stopped, uneven_stores] = ends[axis];
    survey.wraps[axis] = !wrapped.empty();
    std::string& obstacle = survey.obstacles[axis];
    if (wrapped.empty() || !obstacle.empty()) continue;
    // Ghost layers then lie beyond the ends, where the other rule would have to hold.
    if (!stopped.empty())
      obstacle = fmt::format("it is periodic for {}, but not for {}", wrapped, stopped);
    else if (!uneven_stores.empty())
      obstacle = fmt::format(
          "it is periodic, and kernel '{}' both reduces and stores at an offset "
          "over only some of it",
          uneven_stores);
  }
  return survey;
}

}  // namespace kernport::codegen
