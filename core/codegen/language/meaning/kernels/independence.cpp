#include "codegen/language/meaning/kernels/independence.hpp"

#include <algorithm>

namespace kernport::codegen::language {
namespace {

// Whether no two of a slice's cells are this far apart, on any grid.
bool keeps_apart(const Slice& slice, int distance) {
  if (distance == 0) return false;
  if (slice.lone || distance % slice.step != 0) return true;
  if (slice.step < 0) return false;
  const std::int64_t start = slice.start.value_or(0);
  const bool stops_from_end = !slice.stop || *slice.stop < 0;
  return (start < 0) == stops_from_end && slice.stop.value_or(0) - start <= std::abs(distance);
}

// What an access that leaves the grid along the axis meets.
Rule::Kind rule_met(const Source& source, int axis, int offset) {
  return offset == 0 ? Rule::none : rule_of(source, axis, offset > 0).kind;
}

class IndependenceCheck {
 public:
  explicit IndependenceCheck(const Draft& draft)
      : cells_(draft.cells), kernel_(draft.kernel), context_(draft.typing.context()) {
    for (const Cells::Stored& stored : cells_.stored())
      stored_[{stored.slot.which, stored.slot.component}].push_back(stored);
    if (!kernel_.body.empty() || std::ranges::any_of(kernel_.stores, &Store::is_at_offset))
      find_used_reads();
  }

  Result<> run() const {
    KERNPORT_TRY(check_scatters());
    KERNPORT_TRY(check_loads());
    KERNPORT_TRY(check_gathers());
    if (cells_.follows_list()) KERNPORT_TRY(check_listed_stores());
    for (std::size_t at = 0; at < kernel_.accesses.size(); ++at) KERNPORT_TRY(check_access(at));
    return {};
  }

 private:
  static Component component_of(const Source& source) { return {source.field, source.component}; }
  std::string named(Component component) const { return quote_component(context_, component); }

  void find_used_reads() {
    for (const Expr expr : used_nodes(kernel_)) {
      const Node node = kernel_.graph[expr];
      if (node.op == Op::access) used_accesses_.insert(node.payload);
      if (node.op != Op::gather) continue;
      const auto stored = stored_.find(component_of(kernel_.gathered[node.payload]));
      if (stored == stored_.end()) continue;
      const std::vector<Expr> place = cells_.coordinates(stored->second.front().slot.offset);
      if (std::ranges::equal(kernel_.graph.operands(expr), place))
        gathered_in_place_.insert(node.payload);
      else
        gathered_elsewhere_.insert(stored->first);
    }
  }

  Result<> check_scatters() const {
    std::set<Component> touched;
    for (const std::size_t at : used_accesses_)
      touched.insert(component_of(kernel_.sources[kernel_.accesses[at].source]));
    for (const Source& source : kernel_.gathered) touched.insert(component_of(source));
    for (const auto& [component, at] : cells_.scattered()) {
      if (!touched.contains(component) && !stored_.contains(component)) continue;
      return context_.text.error(
          at, "any cell of kernel {} may change {} here, so the kernel cannot also {}; {}",
          quote(kernel_.name), named(component),
          touched.contains(component) ? "read it" : "store to its own cell of it",
          cells_.follows_list() ? "do that in another kernel, or, if no cell is listed twice, "
                                  "write 'u = u + x' for 'u += x'"
                                : "do that in another kernel");
    }
    return {};
  }

  // A cell may load what it changes by index if it keeps to a line of its own: in every such step,
  // each of its coordinates stands, bare, at the same position among the indices.
  Result<> check_loads() const {
    struct Lines {
      PerAxis<unsigned> positions = {~0U, ~0U, ~0U, ~0U};  // a bit for each
      bool is_loaded = false;
    };
    std::map<Component, Lines> all;
    for (const Step& step : kernel_.body) {
      if (step.kind < Step::load || step.kind > Step::update || step.is_shared) continue;
      Lines& lines = all[{step.which, step.component}];
      lines.is_loaded |= step.kind == Step::load;
      PerAxis<unsigned> here{};
      for (unsigned bit = 1;
           const Expr index : std::span(step.operands).subspan(step.kind == Step::load ? 0 : 1)) {
        if (const Node node = kernel_.graph[index]; node.op == Op::index) here[node.payload] |= bit;
        bit <<= 1U;
      }
      for (int axis = 0; axis < max_rank; ++axis) lines.positions[axis] &= here[axis];
    }

    const int rank = context_.program.rank;
    for (const auto& [component, lines] : all) {
      if (!lines.is_loaded) continue;
      if (const auto stored = stored_.find(component); stored != stored_.end())
        return reads_what_changes(component, stored->second.front().at, "");
      const auto scattered = cells_.scattered().find(component);
      for (int axis = rank - axes_of(context_.program, kernel_.grid); axis < rank; ++axis)
        if (scattered != cells_.scattered().end() && lines.positions[axis] == 0)
          return context_.text.error(
              scattered->second,
              "a cell of kernel {} could read {} while another stores it here; write 'atomic' "
              "before a sum, read it in another kernel, or keep each cell to a line of its own, as "
              "in a[{}, k]",
              quote(kernel_.name), named(component),
              cells_.follows_list() ? "entry()" : "index(0)");
    }
    return {};
  }

