// What the names of a kernel stand for in a copy of it, such as `rhs(u = stage, weight = 1/2)`.
#pragma once

#include <unordered_set>

#include "codegen/language/meaning/kernels.hpp"

namespace kernport::codegen::language {

class Substitutions {
 public:
  static Result<Substitutions> of(const Context& context, std::span<const Substitution> written);

  Result<> refuse_unused(const Context& context, syntax::Name kernel,
                         const std::unordered_set<std::string_view>& used) const;
  // To the constants and parameters.
  Result<> give_values(Evaluator& evaluator) const;
  // While the action runs, the fields' names stand for those that take their places.
  Result<> with_fields(Context& context, const std::function<Result<>()>& action) const;

 private:
  std::vector<std::pair<syntax::Name, int>> fields_;
  std::vector<Substitution> values_;
  std::vector<syntax::Name> names_;
};

}  // namespace kernport::codegen::language
