#include "codegen/language/meaning/blocks/scalar_statements.hpp"

#include "codegen/ir/totals.hpp"
#include "codegen/language/meaning/declarations/states.hpp"
#include "codegen/language/meaning/kernels/kernels.hpp"
#include "codegen/language/meaning/values/operators.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

// Finding the line of each takes a pass over the text.
constexpr int max_conditions = 256;

Result<int> state_named(const Context& context, syntax::Name name) {
  const Symbol* symbol = context.find(name.text);
  if (symbol == nullptr) {
    std::vector<std::string_view> known;
    for (const Total& total : totals_where(context.program, is_state)) known.push_back(total.name);
    const std::string advice = did_you_mean(name.text, known);
    return context.text.error(name.at, "unknown state {}{}", quote(name.text),
                              advice.empty() ? "; declare it, as in 'state t = 0'" : advice);
  }
  if (!symbol->is_state)
    return context.text.error(name.at, "{} is {}, and a block can assign only to a state",
                              quote(name.text), symbol->description());
  return symbol->index;
}

Result<Value> scalar_value(Evaluator& evaluator, const syntax::Expression& written,
                           std::string_view what) {
  KERNPORT_LET(value, evaluator.value(written));
  if (value.is_scalar()) return value;
  return evaluator.typing().text().error(written.at, "{} must be a scalar, not {}", what,
                                         describe(value.dimensions()));
}

// Whether any float on the way to the value is NaN. Of a select, only the chosen side counts.
Expr meets_nan(Typing& typing, Expr value) {
  const Graph& graph = typing.graph();
  const Expr never = typing.make(Op::constant, Type::boolean);
  const auto any = [&](Expr a, Expr b) {
    if (a == never || b == never) return a == never ? b : a;
    return typing.make(Op::logical_or, Type::boolean, {a, b});
  };
  std::vector<Expr> met(graph.size(), never);
  for (const Expr expr : graph.reachable({&value, 1})) {
    const Node node = graph[expr];
    const auto met_by = [&](int which) { return met[Graph::position(graph.operand(expr, which))]; };
    Expr& own = met[Graph::position(expr)];
    if (is_float(node.type)) own = typing.make(Op::not_equal, Type::boolean, {expr, expr});
    if (node.op == Op::select) {
      const Expr chosen =
          typing.make(Op::select, Type::boolean, {graph.operand(expr, 0), met_by(1), met_by(2)});
      own = any(met_by(0), chosen);
    } else {
      for (int which = 0; which < node.operand_count; ++which) own = any(own, met_by(which));
    }
  }
  return met[Graph::position(value)];
}

Result<Expr> verdict_on(Evaluator& evaluator, const syntax::Expression& written) {
  Typing& typing = evaluator.typing();
  KERNPORT_LET(condition, scalar_value(evaluator, written, "a condition"));
  KERNPORT_LET(is_met, typing.cast(condition, Type::boolean));
  const auto code = [&](Verdict verdict) {
    return typing.make(Op::constant, Type::i32, {}, static_cast<std::uint64_t>(verdict));
  };
  const Expr otherwise =
      typing.make(Op::select, Type::i32, {is_met, code(Verdict::met), code(Verdict::go_on)});
  return typing.make(Op::select, Type::i32,
                     {meets_nan(typing, is_met), code(Verdict::not_a_number), otherwise});
}

// The rules of at() and the like see the totals as they were when the kernel began.
bool has_rule_with_total(const Kernel& kernel) {
  std::vector<Expr> values;
  for (const Source& source : kernel.gathered)
    for (const auto& [low, high] : source.rules)
      for (const Rule& rule : {low, high})
        if (changes_values(rule.kind)) values.push_back(rule.value);
  return std::ranges::any_of(kernel.graph.reachable(values),
                             [&](Expr expr) { return kernel.graph[expr].op == Op::total; });
}

std::string describe_row(const Record& record) {
  return record.columns == 0 ? std::string(name_of(record.type))
                             : fmt::format("{} of {}", record.columns, name_of(record.type));
}

}  // namespace

Result<> ScalarStatements::add(std::span<const syntax::ScalarStatement* const> statements,
                               Substitutions& substitutions, Block& block) {
  if (statements.empty()) return {};
  for (const syntax::ScalarStatement* statement : statements)
    substitutions.use(context_, names_in(context_, statement->value));
  Append rows{.first_total = static_cast<int>(context_.program.totals.size())};
  const auto write = [&](Typing&, Evaluator& evaluator, Kernel& kernel) -> Result<> {
    std::map<int, Expr> published;
    for (const syntax::ScalarStatement* statement : statements) {
      const std::size_t first_node = kernel.graph.size();
      KERNPORT_TRY(statement->records
                       ? syntax::append(rows.records, record(evaluator, *statement, published))
                       : assign(evaluator, *statement, published));
      KERNPORT_TRY(check_reads(kernel, first_node, statement->value.at));
    }
    for (const auto& [total, value] : published)
      kernel.body.push_back({Step::publish, {value}, total});
    return {};
  };
  const syntax::ScalarStatement& first = *statements.front();
  KERNPORT_LET(kernel,
               make_kernel(fmt::format("{}_{}", first.records ? "record" : "set", first.name.text),
                           substitutions, write));
  if (statements.size() > 1 && has_rule_with_total(kernel)) {
    context_.program.totals.resize(rows.first_total);
    for (const auto& statement : statements)
      KERNPORT_TRY(add({&statement, 1}, substitutions, block));
    return {};
  }
  block.emplace_back(add_made_kernel(context_.program, std::move(kernel)));
  if (!rows.records.empty()) block.emplace_back(std::move(rows));
  return {};
}

