// `reduce`. Until the kernel ends, a cell's part in a reduction is one more slot of its flow.
#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/statements/run.hpp"

namespace kernport::codegen::language {

Result<> run(Frame& frame, const syntax::Reduce& reduce, Place at) {
  // As Reducer.
  static constexpr std::string_view reducer_names[] = {"sum", "product", "min", "max"};
  Context& context = frame.context();
  KERNPORT_TRY(require_kernel(frame, "reduce", at));
  KERNPORT_LET(reducer, choose(context.text, reduce.reducer, "reduction", reducer_names));
  const Symbol& symbol = *context.find(reduce.name.text);
  if (frame.draft->run_time_loops > 0)
    return context.text.error(at,
                              "'reduce' cannot stand in a run-time loop; gather the values in a "
                              "'var', and reduce that after the loop");
  std::vector<Slot>& reductions = frame.draft->reductions;
  const auto earlier = std::ranges::find(reductions, symbol.index, &Slot::which);
  context.operations.evaluated += reductions.size() / 256;
  // Another branch may reduce it too, in the same way.
  if (earlier != reductions.end() &&
      (frame.flow.find(*earlier) != nullptr || earlier->component != static_cast<int>(reducer)))
    return context.text.error(reduce.name.at,
                              "this kernel already reduces {}; gather the values in a 'var', and "
                              "reduce that once",
                              quote(reduce.name.text));
  KERNPORT_LET(value, frame.value(reduce.value));
  KERNPORT_LET(typed, frame.typing.settle(value));

  Total& total = context.program.totals[static_cast<std::size_t>(symbol.index)];
  if (frame.draft->totals.settled.insert(symbol.index).second) total.type = typed.type;
  if (total.type != typed.type)
    return context.text.error(value.at, "{0} is {1} on line {2}, but {3} here; cast with {1}(...)",
                              quote(total.name), name_of(total.type),
                              context.text.line_of(symbol.at), name_of(typed.type));
  const Slot slot{Slot::reduction, symbol.index, static_cast<int>(reducer), {}, typed.type};
  if (earlier == reductions.end()) reductions.push_back(slot);
  frame.flow.set(slot, {typed, value.at});
  return {};
}

}  // namespace kernport::codegen::language
