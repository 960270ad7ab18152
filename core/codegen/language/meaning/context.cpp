#include "codegen/language/meaning/context.hpp"

#include <algorithm>

#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {

std::string_view Symbol::description() const {
  constexpr std::string_view descriptions[] = {"a field",    "a parameter", "a reduction",
                                               "a constant", "a function",  "a grid"};
  return is_state ? "a state" : descriptions[kind];
}

const Symbol* Context::find(std::string_view name) const {
  const auto found = symbols.find(name);
  return found == symbols.end() ? nullptr : &found->second;
}

Result<int> Context::field_named(syntax::Name name) const {
  const Symbol* symbol = find(name.text);
  if (symbol == nullptr)
    return text.error(name.at, "unknown field {}{}", quote(name.text),
                      did_you_mean(name.text, names_of(Symbol::field)));
  if (symbol->kind != Symbol::field)
    return text.error(name.at, "{} is {}, not a field", quote(name.text), symbol->description());
  return symbol->index;
}

std::vector<std::string_view> Context::names_of(Symbol::Kind kind) const {
  std::vector<std::string_view> names;
  for (const auto& [name, symbol] : symbols)
    if (symbol.kind == kind) names.push_back(name);
  return names;
}

Failure Context::name_taken(syntax::Name name, std::string_view what, Place earlier) const {
  return text.error(name.at, "{} is already {}, declared on line {}", quote(name.text), what,
                    text.line_of(earlier));
}

Result<> Context::add_symbol(syntax::Name name, Symbol::Kind kind, std::size_t index,
                             bool is_state) {
  const Symbol symbol{kind, static_cast<int>(index), name.at, is_state};
  const auto [found, is_new] = symbols.try_emplace(name.text, symbol);
  if (is_new) return {};
  const auto [first, second] =
      std::minmax(found->second, symbol, [](Symbol a, Symbol b) { return a.at < b.at; });
  return name_taken({name.text, second.at}, first.description(), first.at);
}

std::string Context::describe_call(syntax::Name call) const {
  return fmt::format("\nin the call of {} on line {}", quote(call.text), text.line_of(call.at));
}

}  // namespace kernport::codegen::language
