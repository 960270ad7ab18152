#include "codegen/language/syntax/statements.hpp"

#include <utility>

#include "codegen/language/limits.hpp"
#include "codegen/language/suggest.hpp"
#include "codegen/language/syntax/expressions.hpp"

namespace kernport::codegen::language::syntax {
namespace {

// Whether the word ahead is assigned to, and so is a name, even if it is `if` or `return`.
bool starts_assignment(Cursor ahead) {
  ahead.take();
  for (int depth = 0; depth > 0 || ahead.at(Token::left_paren) || ahead.at(Token::left_bracket);) {
    const Token::Kind kind = ahead.take().kind;
    if (kind == Token::left_paren || kind == Token::left_bracket) ++depth;
    if (kind == Token::right_paren || kind == Token::right_bracket) --depth;
  }
  return ahead.at(Token::assign) || accept_update(ahead);
}

bool starts_absolute_target(Cursor ahead) {
  return ahead.accept_word("at") && ahead.accept(Token::left_paren) && ahead.accept(Token::name) &&
         ahead.at(Token::comma);
}

class StatementParser {
 public:
  explicit StatementParser(Cursor& cursor) : cursor_(cursor) {}

  Result<Statements> statements() {
    Statements all;
    while (cursor_.skip_to_statement(Token::right_brace)) {
      KERNPORT_TRY(statement(all.emplace_back(Statement{cursor_.peek().at, {}})));
      KERNPORT_TRY(cursor_.end_of_statement());
    }
    return all;
  }

 private:
  Result<Expression> expression() { return parse_expression(cursor_); }

  bool accept_keyword(std::string_view word) {
    return cursor_.spelling() == word && !starts_assignment(cursor_) && cursor_.accept_word(word);
  }

  bool accept_before_name(std::string_view word) {
    return cursor_.peek_second().kind == Token::name && cursor_.accept_word(word);
  }

  Result<> statement(Statement& into) {
    if (cursor_.accept(Token::let)) return let(into);
    if (cursor_.accept(Token::reduce)) return set(into.form, reduce());
    if (accept_keyword("var")) return set(into.form, var());
    if (accept_keyword("shared")) return set(into.form, shared());
    if (accept_keyword("atomic")) return set(into.form, atomic({}));
    if (accept_keyword("if")) return set(into.form, choice());
    if (accept_keyword("for")) return set(into.form, counted_loop());
    if (accept_keyword("while")) return set(into.form, open_loop());
    if (accept_keyword("return")) return set(into.form.emplace<Return>().value, returned());
    if (accept_keyword("else")) return cursor_.text().error(into.at, "this 'else' follows no 'if'");
    if (accept_keyword("continue")) {
      has_continue_ = true;
      into.form = Continue{};
      return {};
    }
    if (accept_keyword("break"))
      into.form = Break{};
    else if (accept_keyword("barrier"))
      into.form = Barrier{};
    else
      return set(into.form, assignment());
    return {};
  }

  Result<Statements> block() {
    const Place at = cursor_.peek().at;
    if (!cursor_.accept(Token::left_brace))
      return cursor_.expected("'{'", cursor_.at(Token::assign) ? "; to compare, write '=='" : "");
    if (++depth_ > max_nesting)
      return cursor_.text().error(at, "blocks are nested more than {} deep, which is the limit",
                                  max_nesting);
    Result<Statements> inside = statements();
    --depth_;
    return inside;
  }

  Result<Expression> returned() {
    if (!cursor_.at_end_of_statement()) return expression();
    return cursor_.expected("a value", "; to end a kernel early, put the rest under an 'if'");
  }

  Result<> let(Statement& into) {
    KERNPORT_LET(name, cursor_.name("a name"));
    if (!cursor_.accept(Token::assign))
      return cursor_.expected("'='",
                              cursor_.at(Token::colon)
                                  ? "; a 'let' has its value's type, so cast that, as in f64(...)"
                                  : "");
    if (accept_before_name("atomic")) return set(into.form, atomic(name));
    return set(into.form.emplace<Let>(Let{name, {}}).value, expression());
  }

