#include "codegen/language/meaning/statements/substitutions.hpp"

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

}  // namespace

Result<Substitutions> Substitutions::of(const Context& context,
                                        std::span<const Substitution> written) {
  Substitutions all;
  std::unordered_set<std::string_view> seen;
  for (const Substitution& one : written) {
    const syntax::Name name = one.name;
    if (!seen.insert(name.text).second)
      return context.text.error(name.at, "{} is given twice", quote(name.text));
    all.names_.push_back(name);
    const Symbol* symbol = context.find(name.text);
    if (symbol == nullptr) continue;
    if (symbol->kind == Symbol::field) {
      KERNPORT_LET(field, field_in_place_of(context, context.field(symbol->index), *one.value));
      all.fields_.emplace_back(name, field);
    } else if (symbol->kind == Symbol::constant || symbol->kind == Symbol::parameter) {
      all.values_.push_back(one);
    } else {
      return context.text.error(
          name.at, "{} is {}, but only fields, arrays, constants and parameters can be replaced",
          quote(name.text), symbol->description());
    }
  }
  return all;
}

Result<> Substitutions::refuse_unused(const Context& context, syntax::Name kernel,
                                      const std::unordered_set<std::string_view>& used) const {
  for (const syntax::Name name : names_)
    if (!used.contains(name.text))
      return context.text.error(
          name.at, "kernel {} does not use {}{}", quote(kernel.text), quote(name.text),
          did_you_mean(name.text, std::vector<std::string_view>(used.begin(), used.end())));
  return {};
}

Result<> Substitutions::give_values(Evaluator& evaluator) const {
  std::vector<Value> values;
  for (const Substitution& one : values_)
    KERNPORT_TRY(syntax::append(values, evaluator.value(*one.value)));
  for (std::size_t at = 0; at < values.size(); ++at)
    KERNPORT_TRY(evaluator.substitute(values_[at].name, values[at]));
  return {};
}

Result<> Substitutions::with_fields(Context& context,
                                    const std::function<Result<>()>& action) const {
  std::vector<int> before;
  for (const auto& [name, field] : fields_)
    before.push_back(std::exchange(context.symbols.at(name.text).index, field));
  Result<> done = action();
  for (std::size_t at = 0; at < before.size(); ++at)
    context.symbols.at(fields_[at].first.text).index = before[at];
  return done;
}

}  // namespace kernport::codegen::language
