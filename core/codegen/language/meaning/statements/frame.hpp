// The local names of a kernel or of one call of a function, and all that its expressions can see.
#pragma once

#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/kernels/draft.hpp"

namespace kernport::codegen::language {

struct Binding {
  enum Kind : std::uint8_t { let, argument, counter, variable, shared };

  Kind kind = let;
  syntax::Name name;
  Value value = {};  // of a variable, its first, which gives the dimensions
  int which = 0;     // of a variable in the flow, or of a shared array among the kernel's locals
  std::optional<Type> type = {};

  // "a 'let'".
  std::string_view description() const;
  Slot slot(int component) const { return {Slot::variable, which, component, {}, type}; }
};

class Frame final : public Scope {
 public:
  // Of a kernel.
  explicit Frame(Draft& draft) : typing(draft.typing), flow(draft.flow), draft(&draft) {}
  // Of a function that is called in that scope.
  Frame(Evaluator& evaluator, Flow& flow, const syntax::Function& function, Scope& scope);

  Context& context() const { return typing.context(); }
  Result<Value> value(const syntax::Expression& written) {
    return evaluator->value_in(*this, written);
  }
  Result<Condition> condition(const syntax::Expression& written);

  const Binding* find(std::string_view name) const;
  // Refuses a name that is taken. In a function, a local name may hide one of the program's.
  Result<> bind(Binding binding);
  int new_variable() { return variables_++; }
  // What the body binds ends with it.
  Result<> scoped(const Flow::Action& body);

  // What an array of that type holds now, at the place that the step names.
  Value load(Step step, Type type, Place at);

  LocalKind find_local(std::string_view name) const override;
  std::vector<std::string_view> local_names() const override;
  bool may_hide() const override { return function != nullptr; }
  Result<Value> read_local(Typing&, syntax::Name name, std::span<const Value> indices) override;
  Kernel* kernel() override { return draft == nullptr ? outside_->kernel() : &draft->kernel; }
  Result<Value> read(Typing&, const Cell& cell) override;
  Result<Value> read_element(Typing&, const Cell& cell, std::span<const Value> indices) override;
  int axes(const Program& program) override;
  Expr coordinate(Typing&, int axis) override;
  Result<Type> type_of_total(Typing&, int total, syntax::Name name) override;
  Result<Value> seed_of_draw(Typing&, const Value& seed) override;
  std::uint64_t number_random_call(Place at) override;

  Typing& typing;
  Flow& flow;
  Draft* draft = nullptr;  // none outside any kernel
  Evaluator* evaluator = nullptr;
  const syntax::Function* function = nullptr;
  const Frame* caller = nullptr;
  std::optional<Dimensions> result;  // of the function's first `return`
  Flow::Action leave_loop;           // the innermost, if there is one

 private:
  Scope* outside_ = nullptr;  // in place of a draft: that of the declaration which made the call
  std::unordered_map<std::string_view, Binding> bindings_;
  std::vector<std::string_view> order_;
  int variables_ = 0;
};

// One i64 for each of the `axes` of what has that name.
Result<std::vector<Expr>> indices_into(Typing& typing, syntax::Name name, std::size_t axes,
                                       std::span<const Value> written);

}  // namespace kernport::codegen::language
