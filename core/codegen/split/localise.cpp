#include "codegen/split/localise.hpp"

#include <bit>
#include <limits>
#include <unordered_map>

#include "codegen/split/anchor.hpp"
#include "codegen/split/boxes.hpp"

namespace kernport::codegen {
namespace {

// The parameters that each axis gets. The last two are in the local grid.
enum class Bearing : std::uint8_t { origin, extent, own_first, own_stop };

void add_bearings(Program& program, const Partition& partition, const LocalGrid& local) {
  for (int axis = 0; axis < program.rank; ++axis)
    for (const auto& [name, value] : {std::pair("origin", local.origin[axis]),
                                      {"whole_extent", partition.whole[axis]},
                                      {"own_first", local.own[axis].first},
                                      {"own_stop", local.own[axis].stop}})
      program.parameters.push_back(
          {name + std::to_string(axis), Type::i64, static_cast<std::uint64_t>(value)});
}

std::uint64_t identity_bits(Reducer reducer, Type type) {
  if (is_float(type)) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double value = std::array{0.0, 1.0, infinity, -infinity}[static_cast<int>(reducer)];
    return type == Type::f64 ? std::bit_cast<std::uint64_t>(value)
                             : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - bits_of(type));
  const std::uint64_t most = is_signed(type) ? all >> 1U : all;
  return std::array<std::uint64_t, 4>{0, 1, most, all ^ most}[static_cast<int>(reducer)];
}

// Where the kernel's cells would read each other's stores if a rule folded reads back.
bool works_in_place(const Kernel& kernel) {
  return kernel.over && std::ranges::any_of(kernel.accesses, [&](const Access& access) {
           return access.offset != PerAxis<int>{} &&
                  std::ranges::count(kernel.stores, kernel.sources[access.source].field,
                                     &Store::field) > 0;
         });
}

// Makes `over` name the local cells. The host names them at each launch, but sweeps and the tuner
// go by this.
void localise_over(const Program& program, Kernel& kernel, const Box& covered,
                   const Partition& partition, const LocalGrid& local) {
  if (works_in_place(kernel)) {
    for (Source& source : kernel.sources)
      for (int axis = 0; axis < program.rank; ++axis) {
        if (local.own[axis].first > 0) source.rules[axis].low = {};
        if (local.own[axis].stop < local.shape[axis]) source.rules[axis].high = {};
      }
  }
  const std::optional<PerAxis<Slice>> named = std::exchange(kernel.over, std::nullopt);
  const Box possible = covered_box(program, kernel, local.shape).value();
  const Box box = cut_to(local_boxes_of(covered, partition, local).front(), possible);
  if (!named && box == possible) return;
  PerAxis<Slice>& slices = kernel.over.emplace();
  for (int axis = 0; axis < program.rank; ++axis) {
    if (box[axis].first > 0) slices[axis].start = box[axis].first;
    if (box[axis].stop < local.shape[axis]) slices[axis].stop = box[axis].stop;
    // The stride of a lone cell still says that lanes beside it would meet others' stores.
    if (named) slices[axis].step = std::abs(std::max((*named)[axis].step, -partition.whole[axis]));
  }
}

class Localiser {
 public:
  Localiser(const Program& original, const Partition& partition, const Needs& needs, Kernel& kernel)
      : original_(original),
        partition_(partition),
        needs_(needs),
        kernel_(kernel),
        graph_(kernel.graph) {
    for (int axis = 0; axis < original.rank; ++axis)
      if (partition.splits(axis)) axes_.push_back(axis);
  }

