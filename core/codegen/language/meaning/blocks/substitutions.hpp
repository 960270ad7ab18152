// What names stand for within a call, such as `rhs(u = stage, weight = 1/2)`.
#pragma once

#include <functional>

#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/kernels/survey.hpp"

namespace kernport::codegen::language {

// Those of one call, within those of the calls of named blocks around it, which it borrows.
class Substitutions {
 public:
  // Of a call that stands where these hold. All of its arguments are replaced at once.
  Result<Substitutions> within(Context& context, const syntax::Call& call);

  bool empty() const { return arguments_.empty() && (outer_ == nullptr || outer_->empty()); }

  // Notes that these names are used here. Gives the arguments that decide what they stand for, in
  // a spelling that ignores spaces and order, and that is empty if there are none.
  std::string use(Context& context, Names names);
  // After all uses. `callee` is as in "kernel 'rhs'".
  Result<> refuse_unused(const Context& context, std::string_view callee) const;

  // To the constants and parameters.
  Result<> give_values(Evaluator& evaluator) const;
  // While the action runs, the fields' names stand for those that take their places.
  Result<> with_fields(Context& context, const std::function<Result<>()>& action) const;

 private:
  Substitutions* outer_ = nullptr;
  std::span<const syntax::Call::Argument> arguments_;
  std::vector<const syntax::Call::Argument*> values_;  // those that are not fields
  std::map<std::string_view, int> fields_;             // of the outer calls too
  Names used_;
};

}  // namespace kernport::codegen::language
