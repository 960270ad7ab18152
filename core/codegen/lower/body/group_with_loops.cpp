// A body as one thread's loops over the items of a group, one loop for each phase.
#include "codegen/lower/body/group.hpp"
#include "codegen/lower/body/phases.hpp"

namespace kernport::codegen {
namespace {

class PhaseWriter {
 public:
  PhaseWriter(const Frame& frame, Value block, Accumulators& accumulators)
      : frame_(frame),
        writer_(frame.writer()),
        kernel_(frame.kernel()),
        accumulators_(accumulators),
        group_(frame, block),
        homes_(group_.homes()),
        phases_(cut_into_phases(kernel_, frame.footprint().nodes)),
        zero_(writer_.values().integer(Type::i32, 0)) {
    // Phases decide where values are computed.
    for (std::vector<Expr>& early : homes_.early) early.clear();
    for (const Type type : phases_.slots) slots_.push_back(array_of({.role = "slot"}, type));
    for (const int which : phases_.lasting_variables)
      homes_.locals[which] = array_of({kernel_.locals[which].name}, kernel_.locals[which].type);
  }

  void write() {
    group_.zero_shared_arrays(zero_, 1);
    for (std::size_t which = 0; which < phases_.in_order.size(); ++which) {
      const Phase& phase = phases_.in_order[which];
      const Agreed agreed = declare_operands(phase);
      if (which == 0 || is_last(phase) || phase.first < phase.stop || !phase.leaves.empty() ||
          phase.sends || !agreed.empty())
        for_each_item([&](const Item& item) { write_phase(which, item, agreed); });
      if (!is_last(phase)) write_together(phase.stop, agreed);
    }
  }

 private:
  // The operands of a loop or branch that the items take together, on which they all agree.
  using Agreed = std::vector<std::pair<Expr, SymbolId>>;

  bool is_last(const Phase& phase) const { return phase.stop == std::ssize(kernel_.body); }

  SymbolId array_of(Name name, Type type) const {
    return writer_.private_array(std::move(name), element_type(type), group_.items());
  }

  Agreed declare_operands(const Phase& phase) const {
    Agreed agreed;
    if (is_last(phase) || kernel_.body[phase.stop].kind == Step::shuffle) return agreed;
    for (const Expr operand : kernel_.body[phase.stop].operands)
      if (const Node node = kernel_.graph[operand]; node.op != Op::constant)
        agreed.emplace_back(
            operand, writer_.variable({.role = "agreed"}, writer_.values().bits(node.type, 0)));
    return agreed;
  }

  void for_each_item(const auto& body) const {
    const PerAxis<int>& sides = frame_.schedule().group;
    Item item{zero_, {zero_, zero_, zero_, zero_}};
    for (int axis = 0; axis < max_rank; ++axis) {
      if (sides[axis] == 1) continue;
      item.local[axis] = writer_.open_loop(axis_name("local", axis), zero_, zero_.like(sides[axis]),
                                           zero_.like(1));
      item.number = item.number * sides[axis] + item.local[axis];
    }
    body(item);
    for (const int side : sides)
      if (side > 1) writer_.end();
  }

  void write_phase(std::size_t which, const Item& item, const Agreed& agreed) {
    const Phase& phase = phases_.in_order[which];
    Evaluation values = group_.enter(item);
    for (const auto& [expr, counter] : counters_) values.give(expr, counter);
    for (const auto& [expr, slot] : phase.takes)
      values.give(expr, load_element(writer_, slots_[slot], item.number, phases_.slots[slot]));
    if (which == 0)
      begin(item, values);
    else
      receive(phases_.in_order[which - 1], item, values);
    for (const int variable : phase.variables) declare_variable(frame_, homes_, variable);

    StepWriter steps(frame_, homes_, values, item.number);
    for (int step = phase.first; step < phase.stop; ++step) steps.write(step);

    const auto leave = [&](Expr expr, int slot) {
      store_element(writer_, slots_[slot], item.number, values.need(expr));
    };
    for (const auto& [expr, slot] : phase.leaves) leave(expr, slot);
    if (phase.sends) leave(kernel_.body[phase.stop].operands[0], *phase.sends);
    for (const auto& [expr, variable] : agreed) writer_.assign(variable, values.need(expr));
    if (is_last(phase)) group_.finish_cell(item, values, accumulators_);
    values.name_values();
  }

  void begin(const Item& item, Evaluation& values) const {
    group_.read_cell(item, values);
    for (const int which : phases_.lasting_variables)
      writer_.store(homes_.locals[which], item.number,
                    writer_.values().bits(element_type(kernel_.locals[which].type), 0));
  }

  void receive(const Phase& before, const Item& item, Evaluation& values) const {
    if (!before.sends) return;
    const Value sender =
        (item.number & -subgroup_items) + sender_of(kernel_.body[before.stop], values);
    values.give(*homes_.results[before.stop],
                load_element(writer_, slots_[*before.sends], sender, phases_.slots[*before.sends]));
  }

  void write_together(int which, const Agreed& agreed) {
    if (kernel_.body[which].kind >= Step::barrier) return;
    Evaluation values(frame_, kernel_, {}, {});
    for (const auto& [expr, variable] : agreed) values.give(expr, writer_.current(variable));
    StepWriter(frame_, homes_, values).write(which);
    if (const std::optional<Expr> counter = homes_.results[which])
      counters_.emplace_back(*counter, values[*counter]);
  }

  const Frame& frame_;
  Writer& writer_;
  const Kernel& kernel_;
  Accumulators& accumulators_;
  Group group_;
  Homes& homes_;
  Phases phases_;
  Value zero_;
  std::vector<SymbolId> slots_;
  std::vector<std::pair<Expr, Value>> counters_;
};

}  // namespace

void group_with_loops(const Frame& frame, Value block, Accumulators& accumulators) {
  PhaseWriter(frame, block, accumulators).write();
}

}  // namespace kernport::codegen
