#include "codegen/language/syntax/expressions.hpp"

#include <algorithm>
#include <charconv>

namespace kernport::codegen::language::syntax {
namespace {

// From the loosest.
enum class Binding : std::uint8_t {
  none,
  logical_or,
  logical_and,
  logical_not,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign,
  power,
};

Binding prefix_binding(Token::Kind kind) {
  switch (kind) {
    case Token::logical_not: return Binding::logical_not;
    case Token::plus:
    case Token::minus:
    case Token::tilde: return Binding::sign;
    default: return Binding::none;
  }
}

Binding infix_binding(Token::Kind kind) {
  switch (kind) {
    case Token::logical_or: return Binding::logical_or;
    case Token::logical_and: return Binding::logical_and;
    case Token::less:
    case Token::less_equal:
    case Token::greater:
    case Token::greater_equal:
    case Token::equal:
    case Token::not_equal: return Binding::comparison;
    case Token::bar: return Binding::bit_or;
    case Token::caret: return Binding::bit_xor;
    case Token::ampersand: return Binding::bit_and;
    case Token::shift_left:
    case Token::shift_right: return Binding::shift;
    case Token::plus:
    case Token::minus: return Binding::sum;
    case Token::times:
    case Token::slash:
    case Token::double_slash:
    case Token::at_sign:
    case Token::percent: return Binding::product;
    case Token::power: return Binding::power;
    default: return Binding::none;
  }
}

std::string_view comma_or(Token::Kind closer) {
  return closer == Token::right_paren ? "',' or ')'" : "',' or ']'";
}

// An operator whose right operand is not complete yet.
struct Waiting {
  Term term;
  Binding binding;
};

// Dijkstra's shunting yard.
class ExpressionParser {
 public:
  explicit ExpressionParser(Cursor& cursor) : cursor_(cursor), result_{cursor.peek().at, {}} {}

  Expression result() && { return std::move(result_); }

  Result<> expression() {
    std::vector<Waiting> waiting;
    while (true) {
      KERNPORT_TRY(prefixes(waiting));
      KERNPORT_TRY(operand());
      const Binding binding = infix_binding(cursor_.peek().kind);
      release(waiting, binding);
      if (binding == Binding::none) return {};
      infix(waiting, binding);
    }
  }

  Result<> reference() { return subscripts({.kind = Term::reference, .token = cursor_.take()}); }

 private:
  Result<> prefixes(std::vector<Waiting>& waiting) {
    for (Binding binding; (binding = prefix_binding(cursor_.peek().kind)) != Binding::none;) {
      const Token token = cursor_.take();
      if (binding == Binding::logical_not && !waiting.empty() && waiting.back().binding > binding)
        return cursor_.text().error(token.at, "'not' needs parentheses here: (not x)");
      waiting.push_back({{.kind = Term::prefix, .token = token}, binding});
    }
    return {};
  }

  Result<> operand() {
    if (cursor_.at(Token::number)) {
      result_.terms.push_back({.kind = Term::number, .token = cursor_.take()});
      return {};
    }
    if (cursor_.at(Token::name)) {
      KERNPORT_TRY(reference());
    } else if (cursor_.at(Token::left_bracket)) {
      KERNPORT_TRY(vector());
    } else {
      KERNPORT_TRY(cursor_.expect(Token::left_paren, "an expression"));
      KERNPORT_TRY(expression());
      KERNPORT_TRY(cursor_.expect(Token::right_paren, "an operator or ')'"));
    }
    while (cursor_.at(Token::left_bracket) || cursor_.at(Token::left_paren))
      KERNPORT_TRY(subscripts({.kind = Term::subscript, .token = cursor_.peek()}));
    return {};
  }

  // Writes out what they hold, and then the term that takes them.
  Result<> subscripts(Term term) {
    std::vector<Term>& terms = result_.terms;
    if (cursor_.accept(Token::left_bracket)) {
      if (cursor_.at(Token::right_bracket)) return cursor_.expected("an offset");
      KERNPORT_TRY(list(Token::right_bracket, term.offsets, [&] { return expression(); }));
    }
    term.called = cursor_.accept(Token::left_paren);
    const std::size_t first = terms.size();
    const Token::Kind second = cursor_.peek_second().kind;
    const bool starts_with_name = term.called && cursor_.at(Token::name) &&
                                  (second == Token::comma || second == Token::right_paren);
    bool named = false;
    if (term.called)
      KERNPORT_TRY(list(Token::right_paren, term.arguments, [&] { return argument(named); }));
    if (starts_with_name) terms[first].to_call = static_cast<std::uint32_t>(terms.size() - first);
    terms.push_back(term);
    return {};
  }

