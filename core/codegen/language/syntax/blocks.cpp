#include "codegen/language/syntax/blocks.hpp"

#include "codegen/language/limits.hpp"
#include "codegen/language/suggest.hpp"
#include "codegen/language/syntax/expressions.hpp"
#include "codegen/language/syntax/statements.hpp"

namespace kernport::codegen::language::syntax {
namespace {

bool accept_assignment_sign(Cursor& cursor, std::optional<Token>& update) {
  update = accept_update(cursor);
  return update || cursor.accept(Token::assign);
}

// Whether the word ahead is called or assigned to, and so is a name, even if it is `until`.
bool is_used_as_name(Cursor ahead) {
  ahead.take();
  if (ahead.accept(Token::left_paren))
    return ahead.at(Token::right_paren) || ahead.peek_second().kind == Token::assign;
  std::optional<Token> update;
  return ahead.at_end_of_statement() || accept_assignment_sign(ahead, update);
}

class BlockParser {
 public:
  explicit BlockParser(Cursor& cursor) : cursor_(cursor) {}

  Result<Block> block() {
    Block block{.keyword = cursor_.take()};
    if (block.keyword.kind == Token::step && cursor_.accept_word("until"))
      KERNPORT_TRY(set(block.condition, parse_expression(cursor_)));
    KERNPORT_TRY(set(block.actions, body(0)));
    return block;
  }

  Result<NamedBlock> named_block() {
    cursor_.take();
    KERNPORT_LET(name, cursor_.name("a block's name"));
    if (cursor_.at(Token::left_paren))
      return cursor_.expected("'{'",
                              "; a block lists no arguments, since a call may replace any "
                              "name in it, as in 'smooth(u = v)'");
    KERNPORT_LET(actions, body(0));
    return NamedBlock{name, std::move(actions)};
  }

 private:
  bool accept_keyword(std::string_view word) {
    return cursor_.spelling() == word && !is_used_as_name(cursor_) && cursor_.accept_word(word);
  }

  Result<std::vector<Action>> body(int depth) {
    if (depth > max_nesting)
      return cursor_.text().error(
          cursor_.peek().at, "loops are nested more than {} deep, which is the limit", max_nesting);
    if (!cursor_.accept(Token::left_brace))
      return cursor_.expected("'{'", cursor_.at(Token::assign) ? "; to compare, write '=='" : "");
    std::vector<Action> actions;
    while (cursor_.skip_to_statement(Token::right_brace)) {
      KERNPORT_TRY(action(actions, depth));
      KERNPORT_TRY(cursor_.end_of_statement());
    }
    return actions;
  }

  Result<> action(std::vector<Action>& actions, int depth) {
    if (accept_keyword("record")) {
      do {
        KERNPORT_TRY(set(actions.emplace_back().form, record()));
      } while (cursor_.accept(Token::comma));
      return {};
    }
    auto& form = actions.emplace_back().form;
    if (cursor_.accept(Token::swap)) return set(form, swap());
    if (accept_keyword("repeat")) return set(form, repeat(depth));
    if (accept_keyword("until")) return set(form, until(depth));

    for (const std::string_view word : {"if", "for", "while"})
      if (cursor_.spelling() == word && !is_used_as_name(cursor_))
        return cursor_.text().error(
            cursor_.peek().at,
            "'{}' stands only in kernels and functions; a block has repeat, until and select(...)",
            word);
    ScalarStatement assignment;
    KERNPORT_TRY(
        set(assignment.name, cursor_.name("a kernel, a state, swap, repeat, until or record")));
    if (!accept_assignment_sign(cursor_, assignment.update))
      return set(form, call(assignment.name));
    KERNPORT_TRY(set(assignment.value, parse_expression(cursor_)));
    form = std::move(assignment);
    return {};
  }

  Result<Call> call(Name kernel) {
    static constexpr std::string_view keywords[] = {"record", "repeat", "swap", "until"};
    Call call{kernel, {}};
    if (cursor_.at(Token::name) || cursor_.at(Token::number))
      return cursor_.expected("the end of the statement", did_you_mean(kernel.text, keywords));
    if (!cursor_.accept(Token::left_paren)) return call;
    while (!cursor_.at(Token::right_paren)) {
      Call::Argument& argument = call.arguments.emplace_back();
      KERNPORT_TRY(set(argument.name, cursor_.name("a name that the kernel uses")));
      KERNPORT_TRY(cursor_.expect(Token::assign, "'=' and what takes its place, as in 'k(u = v)'"));
      KERNPORT_TRY(set(argument.value, parse_expression(cursor_)));
      if (!cursor_.accept(Token::comma)) break;
    }
    KERNPORT_TRY(cursor_.expect(Token::right_paren, "',' or ')'"));
    return call;
  }

  Result<Swap> swap() {
    KERNPORT_LET(first, cursor_.name("a field's name"));
    KERNPORT_TRY(cursor_.expect(Token::comma, "',' and a second field"));
    KERNPORT_LET(second, cursor_.name("a field's name"));
    return Swap{first, second};
  }

  // `record x` is short for `record x = x`.
  Result<ScalarStatement> record() {
    const Token word = cursor_.peek();
    ScalarStatement record{.records = true};
    KERNPORT_TRY(set(record.name, cursor_.name("a record's name")));
    if (cursor_.accept(Token::assign))
      KERNPORT_TRY(set(record.value, parse_expression(cursor_)));
    else if (cursor_.at(Token::comma) || cursor_.at_end_of_statement())
      record.value = {word.at, {{.kind = Term::reference, .token = word}}};
    else
      return cursor_.expected("'='", "; a record needs a name, as in 'record probe = at(u, 3)'");
    return record;
  }

  Result<Loop> repeat(int depth) {
    Loop loop;
    KERNPORT_TRY(set(loop.rounds, parse_expression(cursor_)));
    KERNPORT_TRY(set(loop.actions, body(depth + 1)));
    return loop;
  }

  Result<Loop> until(int depth) {
    Loop loop;
    KERNPORT_TRY(set(loop.condition, parse_expression(cursor_)));
    if (cursor_.accept_word("at")) {
      if (!cursor_.accept_word("most")) return cursor_.expected("'most'");
      KERNPORT_TRY(set(loop.rounds, parse_expression(cursor_)));
    }
    KERNPORT_TRY(set(loop.actions, body(depth + 1)));
    return loop;
  }

  Cursor& cursor_;
};

}  // namespace

Result<Block> parse_block(Cursor& cursor) { return BlockParser(cursor).block(); }

Result<NamedBlock> parse_named_block(Cursor& cursor) { return BlockParser(cursor).named_block(); }

}  // namespace kernport::codegen::language::syntax
