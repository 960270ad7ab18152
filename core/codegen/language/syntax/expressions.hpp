// Parses expressions, with Python's precedence. Only brackets recurse.
#pragma once

#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

Result<Expression> parse_expression(Cursor& cursor);
// Also takes the closer. `what` completes "expected ...".
Result<Expression> parse_expression_before(Cursor& cursor, Token::Kind closer,
                                           std::string_view what);
// One or more with commas between them, and then the closer, which is `)` or `]`.
Result<std::vector<Expression>> parse_expressions_before(Cursor& cursor, Token::Kind closer);

// A name with its offsets and arguments, and nothing more. `what` completes "expected ...".
Result<Expression> parse_reference(Cursor& cursor, std::string_view what);

}  // namespace kernport::codegen::language::syntax
