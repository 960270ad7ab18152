#include "codegen/language/meaning/kernels/survey.hpp"

#include <algorithm>

#include "codegen/language/meaning/builtins/builtins.hpp"

namespace kernport::codegen::language {
namespace {

// What a kernel or a definition holds, and the names that it gives to values of its own.
struct Contents {
  std::vector<const syntax::Expression*> expressions;
  std::unordered_set<std::string_view> locals;

  void add(const syntax::Expression& one) { expressions.push_back(&one); }
  void add(const std::optional<syntax::Expression>& one) {
    if (one) add(*one);
  }
  void add(const std::vector<syntax::Expression>& all) {
    for (const syntax::Expression& one : all) add(one);
  }
  void add(const syntax::Statements& statements) {
    for (const syntax::Statement* statement : syntax::all_statements(statements))
      std::visit([this](const auto& any) { this->add_parts(any); }, statement->form);
  }

  void add_parts(const auto& statement) {
    if constexpr (requires { statement.assignment; }) add_parts(statement.assignment);
    if constexpr (requires { statement.target; }) add(statement.target);
    if constexpr (requires { statement.value; }) add(statement.value);
    if constexpr (requires { statement.condition; }) add(statement.condition);
    if constexpr (requires { statement.bounds; }) add(statement.bounds);
    if constexpr (requires { statement.items; }) add(statement.items);
    if constexpr (requires { statement.shape; }) add(statement.shape);
    if constexpr (requires { statement.name; }) locals.insert(statement.name.text);
    if constexpr (requires { statement.counter; }) locals.insert(statement.counter.text);
    if constexpr (requires { statement.branches; })
      for (const auto& branch : statement.branches) add(branch.condition);
  }
};

Contents contents_of(const syntax::Kernel& kernel) {
  Contents contents;
  contents.add(kernel.statements);
  contents.add(kernel.group);
  for (const syntax::Slice& slice : kernel.over)
    for (const auto* part : {&slice.start, &slice.stop, &slice.step}) contents.add(*part);
  return contents;
}

Contents contents_of(const syntax::File& file, const Symbol& definition) {
  Contents contents;
  if (definition.kind == Symbol::constant) {
    contents.add(file.constants[definition.index].value);
    return contents;
  }
  const syntax::Function& function = file.functions[definition.index];
  contents.add(function.statements);
  contents.add(function.value);
  for (const syntax::Name parameter : function.parameters) contents.locals.insert(parameter.text);
  return contents;
}

std::vector<Place> random_calls_in(const Context& context, const Contents& contents) {
  std::vector<Place> calls;
  for (const syntax::Expression* expression : contents.expressions) {
    for (const syntax::Term& term : expression->terms) {
      if (term.kind != syntax::Term::reference || !term.called) continue;
      const std::string_view name = term.token.spelling(context.text);
      const Builtin* builtin = find_builtin(name);
      const Symbol* symbol = context.find(name);
      if (builtin && builtin->kind == Builtin::random && (!symbol || symbol->kind == Symbol::total))
        calls.push_back(term.token.at);
    }
  }
  std::ranges::sort(calls);
  return calls;
}

void note_stores(const Context& context, const syntax::Kernel& kernel, Survey& found) {
  for (const syntax::Statement* statement : syntax::all_statements(kernel.statements)) {
    const auto* assignment = std::get_if<syntax::Assignment>(&statement->form);
    if (assignment == nullptr) continue;
    const syntax::Term& target = assignment->target.terms.back();
    const Symbol* symbol = context.find(target.token.spelling(context.text));
    if (symbol == nullptr || symbol->kind != Symbol::field) continue;
    const Field& field = context.field(symbol->index);
    if (assignment->is_absolute || (field.is_array && target.offsets != 0))
      found.stored_at_index.insert(symbol->index);
    else if (!found.stored_grid)
      found.stored_grid = field.grid;
  }
}

// Follows the functions and constants that are named, too.
void note_names(Context& context, const Contents& first, Survey& found) {
  std::vector<Contents> waiting = {first};
  for (bool is_first = true; !waiting.empty(); is_first = false) {
    const Contents contents = std::move(waiting.back());
    waiting.pop_back();
    for (const syntax::Expression* expression : contents.expressions) {
      // Many kernels may name one long function, and never run the call.
      if (!is_first) context.operations.evaluated += expression->terms.size() / 8;
      for (const syntax::Term& term : expression->terms) {
        const std::string_view name = term.token.spelling(context.text);
        const Symbol* symbol = term.token.kind == Token::name ? context.find(name) : nullptr;
        if (!symbol || contents.locals.contains(name) || !found.names.insert(name).second) continue;
        if (symbol->kind == Symbol::field)
          found.field_types.push_back(context.field(symbol->index).type);
        if (symbol->kind == Symbol::constant || symbol->kind == Symbol::function)
          waiting.push_back(contents_of(context.file, *symbol));
      }
    }
  }
}

}  // namespace

Survey survey(Context& context, const syntax::Kernel& kernel) {
  const Contents contents = contents_of(kernel);
  Survey found{.random_calls = random_calls_in(context, contents)};
  note_stores(context, kernel, found);
  note_names(context, contents, found);
  for (const std::optional<syntax::Name>& name : {kernel.on, kernel.list})
    if (name) found.names.insert(name->text);
  return found;
}

Names names_in(Context& context, const syntax::Expression& expression) {
  Survey found;
  note_names(context, {{&expression}, {}}, found);
  return std::move(found.names);
}

}  // namespace kernport::codegen::language