// In a kernel of its own, so that a NaN which an earlier statement has dealt with does not count.
Result<> ScalarStatements::add_exit(const syntax::Expression& condition,
                                    Substitutions& substitutions, Block& block) {
  if (++conditions_ > max_conditions)
    return context_.text.error(
        condition.at, "there are more than {} of 'until', which is the limit", max_conditions);
  substitutions.use(context_, names_in(context_, condition));
  const int total = add_total(Type::i32);
  const auto write = [&](Typing&, Evaluator& evaluator, Kernel& kernel) -> Result<> {
    KERNPORT_LET(verdict, verdict_on(evaluator, condition));
    kernel.body.push_back({Step::publish, {verdict}, total});
    return {};
  };
  KERNPORT_LET(kernel, make_kernel("until", substitutions, write));
  KERNPORT_TRY(check_reads(kernel, 0, condition.at));
  block.emplace_back(add_made_kernel(context_.program, std::move(kernel)));
  block.emplace_back(Exit{total, context_.text.where(condition.at)});
  return {};
}

Result<> ScalarStatements::note_call(int kernel, Place at) {
  if (!called_.insert(kernel).second) return {};
  const Kernel& called = context_.program.kernels[kernel];
  KERNPORT_TRY(check_reads(called, 0, at));
  for (const Reduction& reduction : called.reductions) reduced_.insert(reduction.total);
  return {};
}

// No two have one name, since they would draw the same random numbers.
Result<Kernel> ScalarStatements::make_kernel(const std::string& name,
                                             const Substitutions& substitutions,
                                             const Writer& write) {
  const int uses = ++kernels_named_[name];
  return make_scalar_kernel(context_, uses == 1 ? name : fmt::format("{} {}", name, uses),
                            default_float_of(context_.program), substitutions, write);
}

Result<> ScalarStatements::assign(Evaluator& evaluator, const syntax::ScalarStatement& statement,
                                  std::map<int, Expr>& published) {
  Typing& typing = evaluator.typing();
  const syntax::Name name = statement.name;
  KERNPORT_LET(state, state_named(context_, name));
  const Type type = context_.program.totals[state].type;
  KERNPORT_LET(value, scalar_value(evaluator, statement.value, "the value of a state"));
  if (statement.update) {
    const Expr old =
        published.contains(state) ? published[state] : typing.make(Op::total, type, {}, state);
    KERNPORT_LET(updated, infix(typing, *statement.update, {Typed{old, type}, name.at}, value));
    value.form = updated.form;
  }
  KERNPORT_LET(assigned, typing.assign(value, type, name.text));
  published[state] = assigned;
  return evaluator.substitute(name, {Typed{assigned, type}, name.at});
}

Result<int> ScalarStatements::record(Evaluator& evaluator, const syntax::ScalarStatement& statement,
                                     std::map<int, Expr>& published) {
  Typing& typing = evaluator.typing();
  const syntax::Name name = statement.name;
  if (const Symbol* symbol = context_.find(name.text); symbol && symbol->kind == Symbol::field)
    return context_.text.error(name.at,
                               "{0} is a field, so no record can have its name; record a cell of "
                               "it, as in 'record probe = at({1}, ...)'",
                               quote(name.text), name.text);
  KERNPORT_LET(row, evaluator.value(statement.value));
  if (row.dimensions().is_matrix())
    return context_.text.error(row.at, "a record's row is a scalar or a vector, not {}",
                               describe(row.dimensions()));
  KERNPORT_LET(type, typing.settled_type(row.scalars(), Domain::numbers, row.at));
  for (const Value& scalar : row.scalars()) {
    KERNPORT_LET(expr, typing.operand(scalar, type));
    published[add_total(type)] = expr;
  }
  context_.operations.built += row.scalars().size();
  KERNPORT_TRY(context_.check_operations(name.at));
  return find_record({std::string(name.text), type, row.dimensions().components}, name);
}

Result<int> ScalarStatements::find_record(const Record& record, syntax::Name name) {
  std::vector<Record>& records = context_.program.records;
  const auto [entry, is_new] = records_.try_emplace(name.text, records.size(), name.at);
  const auto [which, first_at] = entry->second;
  if (is_new) records.push_back(record);
  if (records[which].type == record.type && records[which].columns == record.columns) return which;
  return context_.text.error(name.at, "a row of {} is {} on line {}, but {} here", quote(name.text),
                             describe_row(records[which]), context_.text.line_of(first_at),
                             describe_row(record));
}

int ScalarStatements::add_total(Type type) {
  context_.program.totals.push_back({"", type, 0});
  return static_cast<int>(context_.program.totals.size()) - 1;
}

Result<> ScalarStatements::check_reads(const Kernel& kernel, std::size_t first_node,
                                       Place at) const {
  for (const int read : totals_read_by(kernel, first_node)) {
    const Total& total = context_.program.totals[read];
    if (is_reduction(total) && !reduced_.contains(read))
      return context_.text.error(
          at, "this reads {} before any kernel has reduced it; call one first, here or in 'init'",
          quote(total.name));
  }
  return {};
}

}  // namespace kernport::codegen::language