  Result<Var> var() {
    Var var;
    KERNPORT_TRY(set(var.name, cursor_.name("a name")));
    if (cursor_.accept(Token::colon)) KERNPORT_TRY(set(var.type, cursor_.name("a type")));
    KERNPORT_TRY(cursor_.expect(Token::assign, "'=' and a first value"));
    KERNPORT_TRY(set(var.value, expression()));
    return var;
  }

  Result<Shared> shared() {
    Shared shared;
    do {
      KERNPORT_TRY(append(shared.names, cursor_.name("an array's name")));
    } while (cursor_.accept(Token::comma));
    KERNPORT_TRY(cursor_.expect(Token::colon, "':' and a type, as in 'shared a : f32[256]'"));
    KERNPORT_TRY(set(shared.type, cursor_.name("a type")));
    KERNPORT_TRY(cursor_.expect(Token::left_bracket, "a shape, as in 'f32[256]'"));
    KERNPORT_TRY(set(shared.shape, parse_expressions_before(cursor_, Token::right_bracket)));
    return shared;
  }

  Result<Reduce> reduce() {
    Reduce reduce;
    KERNPORT_TRY(set(reduce.name, cursor_.name("a reduction's name")));
    KERNPORT_TRY(cursor_.expect(Token::assign, "'='"));
    KERNPORT_TRY(set(reduce.reducer, cursor_.name("sum, product, min or max")));
    KERNPORT_TRY(cursor_.expect(Token::left_paren, "'('"));
    KERNPORT_TRY(set(reduce.value, parse_expression_before(cursor_, Token::right_paren,
                                                           "')' after the one value to reduce")));
    return reduce;
  }

  Result<Assignment> assignment() {
    static constexpr std::string_view starts[] = {"let",    "reduce", "var",     "shared",
                                                  "atomic", "if",     "for",     "while",
                                                  "return", "break",  "barrier", "continue"};
    Assignment assignment;
    const std::string_view first_word = cursor_.spelling();
    assignment.is_absolute = starts_absolute_target(cursor_);
    KERNPORT_TRY(set(assignment.target, assignment.is_absolute
                                            ? absolute_target()
                                            : parse_reference(cursor_, "let, reduce or a field")));
    assignment.update = accept_update(cursor_);
    if (!assignment.update && cursor_.at(Token::left_bracket) &&
        assignment.target.terms.back().called)
      return cursor_.expected("'='", "; in a store the brackets come first, as in f[1, 0](3)");
    if (!assignment.update && !cursor_.accept(Token::assign))
      return cursor_.expected("'=', '+=', '-=' or '*='", first_word == "elif" ? "; write 'else if'"
                                                         : cursor_.at(Token::name)
                                                             ? did_you_mean(first_word, starts)
                                                             : "");
    KERNPORT_TRY(set(assignment.value, expression()));
    return assignment;
  }

  Result<Expression> absolute_target() {
    Expression target{cursor_.take().at, {}};
    const auto list = [&]() -> Result<std::uint32_t> {
      KERNPORT_LET(items, parse_expressions_before(cursor_, Token::right_paren));
      for (const Expression& item : items)
        target.terms.insert(target.terms.end(), item.terms.begin(), item.terms.end());
      return static_cast<std::uint32_t>(items.size());
    };
    cursor_.accept(Token::left_paren);
    Term field{.kind = Term::reference, .token = cursor_.take()};
    cursor_.accept(Token::comma);
    KERNPORT_TRY(set(field.offsets, list()));
    field.called = cursor_.accept(Token::left_paren);
    if (field.called) KERNPORT_TRY(set(field.arguments, list()));
    target.terms.push_back(field);
    return target;
  }

  Result<Atomic> atomic(std::optional<Name> old) {
    Atomic atomic{.old = old};
    if (accept_before_name("min"))
      atomic.change = Step::min;
    else if (accept_before_name("max"))
      atomic.change = Step::max;
    KERNPORT_TRY(set(atomic.assignment, assignment()));
    const std::optional<Token> sign = atomic.assignment.update;
    const bool adds = sign && (sign->kind == Token::plus || sign->kind == Token::minus);
    if (atomic.change == Step::add ? adds : !sign) return atomic;
    return cursor_.text().error(atomic.assignment.target.at,
                                "an atomic update is 'atomic a[i] += x', or the same with '-=', or "
                                "'atomic min a[i] = x', or the same with 'max'");
  }

