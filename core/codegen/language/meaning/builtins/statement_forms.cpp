#include "codegen/language/meaning/builtins/statement_forms.hpp"

#include "codegen/language/meaning/kernels/lists.hpp"
#include "codegen/language/meaning/statements/groups.hpp"
#include "codegen/language/meaning/statements/run.hpp"

namespace kernport::codegen::language {
namespace {

Result<Value> index_of_cell(const Invocation& call) {
  if (call.scope.kernel()->grid == single_cell)
    return call.typing.text().error(call.name.at, "outside a kernel there is no cell, so no index");
  return own_index(call);
}

// Its body sees its arguments and the program's names, and nothing of the caller's.
Result<Value> expand_call(const Invocation& call, const syntax::Function& function,
                          const Frame* caller) {
  Flow flow(call.typing, {}, caller != nullptr ? caller->flow.guard() : Guard());
  Frame frame(call.evaluator, flow, function, call.scope);
  for (std::size_t at = 0; at < function.parameters.size(); ++at)
    KERNPORT_TRY(frame.bind({Binding::argument, function.parameters[at], call.arguments[at]}));
  if (function.value) return frame.value(*function.value);

  KERNPORT_TRY(flow.region(call.name.at, [&]() -> Result<> {
    KERNPORT_TRY(run_block(frame, function.statements, function.name.at));
    if (flow.has_ended()) return {};
    return call.typing.text().error(function.name.at, "{} can reach its end with no 'return'",
                                    quote(function.name.text));
  }));
  return generate(call.context(), *frame.result, call.name.at, [&](int component) {
    return *flow.find({Slot::result, 0, component});
  });
}

}  // namespace

Forms statement_forms() {
  Forms forms = group_forms();
  forms["entry"] = {.meaning = list_entry, .needs_kernel = true};
  forms["index"] = {.meaning = index_of_cell, .required = {"axis"}, .needs_kernel = true};
  return forms;
}

Result<Value> call_function(const Invocation& call, const syntax::Function& function) {
  const Text& text = call.typing.text();
  const auto* caller = dynamic_cast<const Frame*>(&call.scope);
  for (const Frame* frame = caller; frame != nullptr; frame = frame->caller)
    if (frame->function == &function)
      return text.error(call.name.at,
                        "{} calls itself, but a function is expanded at each call; "
                        "write a loop",
                        quote(call.name.text));
  ++call.context().operations.evaluated;
  return call.context().in_call(call.name, expand_call(call, function, caller));
}

}  // namespace kernport::codegen::language