  // Gives what the kernel's prober must publish, from `first_total` on.
  std::vector<Expr> run(const Depth& margin, int first_total) {
    const Anchor index = anchor_at_index(graph_, original_.rank);
    Meaning on_main_grid{.anchor = index, .local_anchor = index, .index_is_local = true};
    Meaning elsewhere;
    translate(on_main_grid, rule_values(true));
    translate(elsewhere, rule_values(false));

    if (needs_.kind == Needs::cells) meaning_ = on_main_grid;
    if (needs_.kind == Needs::list) follow_list(margin);
    std::vector<Expr> published = probe(first_total);
    translate_results();
    if (needs_.kind == Needs::cells || needs_.kind == Needs::list) keep_to_own_cells(margin);
    return published;
  }

 private:
  // Op::index is one node, but in a rule's value it is another cell than in the kernel.
  struct Meaning {
    Anchor anchor = {};
    Anchor local_anchor = {};
    bool index_is_local = false;
    std::unordered_map<Expr, Expr> translated = {};
  };

  bool is_split(int field) const { return lies_on_main_grid(original_, field); }

  std::vector<Expr*> rule_values(bool of_split_fields) {
    std::vector<Expr*> values;
    for (auto* sources : {&kernel_.sources, &kernel_.gathered})
      for (Source& source : *sources)
        for (Sides& sides : source.rules)
          for (Rule* rule : {&sides.low, &sides.high})
            if (changes_values(rule->kind) && is_split(source.field) == of_split_fields)
              values.push_back(&rule->value);
    return values;
  }

  Expr number(std::int64_t value, Type type = Type::i64) {
    return graph_.make(Op::constant, type, {}, static_cast<std::uint64_t>(value));
  }
  Expr bearing(int axis, Bearing which) {
    return graph_.make(Op::parameter, Type::i64, {},
                       original_.parameters.size() + 4 * static_cast<std::size_t>(axis) +
                           static_cast<std::size_t>(which));
  }
  Expr compute(Op op, Expr a, Expr b) { return graph_.make(op, graph_[a].type, {a, b}); }
  Expr plus(Expr a, int b) { return b == 0 ? a : compute(Op::add, a, number(b)); }
  Expr is_less(Expr a, Expr b) { return graph_.make(Op::less, Type::boolean, {a, b}); }
  Expr is_at_most(Expr a, Expr b) { return graph_.make(Op::less_equal, Type::boolean, {a, b}); }
  Expr choose(Expr condition, Expr a, Expr b) {
    return graph_.make(Op::select, graph_[a].type, {condition, a, b});
  }

  // Of an index that is less than one turn off the axis.
  Expr onto_axis(int axis, Expr index) {
    if (!partition_.wraps[axis]) return index;
    const Expr extent = bearing(axis, Bearing::extent);
    return choose(is_less(index, number(0)), compute(Op::add, index, extent),
                  choose(is_less(index, extent), index, compute(Op::subtract, index, extent)));
  }
  Expr whole_index(int axis) {
    const Expr index = graph_.make(Op::index, Type::i64, {}, axis);
    if (!partition_.splits(axis)) return index;
    return onto_axis(axis, compute(Op::add, index, bearing(axis, Bearing::origin)));
  }
  Expr from_origin(int axis, Expr index) {
    return compute(Op::subtract, index, bearing(axis, Bearing::origin));
  }

  Expr lies_within(const Anchor& local_cell, const Depth& margin) {
    std::optional<Expr> all;
    for (const int axis : axes_) {
      const Expr inside = compute(
          Op::logical_and,
          is_at_most(plus(bearing(axis, Bearing::own_first), -margin[axis]), local_cell[axis]),
          is_less(local_cell[axis], plus(bearing(axis, Bearing::own_stop), margin[axis])));
      all = all ? compute(Op::logical_and, *all, inside) : inside;
    }
    return all.value_or(number(1, Type::boolean));
  }

  // `before` are the indices as they were, and `indices` get their local values.
  void localise_indices(const Meaning& meaning, std::span<const Expr> before,
                        std::span<Expr> indices) {
    for (const int axis : axes_)
      if (const auto found = nearness(kernel_, meaning.anchor, axis, before[axis]))
        indices[axis] = plus(meaning.local_anchor[axis], found->offset);
  }

