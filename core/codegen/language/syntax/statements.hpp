// The statements of kernels and functions as they are written, and their parser.
#pragma once

#include <optional>
#include <variant>

#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

struct Let {
  Name name;
  Expression value;
};

struct Assignment {
  Expression target;            // a reference
  std::optional<Token> update;  // the `+` of `+=`
  Expression value;
};

struct Reduce {
  Name name;
  Name reducer;
  Expression value;
};

using Statement = std::variant<Let, Assignment, Reduce>;

// From after a `{` to after its `}`.
Result<std::vector<Statement>> parse_statements(Cursor& cursor);

}  // namespace kernport::codegen::language::syntax