  // `named`: whether one of this call's has been.
  Result<> argument(bool& named) {
    const std::size_t first = result_.terms.size();
    const Token start = cursor_.peek();
    if (start.kind == Token::name && cursor_.peek_second().kind == Token::assign) {
      named = true;
      cursor_.take();
      cursor_.take();
      KERNPORT_TRY(expression());
      result_.terms.push_back({.kind = Term::label, .token = start});
      return {};
    }
    if (named)
      return cursor_.text().error(start.at, "after a named argument, the rest need names too");
    KERNPORT_TRY(expression());
    if (cursor_.accept_word("for")) return comprehension(first);
    return {};
  }

  Result<> vector() {
    Term term{.kind = Term::list, .token = cursor_.take(), .arguments = 1};
    const std::size_t first = result_.terms.size();
    KERNPORT_TRY(expression());
    if (cursor_.accept_word("for")) {
      KERNPORT_TRY(comprehension(first));
      return cursor_.expect(Token::right_bracket, "an operator or ']'");
    }
    if (!cursor_.accept(Token::comma) && !cursor_.at(Token::right_bracket))
      return cursor_.expected("',' or ']'");
    KERNPORT_TRY(list(Token::right_bracket, term.arguments, [&] { return expression(); }));
    result_.terms.push_back(term);
    return {};
  }

  // From after `for`. The body, which is written out from `first` on, moves behind the rest.
  Result<> comprehension(std::size_t first) {
    std::vector<Term>& terms = result_.terms;
    const auto body = static_cast<std::uint32_t>(terms.size() - first);
    const Token variable = cursor_.peek();
    KERNPORT_TRY(cursor_.expect(Token::name, "a name"));
    if (!cursor_.accept_word("in")) return cursor_.expected("'in'");
    KERNPORT_TRY(expression());
    if (cursor_.spelling() == "for" || cursor_.spelling() == "if")
      return cursor_.text().error(
          cursor_.peek().at,
          "a list takes one 'for' and no 'if'; nest two lists, or use select(...)");
    terms.push_back({.kind = Term::comprehension, .token = variable, .body = body});
    const auto start = terms.begin() + static_cast<std::ptrdiff_t>(first);
    std::rotate(start, start + body, terms.end());
    return {};
  }

  template <class Item>
  Result<> list(Token::Kind closer, std::uint32_t& count, Item item) {
    while (!cursor_.at(closer)) {
      KERNPORT_TRY(item());
      ++count;
      if (!cursor_.accept(Token::comma)) break;
    }
    return cursor_.expect(closer, comma_or(closer));
  }

  // Writes out the operators that take their operands before one of `next` does.
  void release(std::vector<Waiting>& waiting, Binding next) {
    const bool from_left = next != Binding::power && next != Binding::comparison;
    while (!waiting.empty() &&
           (waiting.back().binding > next || (from_left && waiting.back().binding == next))) {
      result_.terms.push_back(waiting.back().term);
      waiting.pop_back();
    }
  }

  void infix(std::vector<Waiting>& waiting, Binding binding) {
    const Token token = cursor_.take();
    if (token.kind == Token::caret) warn_if_meant_as_power(token);
    if (binding == Binding::comparison && !waiting.empty() && waiting.back().binding == binding) {
      // a < b < c is a < b and b < c.
      Token& earlier = waiting.back().term.token;
      result_.terms.push_back({.kind = Term::link, .token = earlier});
      earlier.kind = Token::logical_and;
    }
    waiting.push_back({{.kind = Term::infix, .token = token}, binding});
  }

  void warn_if_meant_as_power(Token caret) {
    const std::string_view digits = cursor_.spelling();
    int exponent = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
    if (exponent < 2 || exponent > 16) return;
    cursor_.text().warn(
        caret.at, fmt::format("'^' is exclusive or; for a power write '** {0}', or silence this "
                              "with '^ {0:#x}'",
                              exponent));
  }

  Cursor& cursor_;
  Expression result_;
};

}  // namespace

Result<Expression> parse_expression(Cursor& cursor) {
  ExpressionParser parser(cursor);
  KERNPORT_TRY(parser.expression());
  return std::move(parser).result();
}

Result<Expression> parse_expression_before(Cursor& cursor, Token::Kind closer,
                                           std::string_view what) {
  KERNPORT_LET(value, parse_expression(cursor));
  KERNPORT_TRY(cursor.expect(closer, what));
  return std::move(value);
}

Result<std::vector<Expression>> parse_expressions_before(Cursor& cursor, Token::Kind closer) {
  std::vector<Expression> list;
  do {
    KERNPORT_TRY(append(list, parse_expression(cursor)));
  } while (cursor.accept(Token::comma) && !cursor.at(closer));
  KERNPORT_TRY(cursor.expect(closer, comma_or(closer)));
  return list;
}

Result<Expression> parse_reference(Cursor& cursor, std::string_view what) {
  if (!cursor.at(Token::name)) return cursor.expected(what);
  ExpressionParser parser(cursor);
  KERNPORT_TRY(parser.reference());
  return std::move(parser).result();
}

}  // namespace kernport::codegen::language::syntax
