// A place among the tokens, with the small steps that the parsers are made of.
#pragma once

#include <span>

#include "codegen/language/syntax/expression.hpp"

namespace kernport::codegen::language::syntax {

class Cursor {
 public:
  Cursor(Text& text, std::span<const Token> tokens) : text_(text), next_(tokens.data()) {}

  Text& text() const { return text_; }
  Token peek() const { return *next_; }
  // The token after the next one.
  Token peek_second() const { return at(Token::end_of_text) ? *next_ : next_[1]; }
  std::string_view spelling() const { return next_->spelling(text_); }
  bool at(Token::Kind kind) const { return next_->kind == kind; }

  // Never moves past the end of the text.
  Token take() { return at(Token::end_of_text) ? *next_ : *next_++; }
  bool accept(Token::Kind kind);
  // For a word that is a keyword only here.
  bool accept_word(std::string_view word);

  // `what` completes "expected ...".
  Result<> expect(Token::Kind kind, std::string_view what);
  Result<Name> name(std::string_view what);
  Failure expected(std::string_view what, std::string_view advice = "") const;

  // Whether one comes before `closer`, which is then taken.
  bool skip_to_statement(Token::Kind closer);
  Result<> end_of_statement() const;
  bool at_end_of_statement() const;

 private:
  Text& text_;
  const Token* next_;
};

template <class Slot, class Parsed>
Result<> set(Slot& slot, Result<Parsed> parsed) {
  KERNPORT_LET(value, std::move(parsed));
  slot = std::move(value);
  return {};
}

template <class Item, class Parsed>
Result<> append(std::vector<Item>& list, Result<Parsed> parsed) {
  return set(list.emplace_back(), std::move(parsed));
}

}  // namespace kernport::codegen::language::syntax
