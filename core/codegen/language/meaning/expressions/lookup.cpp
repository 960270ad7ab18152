// The part of the evaluator that finds what a name stands for: first a comprehension's variable,
// then a local, a declaration, a form and a built-in.
#include "codegen/language/meaning/builtins/statement_forms.hpp"
#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/values/operators.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

// A long literal costs as much each time it is used.
Result<Value> used(Context& context, Value value, Place at) {
  if (const Literal* literal = value.literal()) KERNPORT_TRY(exact(context, *literal, at));
  value.at = at;
  return value;
}

Result<> refuse_subscripts(const Text& text, const Reference& reference, std::string_view what,
                           Dimensions dimensions = {}) {
  const syntax::Name name = reference.name;
  if (!reference.brackets.empty())
    return text.error(name.at, "{} is {}, so it takes no offsets{}", quote(name.text), what,
                      dimensions.is_scalar() ? "" : "; components go in parentheses");
  if (reference.called && dimensions.is_scalar())
    return text.error(name.at, "{} is {}, so it takes no arguments", quote(name.text), what);
  return {};
}

}  // namespace

const Value* Evaluator::Setting::bound(std::string_view name) const {
  for (const Binding* binding = bindings; binding != nullptr; binding = binding->outer)
    if (binding->name == name) return &binding->value;
  return nullptr;
}

bool Evaluator::Setting::hides(std::string_view name) const {
  return bound(name) != nullptr || scope.find_local(name) != Scope::LocalKind::none;
}

const Symbol* Evaluator::symbol_of(const syntax::Term& term) const {
  const std::string_view name = name_in(term).text;
  const Symbol* symbol = context_.find(name);
  // A reduction is never called, so `reduce max = max(u)` need not take the function away.
  const bool yields = symbol && symbol->kind == Symbol::total && term.called && is_built_in(name);
  return yields ? nullptr : symbol;
}

const Symbol* Evaluator::subject(Setting setting, Terms terms) const {
  const syntax::Term& term = terms.front();
  // The target of a store is run without its last term, which may be that call.
  if (term.to_call == 0 || term.to_call >= terms.size()) return nullptr;
  if (setting.hides(name_in(term).text)) return nullptr;
  const syntax::Term& call = terms[term.to_call];
  const Form* form = find_form(name_in(call).text);
  if (form == nullptr || !form->takes_subject) return nullptr;
  if (setting.hides(name_in(call).text) || symbol_of(call) != nullptr) return nullptr;
  const Symbol* symbol = symbol_of(term);
  const bool has_shape = symbol && (symbol->kind == Symbol::field || symbol->kind == Symbol::grid);
  return has_shape ? symbol : nullptr;
}

Result<Value> Evaluator::named(Setting setting, const syntax::Term& term, Operands operands) {
  const syntax::Name name = name_in(term);
  Scope& scope = setting.scope;
  if (!setting.hides(name.text)) {
    const Symbol* symbol = symbol_of(term);
    if (symbol == nullptr && !is_built_in(name.text)) return unknown(setting, name);
    if (symbol == nullptr || symbol->kind == Symbol::function) return call(scope, term, operands);
    KERNPORT_LET(reference, reference_of(term, operands));
    return declared(scope, *symbol, reference);
  }
  KERNPORT_LET(reference, reference_of(term, operands));
  const Value* bound = setting.bound(name.text);
  std::vector<Value> indices;
  if (bound == nullptr && scope.find_local(name.text) == Scope::LocalKind::array)
    indices.swap(reference.brackets);
  KERNPORT_LET(local, bound != nullptr ? *bound : scope.read_local(typing_, name, indices));
  KERNPORT_LET(value, used(context_, local, name.at));
  return subscripted(scope, value, reference);
}

Result<Value> Evaluator::declared(Scope& scope, const Symbol& symbol, const Reference& reference) {
  const syntax::Name name = reference.name;
  if (symbol.kind == Symbol::field) {
    KERNPORT_LET(value, read_field(typing_, scope, symbol.index, reference));
    if (!value.is_scalar()) offsets_.count_if_used(value);
    return value;
  }
  if (symbol.kind == Symbol::grid)
    return context_.text.error(name.at,
                               "{} is a grid, which has no value; its lengths are extent({}, axis)",
                               quote(name.text), name.text);

  const auto substitute = substitutes_.find(name.text);
  KERNPORT_LET(whole, substitute != substitutes_.end()   ? substitute->second
                      : symbol.kind == Symbol::constant  ? constant(name, symbol)
                      : symbol.kind == Symbol::parameter ? parameter(symbol.index, name.at)
                                                         : total(scope, symbol.index, name));
  KERNPORT_TRY(
      refuse_subscripts(context_.text, reference, symbol.description(), whole.dimensions()));
  KERNPORT_LET(value, used(context_, whole, name.at));
  return subscripted(scope, value, reference);
}

