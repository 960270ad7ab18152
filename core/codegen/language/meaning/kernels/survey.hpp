// What must be known of a whole kernel before its first statement is translated.
#pragma once

#include <set>
#include <unordered_set>

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

using Names = std::unordered_set<std::string_view>;

struct Survey {
  // Both include what the functions and constants that it uses name.
  Names names;
  std::vector<Type> field_types;

  std::vector<Place> random_calls;  // in its own text, sorted
  std::optional<int> stored_grid;   // of the first field to whose cell it stores
  std::set<int> stored_at_index;    // fields, by other than `atomic`
};

Survey survey(Context& context, const syntax::Kernel& kernel);

// As those of a survey.
Names names_in(Context& context, const syntax::Expression& expression);

}  // namespace kernport::codegen::language