  // Over a list, even the reads of its own cell are gathers.
  Result<> check_gathers() const {
    for (const Source& source : kernel_.gathered) {
      const auto stored = stored_.find(component_of(source));
      if (stored != stored_.end() &&
          (!cells_.follows_list() || gathered_elsewhere_.contains(stored->first)))
        return reads_what_changes(stored->first, stored->second.front().at, "");
    }
    return {};
  }

  // A list may name neighbours, so each component keeps to one offset.
  Result<> check_listed_stores() const {
    for (const auto& [component, stores] : stored_)
      if (stores.size() > 1) return meets_another_cell(component, stores.back().at);
    const int leading_axes = context_.program.rank - cells_.axes();
    for (const std::size_t position : gathered_in_place_) {
      const Source& source = kernel_.gathered[position];
      auto [slot, at] = stored_.at(component_of(source)).front();
      // The rules of a gather count the field's own axes.
      std::rotate(slot.offset.begin(), slot.offset.begin() + leading_axes, slot.offset.end());
      KERNPORT_TRY(check_edges(source, {.offset = slot.offset}, at));
    }
    return {};
  }

  Result<> check_access(std::size_t at) const {
    const Access& access = kernel_.accesses[at];
    const Source& source = kernel_.sources[static_cast<std::size_t>(access.source)];
    const auto stored = stored_.find(component_of(source));
    const bool is_used = used_accesses_.contains(at);
    if (stored == stored_.end() || (access.offset == PerAxis<int>{} && !is_used)) return {};

    context_.operations.evaluated += stored->second.size() - 1;
    for (const auto& [slot, stored_at] : stored->second) {
      const Place place = cells_.place_of_access(at).value_or(stored_at);
      KERNPORT_TRY(context_.check_operations(place));
      if (slot.offset == access.offset) {
        if (is_used) KERNPORT_TRY(check_edges(source, access, place));
      } else if (!are_apart(source, access.offset, slot.offset)) {
        if (slot.offset == PerAxis<int>{} && !is_store(stored->second, access.offset))
          return reads_what_changes(stored->first, place,
                                    ", or leave out the cells that it reads, as with 'over [::2]'");
        return meets_another_cell(stored->first, place);
      }
    }
    return {};
  }

  static bool is_store(std::span<const Cells::Stored> stores, PerAxis<int> offset) {
    return std::ranges::any_of(stores, [&](const auto& one) { return one.slot.offset == offset; });
  }

  // Where a rule may fold a read back onto a cell's own store, the shape decides.
  bool are_apart(const Source& source, PerAxis<int> read, PerAxis<int> stored) const {
    for (int axis = 0; kernel_.over && axis < max_rank; ++axis) {
      const bool folds = folds_back(rule_met(source, axis, read[axis])) ||
                         folds_back(rule_met(source, axis, stored[axis]));
      if (keeps_apart((*kernel_.over)[axis], read[axis] - stored[axis]) &&
          (stored == PerAxis<int>{} || !folds))
        return true;
    }
    return false;
  }

  // A store and a read at one offset. Only `periodic` folds them alike, and onto no other's place.
  Result<> check_edges(const Source& source, const Access& access, Place at) const {
    for (int axis = 0; axis < max_rank; ++axis)
      if (const Rule::Kind rule = rule_met(source, axis, access.offset[axis]);
          folds_back(rule) && rule != Rule::periodic)
        return context_.text.error(
            at,
            "at the edge, the boundary rule of {} folds this read onto a place that another cell "
            "stores; in place, only 'periodic' and 'constant' will do",
            named(component_of(source)));
    return {};
  }

  Failure meets_another_cell(Component component, Place at) const {
    return context_.text.error(
        at,
        "kernel {} stores {} at one offset and uses it at another, so two cells would meet "
        "there; keep to one offset for each component, or store to a second field",
        quote(kernel_.name), named(component));
  }

  Failure reads_what_changes(Component component, Place at, std::string_view other_way) const {
    return context_.text.error(
        at,
        "kernel {} stores {} and reads it from another cell, which may have changed already; "
        "store to a second field, and swap the two{}",
        quote(kernel_.name), named(component), other_way);
  }

  const Cells& cells_;
  const Kernel& kernel_;
  Context& context_;
  std::map<Component, std::vector<Cells::Stored>> stored_;
  // These are empty if each cell stores to itself alone.
  std::set<std::size_t> used_accesses_;
  std::set<std::size_t> gathered_in_place_;  // sources that are read where they are stored
  std::set<Component> gathered_elsewhere_;
};

}  // namespace

Result<> check_independence(const Draft& draft) { return IndependenceCheck(draft).run(); }

}  // namespace kernport::codegen::language