  std::vector<Expr> operands_of(Expr expr) const {
    return {graph_.operands(expr).begin(), graph_.operands(expr).end()};
  }

  Expr translation_of(const Meaning& meaning, Expr expr) {
    const Node node = graph_[expr];
    const std::vector<Expr> before = operands_of(expr);
    std::vector<Expr> operands = before;
    for (Expr& operand : operands) operand = meaning.translated.at(operand);

    if (const auto axis = main_axis_measured(kernel_, node); axis && partition_.splits(*axis))
      return bearing(*axis, Bearing::extent);
    if (node.op == Op::gather && is_split(kernel_.gathered[node.payload].field))
      localise_indices(meaning, before, operands);
    if (meaning.index_is_local) {
      if (node.op == Op::index) return whole_index(static_cast<int>(node.payload));
      if (node.op == Op::uniform || node.op == Op::normal)
        for (int axis = 0; axis < original_.rank; ++axis) operands.push_back(whole_index(axis));
    }
    return graph_.make(node.op, node.type, operands, node.payload);
  }

  void translate(Meaning& meaning, const std::vector<Expr*>& places) {
    std::vector<Expr> roots(places.size());
    std::ranges::transform(places, roots.begin(), [](const Expr* place) { return *place; });
    for (const Expr expr : graph_.reachable(roots))
      if (!meaning.translated.contains(expr))
        meaning.translated.emplace(expr, translation_of(meaning, expr));
    for (Expr* place : places) *place = meaning.translated.at(*place);
  }

  void translate_results() {
    const std::vector<Step> before = kernel_.body;
    std::vector<Expr*> places;
    for (Store& store : kernel_.stores) places.push_back(&store.value);
    for (Reduction& reduction : kernel_.reductions) places.push_back(&reduction.value);
    for (Step& step : kernel_.body)
      for (Expr& operand : step.operands) places.push_back(&operand);
    translate(meaning_, places);

    for (std::size_t at = 0; at < before.size(); ++at)
      if (Step& step = kernel_.body[at]; touches_memory(step) && is_split(step.which))
        localise_indices(meaning_, std::span(before[at].operands).subspan(first_index_of(step)),
                         std::span(step.operands).subspan(first_index_of(step)));
    for (auto& [expr, name] : kernel_.names)
      if (meaning_.translated.contains(expr)) expr = meaning_.translated.at(expr);
  }

  // A row whose cell is left to other members counts as off the grid, and so does nothing.
  void follow_list(const Depth& margin) {
    meaning_.anchor = meaning_.local_anchor = kernel_.listing->cell;
    Anchor cell = meaning_.anchor;
    Meaning plain;
    for (const int axis : axes_) {
      translate(plain, {&cell[axis]});
      meaning_.local_anchor[axis] = onto_axis(axis, from_origin(axis, cell[axis]));
    }
    const Expr runs = lies_within(meaning_.local_anchor, margin);
    for (const int axis : axes_)
      meaning_.translated[meaning_.anchor[axis]] = choose(runs, cell[axis], number(-1));
  }

  void keep_to_own_cells(const Depth& margin) {
    if (margin == Depth{} || !needs_.keeps_close) return;
    const Expr is_own = lies_within(meaning_.local_anchor, {});
    for (auto& [total, reducer, value] : kernel_.reductions) {
      const Type type = graph_[value].type;
      value =
          choose(is_own, value, graph_.make(Op::constant, type, {}, identity_bits(reducer, type)));
    }
    for (Step& step : kernel_.body)
      if (touches_memory(step) && step.kind != Step::load && !is_split(step.which))
        step.operands.back() = choose(is_own, step.operands.back(), number(-1));
  }

