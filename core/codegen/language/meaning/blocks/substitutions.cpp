#include "codegen/language/meaning/blocks/substitutions.hpp"

#include <numeric>
#include <set>
#include <utility>

#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

Result<int> field_in_place_of(const Context& context, const Field& field,
                              const syntax::Expression& value) {
  const syntax::Term& term = value.terms.back();
  const std::string_view kind = field.is_array ? "an array" : "a field";
  if (value.terms.size() == 1 && term.kind == syntax::Term::reference && !term.called) {
    KERNPORT_LET(other, context.field_named({term.token.spelling(context.text), term.token.at}));
    if (context.field(other).is_array == field.is_array) return other;
  }
  return context.text.error(value.at, "{0} is {1}, so only the name of {1} can take its place",
                            quote(field.name), kind);
}

std::string spelling_of(const Text& text, const syntax::Call::Argument& argument) {
  std::string spelling(argument.name.text);
  for (const syntax::Term& term : argument.value.terms)
    spelling += fmt::format(" {} {} {} {} {} {}", term.token.spelling(text), +term.kind,
                            term.called, term.offsets, term.arguments, term.body);
  return spelling + ',';
}

}  // namespace

Result<Substitutions> Substitutions::within(Context& context, const syntax::Call& call) {
  Substitutions inner;
  inner.outer_ = this;
  inner.arguments_ = call.arguments;
  inner.fields_ = fields_;
  Names seen;
  for (const syntax::Call::Argument& argument : call.arguments) {
    const syntax::Name name = argument.name;
    if (!seen.insert(name.text).second)
      return context.text.error(name.at, "{} is given twice", quote(name.text));
    const Symbol* symbol = context.find(name.text);
    if (symbol == nullptr) continue;
    if (symbol->kind == Symbol::field) {
      KERNPORT_LET(field, field_in_place_of(context, context.field(symbol->index), argument.value));
      const auto replaced = fields_.find(context.field(field).name);
      inner.fields_[name.text] = replaced == fields_.end() ? field : replaced->second;
    } else if (symbol->kind == Symbol::constant || symbol->kind == Symbol::parameter) {
      inner.values_.push_back(&argument);
    } else {
      return context.text.error(
          name.at, "{} is {}, but only fields, arrays, constants and parameters can be replaced",
          quote(name.text), symbol->description());
    }
  }
  return inner;
}

std::string Substitutions::use(Context& context, Names names) {
  if (outer_ == nullptr) return "";
  if (outer_->outer_ != nullptr) context.operations.evaluated += names.size() + arguments_.size();
  used_.insert(names.begin(), names.end());
  std::set<std::string> deciding;
  Names in_values;
  for (const syntax::Call::Argument& argument : arguments_) {
    if (names.erase(argument.name.text) == 0) continue;
    deciding.insert(spelling_of(context.text, argument));
    in_values.merge(names_in(context, argument.value));
  }
  names.merge(in_values);
  const std::string own = std::accumulate(deciding.begin(), deciding.end(), std::string());
  return (own.empty() ? own : own + ';') + outer_->use(context, std::move(names));
}

Result<> Substitutions::refuse_unused(const Context& context, std::string_view callee) const {
  for (const auto& [name, value] : arguments_)
    if (!used_.contains(name.text))
      return context.text.error(
          name.at, "{} does not use {}{}", callee, quote(name.text),
          did_you_mean(name.text, std::vector<std::string_view>(used_.begin(), used_.end())));
  return {};
}

Result<> Substitutions::give_values(Evaluator& evaluator) const {
  if (outer_ == nullptr) return {};
  KERNPORT_TRY(outer_->give_values(evaluator));
  if (values_.empty()) return {};
  std::vector<Value> values;
  KERNPORT_TRY(outer_->with_fields(evaluator.typing().context(), [&]() -> Result<> {
    for (const syntax::Call::Argument* argument : values_)
      KERNPORT_TRY(syntax::append(values, evaluator.value(argument->value)));
    return {};
  }));
  for (std::size_t at = 0; at < values.size(); ++at)
    KERNPORT_TRY(evaluator.substitute(values_[at]->name, values[at]));
  return {};
}

Result<> Substitutions::with_fields(Context& context,
                                    const std::function<Result<>()>& action) const {
  std::map<std::string_view, int> fields = fields_;
  const auto exchange_all = [&] {
    for (auto& [name, field] : fields) std::swap(context.symbols.at(name).index, field);
  };
  exchange_all();
  Result<> done = action();
  exchange_all();
  return done;
}

}  // namespace kernport::codegen::language
