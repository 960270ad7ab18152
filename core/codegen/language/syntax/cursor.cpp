#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

bool Cursor::accept(Token::Kind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

bool Cursor::accept_word(std::string_view word) {
  return spelling() == word && accept(Token::name);
}

Result<> Cursor::expect(Token::Kind kind, std::string_view what) {
  if (!accept(kind)) return expected(what);
  return {};
}

Result<Name> Cursor::name(std::string_view what) {
  const Name found{spelling(), peek().at};
  KERNPORT_TRY(expect(Token::name, what));
  return found;
}

Failure Cursor::expected(std::string_view what, std::string_view advice) const {
  std::string found = quote(spelling());
  if (peek().is_keyword()) found = "the keyword " + found;
  if (at(Token::line_end)) found = "the end of the line";
  if (at(Token::end_of_text)) found = "the end of the text";
  if (at(Token::question_mark) || (advice.empty() && spelling() == "if"))
    advice = "; for a choice, write select(condition, a, b)";
  if (at(Token::double_slash)) advice = "; a comment starts with '#'";
  return text_.error(peek().at, "expected {}, found {}{}", what, found, advice);
}

bool Cursor::skip_to_statement(Token::Kind closer) {
  while (at(Token::line_end) || at(Token::semicolon)) take();
  return !accept(closer);
}

bool Cursor::at_end_of_statement() const {
  return at(Token::line_end) || at(Token::semicolon) || at(Token::right_brace) ||
         at(Token::end_of_text);
}

Result<> Cursor::end_of_statement() const {
  if (at_end_of_statement()) return {};
  return expected("the end of the statement");
}

}  // namespace kernport::codegen::language::syntax
