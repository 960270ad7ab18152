// Turns expressions into values, and finds what their names stand for.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"
#include "codegen/language/meaning/expressions/offsets.hpp"
#include "codegen/language/meaning/expressions/references.hpp"

namespace kernport::codegen::language {

// One for each graph. It may be entered again while it runs, as for the body of a function.
class Evaluator {
 public:
  // With no scope, an expression may use only literals, constants, parameters and pure functions.
  explicit Evaluator(Typing& typing, Scope* scope = nullptr)
      : typing_(typing),
        context_(typing.context()),
        scope_(scope != nullptr ? *scope : outside_),
        offsets_(typing) {}

  Typing& typing() const { return typing_; }
  Offsets& offsets() { return offsets_; }

  Result<Value> value(const syntax::Expression& expression) { return value_in(scope_, expression); }
  Result<Value> value_in(Scope& scope, const syntax::Expression& expression);

  // What parse_reference gave, with its subscripts evaluated but its name not looked up.
  Result<Reference> reference(const syntax::Expression& written) {
    return reference_in(scope_, written);
  }
  Result<Reference> reference_in(Scope& scope, const syntax::Expression& written);
  // What a reference to a field names, without reading it: one component, or none for all.
  Result<Cell> cell(const syntax::Expression& written);

  Result<Value> constant(syntax::Name name, const Symbol& symbol);
  // From now on a constant or a parameter has this value, also in the constants that use it.
  Result<> substitute(syntax::Name name, const Value& value);

  // After a kernel's last statement: a read that was only a step toward reads at other offsets, or
  // an unused part of a vector, no longer decides which cells the kernel covers.
  void drop_unused_reads(Kernel& kernel) const { offsets_.drop_unused(kernel); }

 private:
  // The variable of a comprehension.
  struct Binding {
    std::string_view name;
    Value value;
    const Binding* outer = nullptr;
  };

  // Where terms are evaluated.
  struct Setting {
    Scope& scope;
    const Binding* bindings = nullptr;

    const Value* bound(std::string_view name) const;
    bool hides(std::string_view name) const;
  };

  using Terms = std::span<const syntax::Term>;
  using Operands = std::span<const Argument>;

  // Gives what the terms leave on the stack.
  Result<std::vector<Argument>> run(Setting setting, Terms terms);
  Result<> run(Setting setting, Terms terms, std::vector<Argument>& stack);
  // Of the first of the terms.
  Result<Value> step(Setting setting, Terms terms, Operands operands);
  Result<Value> comprehension(Setting setting, Terms terms, const Value& items);
  const Symbol* subject(Setting setting, Terms terms) const;

  Result<Value> named(Setting setting, const syntax::Term& term, Operands operands);
  Result<Value> declared(Scope& scope, const Symbol& symbol, const Reference& reference);
  Result<Value> subscripted(Scope& scope, const Value& value, const Reference& reference);
  Result<Value> parameter(int index, Place at);
  Result<Value> total(Scope& scope, int index, syntax::Name name);
  Result<Value> call(Scope& scope, const syntax::Term& term, Operands operands);

  Result<Reference> reference_of(const syntax::Term& term, Operands operands) const;
  syntax::Name name_in(const syntax::Term& term) const;
  // The declaration that the term names, unless a built-in takes its place.
  const Symbol* symbol_of(const syntax::Term& term) const;
  Failure unknown(Setting setting, syntax::Name name) const;

  Typing& typing_;
  Context& context_;
  Scope outside_;
  Scope& scope_;
  Offsets offsets_;
  std::unordered_map<std::string_view, Value> substitutes_;
  std::unordered_map<int, std::optional<Value>> constants_;  // none while it is being evaluated
  int depth_ = 0;
};

// An evaluator with a graph of its own, for what is decided outside any kernel.
struct Scratch {
  explicit Scratch(Context& context, Type default_float = Type::f64)
      : typing(context, graph, default_float), evaluator(typing) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Graph graph;
  Typing typing;
  Evaluator evaluator;
};

// Finds the mistakes in every constant, whether or not anything uses it.
Result<> check_constants(Context& context);

}  // namespace kernport::codegen::language