// Those that it uses come first, from a loop, since a chain of them may be of any length.
Result<Value> Evaluator::constant(syntax::Name name, const Symbol& symbol) {
  if (const auto known = constants_.find(symbol.index); known != constants_.end()) {
    if (known->second) return *known->second;
    return context_.text.error(name.at, "the constant {} is defined by itself", quote(name.text));
  }
  std::vector<std::pair<int, std::size_t>> unfinished = {{symbol.index, 0}};  // and the next term
  constants_[symbol.index];
  while (!unfinished.empty()) {
    const auto [index, next] = unfinished.back();
    const syntax::Expression& written =
        context_.file.constants[static_cast<std::size_t>(index)].value;
    if (next == written.terms.size()) {
      KERNPORT_LET(value, value_in(outside_, written));
      constants_[index] = value;
      unfinished.pop_back();
      continue;
    }
    ++unfinished.back().second;
    const syntax::Term& term = written.terms[next];
    const Symbol* needed = term.kind == syntax::Term::reference ? symbol_of(term) : nullptr;
    if (needed && needed->kind == Symbol::constant && constants_.try_emplace(needed->index).second)
      unfinished.emplace_back(needed->index, 0);
  }
  return *constants_[symbol.index];
}

Result<Value> Evaluator::parameter(int index, Place at) {
  const auto which = static_cast<std::size_t>(index);
  const std::optional<Type> type = context_.program.parameters[which].type;
  if (!type) return typing_.apply({Op::parameter, which}, Domain::floats, {}, at);
  return Value{Typed{typing_.make(Op::parameter, widened(*type), {}, which), *type}, at};
}

Result<Value> Evaluator::total(Scope& scope, int index, syntax::Name name) {
  if (scope.kernel() == nullptr) return only_in_kernels(context_.text, name);
  return scope.read_total(typing_, index, name);
}

Result<> Evaluator::substitute(syntax::Name name, const Value& value) {
  Value substitute = value;
  if (const Symbol* symbol = context_.find(name.text);
      symbol && symbol->kind == Symbol::parameter) {
    const auto type = context_.program.parameters[static_cast<std::size_t>(symbol->index)].type;
    KERNPORT_TRY(spread(context_, value, {}, name.text));
    if (type) {
      KERNPORT_LET(expr, typing_.assign(value, *type, name.text));
      substitute.form = typing_.widen(expr);
    } else if (value.literal() != nullptr) {
      substitute.form = value.literal()->as_float();
    }
  }
  substitutes_.insert_or_assign(name.text, substitute);
  constants_.clear();
  return {};
}

Result<Value> Evaluator::call(Scope& scope, const syntax::Term& term, Operands operands) {
  const syntax::Name name = name_in(term);
  Invocation call{*this, typing_, scope, name};
  const Symbol* symbol = symbol_of(term);
  const Form* form = symbol == nullptr ? find_form(name.text) : nullptr;
  const Builtin* builtin = symbol || form ? nullptr : find_builtin(name.text);
  if (builtin != nullptr && builtin->arity == Builtin::constant) {
    KERNPORT_LET(reference, reference_of(term, operands));
    KERNPORT_TRY(refuse_subscripts(context_.text, reference, "a constant"));
    return builtin->meaning({typing_, name, {}});
  }
  if (!term.called || term.offsets != 0)
    return context_.text.error(name.at, "'{0}' is a function; call it, as in {0}({1})", name.text,
                               builtin != nullptr && builtin->arity == 0 ? "" : "...");

  if (builtin != nullptr) {
    KERNPORT_TRY(bind_arguments(call, {.takes_more = true}, operands));
    return call_builtin(call, *builtin);
  }
  if (form != nullptr) {
    KERNPORT_TRY(bind_arguments(call, *form, operands));
    if (form->needs_kernel && scope.kernel() == nullptr)
      return only_in_kernels(context_.text, name);
    return form->meaning(call);
  }
  const syntax::Function& function =
      context_.file.functions[static_cast<std::size_t>(symbol->index)];
  Form signature;
  for (const syntax::Name parameter : function.parameters)
    signature.required.push_back(parameter.text);
  KERNPORT_TRY(bind_arguments(call, signature, operands));
  return call_function(call, function);
}

Failure Evaluator::unknown(Setting setting, syntax::Name name) const {
  std::vector<std::string_view> known = setting.scope.local_names();
  for (const auto& [declared, symbol] : context_.symbols) known.push_back(declared);
  // One of the user's own names is the likelier aim.
  std::string advice = did_you_mean(name.text, known);
  if (advice.empty()) advice = did_you_mean(name.text, built_in_names());
  if (name.text.find("\xC2\xB7") != std::string_view::npos)
    advice = "; a middle dot is part of a name, so write multiplication as '*'";
  return context_.text.error(name.at, "unknown name {}{}", quote(name.text), advice);
}

Result<> check_constants(Context& context) {
  Scratch scratch(context);
  for (const syntax::Constant& constant : context.file.constants)
    KERNPORT_TRY(scratch.evaluator.constant(constant.name, *context.find(constant.name.text)));
  return {};
}

}  // namespace kernport::codegen::language
