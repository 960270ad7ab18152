// A body as the code of one work item.
#include <algorithm>

#include "codegen/lower/body/group.hpp"
#include "codegen/lower/conversion.hpp"

namespace kernport::codegen {
namespace {

Item own_item(const Frame& frame) {
  Writer& writer = frame.writer();
  Value rest = writer.work_item(WorkItem::item_id);
  Item item{writer.evaluate(writer.named({.role = "item"}, rest.to(Type::i32)))};
  int items = items_of(frame.schedule().group);
  for (int axis = frame.last_axis(); axis >= 0; --axis) {
    const int side = frame.schedule().group[axis];
    const Value own = side == items && side > 1 ? rest : rest % side;
    item.local[axis] = writer.evaluate(writer.named(axis_name("local", axis), own.to(Type::i32)));
    rest = rest / side;
    items /= side;
  }
  return item;
}

// Hardware whose subgroups are wider than ours holds several. Narrower ones are of no use.
class Shuffler {
 public:
  Shuffler(Writer& writer, Value item, int items) : writer_(writer), item_(item), items_(items) {}

  Value shuffle(Value value, Value sender, bool meet_again) {
    const Type held = element_type(value.type());
    const Value sent = convert(value, value.type(), held);
    const int width = writer_.values().dialect().subgroup_size();
    const bool is_native = width >= subgroup_items && items_ % width == 0;
    return convert(
        is_native ? in_step(sent, sender, width) : through_memory(sent, sender, meet_again), held,
        value.type());
  }

 private:
  Value in_step(Value value, Value sender, int width) const {
    if (width > subgroup_items) sender = (item_ & (width - subgroup_items)) + sender;
    return writer_.shuffle(value, sender.to(Type::u32));
  }

  // Shuffles in a row take turns at two halves of an array, so that each needs only one barrier.
  Value through_memory(Value value, Value sender, bool meet_again) {
    const auto [entry, is_new] = arrays_.try_emplace(value.type());
    if (is_new)
      entry->second = writer_.shared_array({.role = "shuffled"}, value.type(), 2 * items_);
    const int half = count_++ % 2 * items_;
    writer_.store(entry->second, item_ + half, value);
    writer_.barrier();
    const Value received =
        writer_.load_now(entry->second, (item_ & -subgroup_items) + sender + half);
    if (!meet_again) writer_.barrier();
    return received;
  }

  Writer& writer_;
  Value item_;
  int items_;
  std::map<Type, SymbolId> arrays_;
  int count_ = 0;
};

// Whether the items go from this step straight on to a barrier or a shuffle.
bool meet_again(const Kernel& kernel, const Homes& homes, std::size_t step) {
  while (++step < kernel.body.size()) {
    const Step::Kind kind = kernel.body[step].kind;
    if (kind >= Step::loop)
      return kind == Step::barrier || (kind == Step::shuffle && homes.results[step]);
  }
  return false;
}

}  // namespace

void group_with_items(const Frame& frame, Value block, Accumulators& accumulators) {
  Writer& writer = frame.writer();
  const Kernel& kernel = frame.kernel();
  Group group(frame, block);
  Homes& homes = group.homes();
  const Item item = own_item(frame);
  Evaluation values = group.enter(item);
  group.read_cell(item, values);
  if (group.zero_shared_arrays(item.number, group.items())) writer.barrier();
  declare_variables(frame, homes);

  StepWriter steps(frame, homes, values);
  Shuffler shuffler(writer, item.number, group.items());
  for (std::size_t which = 0; which < kernel.body.size(); ++which) {
    const Step& step = kernel.body[which];
    if (step.kind == Step::barrier)
      writer.barrier();
    else if (step.kind != Step::shuffle)
      steps.write(which);
    else if (const std::optional<Expr> result = homes.results[which])
      values.give(*result, shuffler.shuffle(values.need(step.operands[0]), sender_of(step, values),
                                            meet_again(kernel, homes, which)));
  }
  group.finish_cell(item, values, accumulators);
  values.name_values();

  // A group that reduces goes on to another block, with the same shared arrays.
  if (!kernel.reductions.empty() && std::ranges::any_of(kernel.body, &Step::is_shared))
    writer.barrier();
}

}  // namespace kernport::codegen
