// The loop over an expression's terms. What names stand for is in lookup.cpp.
#include "codegen/language/meaning/expressions/evaluator.hpp"

#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {
namespace {

using syntax::Term;

std::size_t operand_count(const Term& term) {
  switch (term.kind) {
    case Term::number: return 0;
    case Term::reference:
    case Term::list: return term.offsets + term.arguments;
    case Term::subscript: return 1 + term.offsets + term.arguments;
    case Term::prefix:
    case Term::label:
    case Term::comprehension: return 1;
    default: return 2;
  }
}

// In operations. Very long spellings count, since a boundary's value is read again for each kernel.
std::size_t cost_of(const Term& term) {
  const std::size_t operands = operand_count(term) - term.offsets;
  return (operands > 1 ? operands - 1 : operands) + term.token.size / 64;
}

std::vector<Value> values_of(std::span<const Argument> operands) {
  std::vector<Value> values;
  for (const Argument& operand : operands) values.push_back(operand.value);
  return values;
}

}  // namespace

Result<Value> Evaluator::value_in(Scope& scope, const syntax::Expression& expression) {
  KERNPORT_LET(stack, run({scope}, expression.terms));
  stack.back().value.at = expression.at;
  return std::move(stack.back().value);
}

Result<Reference> Evaluator::reference_in(Scope& scope, const syntax::Expression& written) {
  KERNPORT_LET(stack, run({scope}, std::span(written.terms).first(written.terms.size() - 1)));
  return reference_of(written.terms.back(), stack);
}

Result<Cell> Evaluator::cell(const syntax::Expression& written) {
  KERNPORT_LET(field, context_.field_named(name_in(written.terms.back())));
  KERNPORT_LET(target, reference(written));
  KERNPORT_LET(offset, offsets_of(context_, axes_of(context_.program, context_.field(field).grid),
                                  target.brackets, target.name));
  KERNPORT_LET(part, components_of(context_, field, target));
  Cell cell{.field = field, .offset = offset, .at = target.name.at};
  if (!target.called) return cell;
  if (!part.dimensions.is_scalar())
    return context_.text.error(cell.at, "{} is a matrix; name a row and a column",
                               quote(target.name.text));
  cell.component = part.first;
  return cell;
}

Result<std::vector<Argument>> Evaluator::run(Setting setting, Terms terms) {
  if (depth_ > max_nesting && !terms.empty())
    return context_.text.error(terms.front().token.at,
                               "calls are nested more than {} deep, which is the limit",
                               max_nesting);
  std::vector<Argument> stack;
  ++depth_;
  const Result<> ran = run(setting, terms, stack);
  --depth_;
  KERNPORT_TRY(ran);
  return stack;
}

Result<> Evaluator::run(Setting setting, Terms terms, std::vector<Argument>& stack) {
  for (; !terms.empty(); terms = terms.subspan(1 + terms.front().body)) {
    const Term& term = terms.front();
    if (term.kind == Term::label) {
      stack.back().label = name_in(term);
      continue;
    }
    if (const Symbol* symbol = subject(setting, terms)) {
      stack.push_back({{Literal(0), term.token.at}, std::nullopt, symbol});
      continue;
    }
    const std::size_t count = operand_count(term);
    const Operands operands = std::span(stack).last(count);
    KERNPORT_LET(result, step(setting, terms, operands));
    // A message about a value points to where it starts.
    const bool follows =
        term.kind == Term::infix || term.kind == Term::link || term.kind == Term::subscript;
    result.at = follows ? operands[0].value.at : term.token.at;
    for (const Argument& operand : operands)
      if (operand.value.stored_field) result.stored_field = operand.value.stored_field;
    if (term.kind == Term::link) {
      stack[stack.size() - 2] = {std::move(result)};
    } else {
      stack.erase(stack.end() - static_cast<std::ptrdiff_t>(count), stack.end());
      stack.push_back({std::move(result)});
    }
    // Outside brackets a term is read once, but in a function or a comprehension again and again.
    context_.operations.evaluated += std::max<std::size_t>(cost_of(term), depth_ > 1 ? 1 : 0);
    KERNPORT_TRY(context_.check_operations(term.token.at));
  }
  return {};
}

