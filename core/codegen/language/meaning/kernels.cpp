#include "codegen/language/meaning/kernels.hpp"

#include <algorithm>

#include "codegen/language/meaning/boundaries.hpp"
#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/operators.hpp"
#include "codegen/language/meaning/slices.hpp"

namespace kernport::codegen::language {
namespace {

// As Reducer.
constexpr std::string_view reducer_names[] = {"sum", "product", "min", "max"};

// What must be known of a whole kernel before its first statement is translated.
struct Survey {
  std::vector<Type> field_types;
  std::vector<Place> random_calls;
};

Survey survey(const Context& context, const syntax::Kernel& kernel) {
  Survey found;
  const auto look_at = [&](const syntax::Expression& expression) {
    for (const syntax::Term& term : expression.terms) {
      if (term.kind != syntax::Term::reference) continue;
      const std::string_view name = term.token.spelling(context.text);
      if (const Symbol* symbol = context.find(name); symbol && symbol->kind == Symbol::field)
        found.field_types.push_back(context.field(symbol->index).type);
      else if (const Builtin* builtin = term.called ? find_builtin(name) : nullptr;
               builtin && builtin->kind == Builtin::random)
        found.random_calls.push_back(term.token.at);
    }
  };
  for (const syntax::Statement& statement : kernel.statements) {
    if (const auto* assignment = std::get_if<syntax::Assignment>(&statement))
      look_at(assignment->target);
    std::visit([&](const auto& any) { look_at(any.value); }, statement);
  }
  std::sort(found.random_calls.begin(), found.random_calls.end());
  return found;
}

// What the statements of a kernel can see, beyond the program's names.
struct KernelScope : Scope {
  KernelScope(Typing& typing, Kernel& kernel, std::vector<Place> calls)
      : built(kernel), cells(typing, kernel), random_calls(std::move(calls)) {}

  LocalKind find_local(std::string_view name) const override {
    return lets.contains(name) ? LocalKind::value : LocalKind::none;
  }
  std::vector<std::string_view> local_names() const override {
    std::vector<std::string_view> names;
    for (const auto& [name, let] : lets) names.push_back(name);
    return names;
  }
  Result<Value> read_local(Typing&, syntax::Name name, std::span<const Value>) override {
    return lets.at(name.text).value;
  }
  Kernel* kernel() override { return &built; }
  Result<Value> read(Typing&, const Cell& cell) override { return cells.read(cell); }
  std::uint64_t number_random_call(Place at) override {
    return std::lower_bound(random_calls.begin(), random_calls.end(), at) - random_calls.begin();
  }

  struct Let {
    Value value;
    Place at = 0;
  };

  Kernel& built;
  Cells cells;
  std::vector<Place> random_calls;  // sorted
  std::unordered_map<std::string_view, Let> lets;
};

class KernelTranslator {
 public:
  KernelTranslator(Context& context, Kernel& kernel, Survey survey)
      : context_(context),
        kernel_(kernel),
        typing_(context, kernel.graph, default_float_for(survey.field_types)),
        scope_(typing_, kernel, std::move(survey.random_calls)),
        evaluator_(typing_, &scope_) {}

  Result<> translate(const syntax::Kernel& written, const Boundaries& boundaries) {
    kernel_.name = written.name.text;
    if (!written.over.empty()) {
      KERNPORT_LET(slices, translate_slices(context_, written.over));
      kernel_.over = slices;
    }
    for (const syntax::Statement& statement : written.statements)
      KERNPORT_TRY(std::visit([this](const auto& any) { return run(any); }, statement));
    evaluator_.drop_unused_reads(kernel_);
    KERNPORT_TRY(scope_.cells.check_independence());
    KERNPORT_TRY(boundaries.attach(kernel_));
    if (!kernel_.over) scope_.cells.warn_of_missing_boundaries();
    record_names(written);
    return context_.check_operations(written.name.at);
  }

