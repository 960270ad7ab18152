// What must be known of a whole kernel before its first statement is translated.
#pragma once

#include <set>
#include <unordered_set>

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

struct Survey {
  // Both include what the functions and constants that it uses name.
  std::unordered_set<std::string_view> names;
  std::vector<Type> field_types;

  std::vector<Place> random_calls;  // in its own text, sorted
  std::optional<int> stored_grid;   // of the first field to whose cell it stores
  std::set<int> stored_at_index;    // fields, by other than `atomic`
};

Survey survey(Context& context, const syntax::Kernel& kernel);

}  // namespace kernport::codegen::language