  // Gives the local read, and the member's Claim to it.
  std::pair<Expr, Expr> probe_cell(Expr gather) {
    const Node node = graph_[gather];
    std::vector<Expr> indices = operands_of(gather);
    for (Expr& index : indices) translate(meaning_, {&index});
    Anchor cell = indices;
    Expr too_far = number(0, Type::boolean);
    for (const int axis : axes_) {
      const auto [low, high] = kernel_.gathered[node.payload].rules[axis];
      const Expr extent = bearing(axis, Bearing::extent);
      const Expr last = plus(extent, -1);
      const Expr own = compute(Op::subtract, bearing(axis, Bearing::own_stop),
                               bearing(axis, Bearing::own_first));
      Expr index = indices[axis];
      if (low.kind == Rule::periodic) index = compute(Op::modulo, index, extent);
      // From this far beyond an edge, a fold leaves the cells of the member at that edge.
      const Expr lowest =
          takes_edge_cell(low.kind) ? number(0) : compute(Op::subtract, number(0), own);
      const Expr highest = takes_edge_cell(high.kind) ? last : compute(Op::add, last, own);
      index = compute(Op::min, compute(Op::max, index, lowest), highest);
      for (const auto& [rule, limit] : {std::pair(low.kind, lowest), {high.kind, highest}})
        if (!takes_edge_cell(rule) && rule != Rule::constant)
          too_far = compute(Op::logical_or, too_far,
                            graph_.make(Op::equal, Type::boolean, {index, limit}));
      indices[axis] = from_origin(axis, index);
      cell[axis] = from_origin(axis, compute(Op::min, compute(Op::max, index, number(0)), last));
    }
    const auto claim = [this](Claim kind) { return number(static_cast<int>(kind), Type::i32); };
    return {
        graph_.make(Op::gather, node.type, indices, node.payload),
        choose(lies_within(cell, {}), choose(too_far, claim(Claim::too_far), claim(Claim::mine)),
               claim(Claim::not_mine))};
  }

  std::vector<Expr> probe(int first_total) {
    const std::size_t count = needs_.probed.size();
    std::vector<Expr> published(2 * count);
    for (std::size_t at = 0; at < count; ++at) {
      const Expr gather = needs_.probed[at];
      std::tie(published[at], published[count + at]) = probe_cell(gather);
      meaning_.translated[gather] =
          graph_.make(Op::total, graph_[gather].type, {}, first_total + at);
    }
    return published;
  }

  const Program& original_;
  const Partition& partition_;
  const Needs& needs_;
  Kernel& kernel_;
  Graph& graph_;
  std::vector<int> axes_;  // that are split
  Meaning meaning_;        // of the kernel's own expressions
};

Prober add_prober(Program& program, Kernel kernel, std::span<const Expr> published) {
  const Prober prober{static_cast<int>(program.kernels.size()),
                      static_cast<int>(program.totals.size())};
  kernel.name += " probes";
  kernel.body.clear();
  kernel.locals.clear();
  for (const Expr value : published) {
    kernel.body.push_back({Step::publish, {value}, static_cast<int>(program.totals.size())});
    program.totals.push_back({"", kernel.graph[value].type, 0});
  }
  program.kernels.push_back(std::move(kernel));
  ++program.made_kernels;
  return prober;
}

}  // namespace

LocalProgram localise(const Program& program, std::span<const Needs> needs,
                      std::span<const Depth> margins, const Partition& partition,
                      const LocalGrid& local) {
  LocalProgram result{program};
  add_bearings(result.program, partition, local);
  for (int at = 0; at < std::ssize(program.kernels); ++at) {
    Kernel& kernel = result.program.kernels[at];
    const std::vector<Expr> published =
        Localiser(program, partition, needs[at], kernel)
            .run(margins[at], static_cast<int>(result.program.totals.size()));
    if (needs[at].kind == Needs::cells && needs[at].box)
      localise_over(program, kernel, *needs[at].box, partition, local);
    if (!published.empty()) result.probers[at] = add_prober(result.program, kernel, published);
  }
  return result;
}

}  // namespace kernport::codegen