Result<Value> Evaluator::step(Setting setting, Terms terms, Operands operands) {
  const Term& term = terms.front();
  switch (term.kind) {
    case Term::number:
      return exact(context_, Literal::parse(term.token.spelling(context_.text)), term.token.at);
    case Term::reference: return named(setting, term, operands);
    case Term::prefix: return prefix(typing_, term.token, operands[0].value);
    case Term::list: return list_of(context_, values_of(operands), term.token.at);
    case Term::comprehension: return comprehension(setting, terms, operands[0].value);
    case Term::subscript: {
      KERNPORT_LET(subscripts, reference_of(term, operands.subspan(1)));
      subscripts.name = {"", operands[0].value.at};
      return subscripted(setting.scope, operands[0].value, subscripts);
    }
    default: return infix(typing_, term.token, operands[0].value, operands[1].value);
  }
}

Result<Value> Evaluator::comprehension(Setting setting, Terms terms, const Value& items) {
  const syntax::Name name = name_in(terms.front());
  if (const Symbol* symbol = context_.find(name.text);
      symbol && symbol->kind != Symbol::total && !setting.scope.may_hide())
    return context_.name_taken(name, symbol->description(), symbol->at);
  if (items.is_scalar())
    return context_.text.error(items.at, "'for' goes over a vector or a matrix, such as range(3)");
  std::vector<Value> results;
  for (int position = 0; position < items.dimensions().length(); ++position) {
    const Binding binding{name.text, item_of(items, position), setting.bindings};
    context_.operations.evaluated += static_cast<std::size_t>(items.dimensions().columns);
    KERNPORT_LET(stack, run({setting.scope, &binding}, terms.subspan(1, terms.front().body)));
    results.push_back(std::move(stack.back().value));
  }
  return list_of(context_, results, name.at);
}

Result<Value> Evaluator::subscripted(Scope& scope, const Value& value, const Reference& reference) {
  const auto component = [&](const Value& whole) -> Result<Value> {
    if (!reference.called) return whole;
    KERNPORT_LET(picked, pick(typing_, whole, reference.parentheses, reference.name));
    picked.stored_field = whole.stored_field;
    return picked;
  };
  if (reference.brackets.empty()) return component(value);

  const syntax::Name name = reference.name;
  const int axes = scope.kernel() != nullptr ? scope.axes(context_.program) : 0;
  if (!value.is_scalar() && (are_literals(value.scalars()) || !are_literals(reference.brackets) ||
                             std::ssize(reference.brackets) != axes))
    return context_.text.error(name.at,
                               "{} is {}; components go in parentheses, and square brackets hold "
                               "a literal offset for each axis",
                               subject_of(name), describe(value.dimensions()));
  if (axes == 0)
    return context_.text.error(name.at, "offsets stand only in the statements of a kernel");
  KERNPORT_LET(offset, offsets_of(context_, axes, reference.brackets, name));
  // An index after the offsets belongs to this cell.
  if (!are_literals(reference.parentheses))
    return offsets_.apply(scope, value, offset, name).and_then(component);
  KERNPORT_LET(part, component(value));
  return offsets_.apply(scope, part, offset, name);
}

Result<Reference> Evaluator::reference_of(const Term& term, Operands operands) const {
  Reference reference{.name = name_in(term), .called = term.called};
  for (const Argument& operand : operands.first(term.offsets)) {
    if (operand.value.dimensions().is_matrix())
      return context_.text.error(operand.value.at,
                                 "square brackets take scalars or a vector, but this is {}",
                                 describe(operand.value.dimensions()));
    for (const Value& scalar : operand.value.scalars())
      reference.brackets.push_back({scalar.form, operand.value.at});
  }
  for (const Argument& operand : operands.subspan(term.offsets)) {
    if (operand.label)
      return context_.text.error(operand.label->at, "only a function takes named arguments");
    reference.parentheses.push_back(operand.value);
  }
  return reference;
}

syntax::Name Evaluator::name_in(const Term& term) const {
  return {term.token.spelling(context_.text), term.token.at};
}

}  // namespace kernport::codegen::language
