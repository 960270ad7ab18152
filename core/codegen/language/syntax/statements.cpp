#include "codegen/language/syntax/statements.hpp"

#include "codegen/language/suggest.hpp"
#include "codegen/language/syntax/expressions.hpp"

namespace kernport::codegen::language::syntax {
namespace {

Result<Let> parse_let(Cursor& cursor) {
  Let let;
  KERNPORT_TRY(set(let.name, cursor.name("a name")));
  KERNPORT_TRY(cursor.expect(Token::assign, "'='"));
  KERNPORT_TRY(set(let.value, parse_expression(cursor)));
  return let;
}

Result<Reduce> parse_reduce(Cursor& cursor) {
  Reduce reduce;
  KERNPORT_TRY(set(reduce.name, cursor.name("a reduction's name")));
  KERNPORT_TRY(cursor.expect(Token::assign, "'='"));
  KERNPORT_TRY(set(reduce.reducer, cursor.name("sum, product, min or max")));
  KERNPORT_TRY(cursor.expect(Token::left_paren, "'('"));
  KERNPORT_TRY(set(reduce.value, parse_expression_before(cursor, Token::right_paren,
                                                         "')' after the one value to reduce")));
  return reduce;
}

Result<Assignment> parse_assignment(Cursor& cursor) {
  static constexpr std::string_view starts[] = {"let", "reduce"};
  Assignment assignment;
  const std::string_view first_word = cursor.spelling();
  KERNPORT_TRY(set(assignment.target, parse_reference(cursor, "let, reduce or a field")));
  const Token sign = cursor.peek();
  const auto update = [&](Token::Kind kind) { assignment.update = Token{kind, sign.at, 1}; };
  switch (sign.kind) {
    case Token::assign: break;
    case Token::plus_assign: update(Token::plus); break;
    case Token::minus_assign: update(Token::minus); break;
    case Token::times_assign: update(Token::times); break;
    default:
      return cursor.expected("'=', '+=', '-=' or '*='",
                             sign.kind == Token::name ? did_you_mean(first_word, starts) : "");
  }
  cursor.take();
  KERNPORT_TRY(set(assignment.value, parse_expression(cursor)));
  return assignment;
}

Result<> parse_statement(Cursor& cursor, std::vector<Statement>& statements) {
  if (cursor.accept(Token::let)) return append(statements, parse_let(cursor));
  if (cursor.accept(Token::reduce)) return append(statements, parse_reduce(cursor));
  return append(statements, parse_assignment(cursor));
}

}  // namespace

Result<std::vector<Statement>> parse_statements(Cursor& cursor) {
  std::vector<Statement> statements;
  while (cursor.skip_to_statement(Token::right_brace)) {
    KERNPORT_TRY(parse_statement(cursor, statements));
    KERNPORT_TRY(cursor.end_of_statement());
  }
  return statements;
}

}  // namespace kernport::codegen::language::syntax
