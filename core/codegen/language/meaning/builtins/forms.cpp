#include "codegen/language/meaning/builtins/forms.hpp"

#include "codegen/language/meaning/builtins/algebra.hpp"
#include "codegen/language/meaning/builtins/differences.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/builtins/statement_forms.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/vectors.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

const Forms& all_forms() {
  static const Forms table = [] {
    const Forms of_the_grid = {
        {"index", {.meaning = own_index, .required = {"axis"}, .needs_kernel = true}},
        {"extent", {.meaning = own_extent, .required = {"axis"}, .needs_kernel = true}}};
    Forms all;
    for (const Forms& some :
         {shape_forms(), statement_forms(), algebra_forms(), difference_forms(), of_the_grid})
      all.insert(some.begin(), some.end());
    return all;
  }();
  return table;
}

Failure wrong_count(const Invocation& call, const Form& form, std::size_t found) {
  const std::size_t subject = call.subject != nullptr ? 1 : 0;
  const std::size_t least = form.required.size() + subject;
  std::string wanted = count_of(least, "argument", "arguments");
  if (form.takes_more)
    wanted = "at least " + wanted;
  else if (!form.optional.empty())
    wanted = fmt::format("{} to {} arguments", least, least + form.optional.size());
  return call.typing.text().error(call.name.at, "{} takes {}, not {}", quote(call.name.text),
                                  wanted, found + subject);
}

Result<> bind_by_name(Invocation& call, std::span<const std::string_view> parameters,
                      syntax::Name label, const Value& value) {
  const Text& text = call.typing.text();
  if (std::find(parameters.begin(), parameters.end(), label.text) == parameters.end())
    return text.error(label.at, "{} has no argument named {}{}", quote(call.name.text),
                      quote(label.text), did_you_mean(label.text, parameters));
  if (!call.options.emplace(label.text, value).second)
    return text.error(label.at, "the argument {} is given twice", quote(label.text));
  return {};
}

}  // namespace

const Form* find_form(std::string_view name) {
  const auto found = all_forms().find(name);
  return found == all_forms().end() ? nullptr : &found->second;
}

bool is_built_in(std::string_view name) {
  return find_form(name) != nullptr || find_builtin(name) != nullptr;
}

std::vector<std::string_view> built_in_names() {
  std::vector<std::string_view> names = builtin_names();
  for (const auto& [name, form] : all_forms()) names.push_back(name);
  return names;
}

Result<> bind_arguments(Invocation& call, const Form& form, std::span<const Argument> written) {
  if (!written.empty() && written.front().subject != nullptr) {
    call.subject = written.front().subject;
    written = written.subspan(1);
  }
  std::vector<std::string_view> parameters = form.required;
  parameters.insert(parameters.end(), form.optional.begin(), form.optional.end());

  std::vector<Value> more;
  for (std::size_t at = 0; at < written.size(); ++at) {
    const Argument& argument = written[at];
    if (argument.label)
      KERNPORT_TRY(bind_by_name(call, parameters, *argument.label, argument.value));
    else if (form.takes_more && at >= form.required.size())
      more.push_back(argument.value);
    else if (at < parameters.size())
      call.options.emplace(parameters[at], argument.value);
    else
      return wrong_count(call, form, written.size());
  }
  for (const std::string_view parameter : form.required) {
    const auto given = call.options.extract(parameter);
    if (given.empty() && written.size() < form.required.size())
      return wrong_count(call, form, written.size());
    if (given.empty())
      return call.typing.text().error(call.name.at, "{} needs its argument {}",
                                      quote(call.name.text), quote(parameter));
    call.arguments.push_back(given.mapped());
  }
  call.arguments.insert(call.arguments.end(), more.begin(), more.end());
  return {};
}

Result<Value> call_builtin(const Invocation& call, const Builtin& builtin) {
  const Text& text = call.typing.text();
  const syntax::Name name = call.name;
  if (builtin.arity == Builtin::two_or_more) {
    if (call.arguments.size() < 2)
      return text.error(name.at,
                        "'{0}' takes two or more arguments, or a vector; over all cells it is "
                        "'reduce name = {0}(x)'",
                        name.text);
  } else if (std::ssize(call.arguments) != builtin.arity) {
    return text.error(name.at, "'{}' takes {}, not {}", name.text,
                      count_of(builtin.arity, "argument", "arguments"), call.arguments.size());
  }
  if (builtin.kind != Builtin::pure && call.scope.kernel() == nullptr)
    return only_in_kernels(text, name);
  return element_wise(call.context(), call.arguments, name.at, [&](std::span<const Value> scalars) {
    if (builtin.kind != Builtin::random) return builtin.meaning({call.typing, name, scalars});
    const std::uint64_t number = call.scope.number_random_call(name.at);
    return call.scope.seed_of_draw(call.typing, scalars[0]).and_then([&](const Value& seed) {
      return builtin.meaning({call.typing, name, {&seed, 1}, number});
    });
  });
}

Result<Value> own_index(const Invocation& call) {
  KERNPORT_LET(axis, own_axis(call, call.arguments[0]));
  return Value{Typed{call.scope.coordinate(call.typing, axis), Type::i64}, call.name.at};
}

Result<Value> own_extent(const Invocation& call) {
  KERNPORT_LET(axis, own_axis(call, call.arguments[0]));
  const Expr extent = call.typing.make(Op::extent, Type::i64, {}, static_cast<std::uint64_t>(axis));
  return Value{Typed{extent, Type::i64}, call.name.at};
}

Result<int> own_axis(const Invocation& call, const Value& axis) {
  const Program& program = call.context().program;
  const int axes = call.scope.axes(program);
  KERNPORT_LET(own, literal_between(call.context(), axis, "an axis of these fields", 0, axes - 1));
  return own + program.rank - axes;
}

}  // namespace kernport::codegen::language