  Result<If> choice() {
    If choice;
    do {
      If::Branch& branch = choice.branches.emplace_back();
      KERNPORT_TRY(set(branch.condition, expression()));
      KERNPORT_TRY(set(branch.statements, block()));
      if (!accept_else()) return choice;
    } while (cursor_.accept_word("if"));
    KERNPORT_TRY(set(choice.otherwise, block()));
    return choice;
  }

  // It may stand on the next line.
  bool accept_else() {
    Cursor ahead = cursor_;
    ahead.accept(Token::line_end);
    if (ahead.spelling() != "else" || starts_assignment(ahead)) return false;
    cursor_.accept(Token::line_end);
    return cursor_.accept_word("else");
  }

  Result<For> counted_loop() {
    For loop;
    KERNPORT_TRY(set(loop.counter, cursor_.name("a name, as in 'for i in range(3)'")));
    if (!cursor_.accept_word("in")) return cursor_.expected("'in'");
    const std::string_view word = cursor_.spelling();
    if ((word != "range" && word != "loop") || cursor_.peek_second().kind != Token::left_paren) {
      KERNPORT_TRY(set(loop.items, expression()));
      return with_body(std::move(loop));
    }
    loop.may_unroll = word == "range";
    cursor_.take();
    cursor_.take();
    KERNPORT_TRY(set(loop.bounds, parse_expressions_before(cursor_, Token::right_paren)));
    if (loop.bounds.size() > 3)
      return cursor_.text().error(loop.bounds[3].at,
                                  "a loop takes at most a start, a stop and a step");
    return with_body(std::move(loop));
  }

  Result<While> open_loop() {
    While loop;
    KERNPORT_TRY(set(loop.condition, expression()));
    return with_body(std::move(loop));
  }

  template <class Loop>
  Result<Loop> with_body(Loop loop) {
    const bool outer = std::exchange(has_continue_, false);
    KERNPORT_TRY(set(loop.statements, block()));
    loop.has_continue = std::exchange(has_continue_, outer);
    return loop;
  }

  Cursor& cursor_;
  int depth_ = 0;
  bool has_continue_ = false;  // so far, of the innermost loop
};

void list_statements(const Statements& statements, std::vector<const Statement*>& all) {
  for (const Statement& statement : statements) {
    all.push_back(&statement);
    if (const auto* loop = std::get_if<For>(&statement.form))
      list_statements(loop->statements, all);
    if (const auto* loop = std::get_if<While>(&statement.form))
      list_statements(loop->statements, all);
    if (const auto* choice = std::get_if<If>(&statement.form)) {
      for (const If::Branch& branch : choice->branches) list_statements(branch.statements, all);
      list_statements(choice->otherwise, all);
    }
  }
}

}  // namespace

std::optional<Token> accept_update(Cursor& cursor) {
  const Token sign = cursor.peek();
  if (cursor.accept(Token::plus_assign)) return Token{Token::plus, sign.at, 1};
  if (cursor.accept(Token::minus_assign)) return Token{Token::minus, sign.at, 1};
  if (cursor.accept(Token::times_assign)) return Token{Token::times, sign.at, 1};
  if (cursor.accept(Token::slash_assign)) return Token{Token::slash, sign.at, 1};
  // The lexer takes the rarer ones as two tokens.
  const Token next = cursor.peek_second();
  if (sign.kind < Token::slash || sign.kind > Token::shift_right || sign.kind == Token::tilde ||
      next.kind != Token::assign || next.at != sign.at + sign.size)
    return std::nullopt;
  cursor.take();
  cursor.take();
  return sign;
}

Result<Statements> parse_statements(Cursor& cursor) { return StatementParser(cursor).statements(); }

std::vector<const Statement*> all_statements(const Statements& statements) {
  std::vector<const Statement*> all;
  list_statements(statements, all);
  return all;
}

}  // namespace kernport::codegen::language::syntax