 private:
  Result<> run(const syntax::Let& let) {
    if (const Symbol* symbol = context_.find(let.name.text);
        symbol && symbol->kind != Symbol::total)
      return context_.name_taken(let.name, symbol->description(), symbol->at);
    KERNPORT_LET(value, evaluator_.value(let.value));
    const auto [earlier, is_new] = scope_.lets.insert({let.name.text, {value, let.name.at}});
    if (!is_new) return context_.name_taken(let.name, "a 'let'", earlier->second.at);
    return {};
  }

  Result<> run(const syntax::Assignment& assignment) {
    KERNPORT_LET(cell, evaluator_.cell(assignment.target));
    if (!assignment.update) {
      KERNPORT_LET(value, evaluator_.value(assignment.value));
      return scope_.cells.store(cell, value);
    }
    KERNPORT_LET(old, scope_.cells.read(cell));
    KERNPORT_LET(change, evaluator_.value(assignment.value));
    KERNPORT_LET(updated, infix(typing_, *assignment.update, old, change));
    return scope_.cells.store(cell, {updated.form, change.at});
  }

  Result<> run(const syntax::Reduce& reduce) {
    KERNPORT_LET(reducer, choose(context_.text, reduce.reducer, "reduction", reducer_names));
    const Symbol& symbol = *context_.find(reduce.name.text);
    if (!reduced_.insert(symbol.index).second)
      return context_.text.error(reduce.name.at, "this kernel already reduces {}",
                                 quote(reduce.name.text));
    KERNPORT_LET(value, evaluator_.value(reduce.value));
    KERNPORT_LET(typed, typing_.settle(value));

    Total& total = context_.program.totals[static_cast<std::size_t>(symbol.index)];
    if (symbol.at == reduce.name.at) total.type = typed.type;
    if (total.type != typed.type)
      return context_.text.error(
          value.at, "{0} is {1} on line {2}, but {3} here; cast with {1}(...)", quote(total.name),
          name_of(total.type), context_.text.line_of(symbol.at), name_of(typed.type));
    kernel_.reductions.push_back({symbol.index, static_cast<Reducer>(reducer), typed.expr});
    return {};
  }

  // Last of all, since a weak `let` gets its node only when it is used.
  void record_names(const syntax::Kernel& written) {
    for (const syntax::Statement& statement : written.statements)
      if (const auto* let = std::get_if<syntax::Let>(&statement))
        if (const auto node = typing_.node_of(scope_.lets.at(let->name.text).value))
          kernel_.names.emplace_back(*node, let->name.text);
  }

  Context& context_;
  Kernel& kernel_;
  Typing typing_;
  KernelScope scope_;
  Evaluator evaluator_;
  std::set<int> reduced_;
};

}  // namespace

Result<> declare_totals(Context& context) {
  std::vector<Total>& totals = context.program.totals;
  for (const syntax::Kernel& kernel : context.file.kernels) {
    for (const syntax::Statement& statement : kernel.statements) {
      const auto* reduce = std::get_if<syntax::Reduce>(&statement);
      if (reduce == nullptr) continue;
      const Symbol* earlier = context.find(reduce->name.text);
      if (earlier != nullptr && earlier->kind == Symbol::total) continue;
      KERNPORT_TRY(context.add_symbol(reduce->name, Symbol::total, totals.size()));
      totals.push_back({std::string(reduce->name.text)});
    }
  }
  return {};
}

Result<> translate_kernels(Context& context, const syntax::File& file) {
  Boundaries boundaries(context);
  for (const syntax::Boundary& line : file.boundaries) KERNPORT_TRY(boundaries.add(line));
  context.program.kernels.reserve(file.kernels.size());
  for (const syntax::Kernel& written : file.kernels) {
    Kernel& kernel = context.program.kernels.emplace_back();
    KernelTranslator translator(context, kernel, survey(context, written));
    KERNPORT_TRY(translator.translate(written, boundaries));
  }
  return {};
}

}  // namespace kernport::codegen::language
