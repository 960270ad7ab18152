#include "codegen/language/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "codegen/language/limits.hpp"
#include "codegen/language/syntax/strays.hpp"
#include "codegen/language/unicode.hpp"

namespace kernport::codegen::language {
namespace {

struct Spelling {
  std::string_view text;
  Token::Kind kind;
};

constexpr Spelling keywords[] = {
    {"field", Token::field},   {"param", Token::param},    {"boundary", Token::boundary},
    {"kernel", Token::kernel}, {"over", Token::over},      {"let", Token::let},
    {"reduce", Token::reduce}, {"init", Token::init},      {"step", Token::step},
    {"finish", Token::finish}, {"swap", Token::swap},      {"and", Token::logical_and},
    {"or", Token::logical_or}, {"not", Token::logical_not}};

// Those that start alike stand together, the longer first.
constexpr Spelling signs[] = {
    {"**", Token::power},        {"*=", Token::times_assign},  {"*", Token::times},
    {"//", Token::double_slash}, {"/=", Token::slash_assign},  {"/", Token::slash},
    {"<<", Token::shift_left},   {"<=", Token::less_equal},    {"<", Token::less},
    {">>", Token::shift_right},  {">=", Token::greater_equal}, {">", Token::greater},
    {"==", Token::equal},        {"=", Token::assign},         {"!=", Token::not_equal},
    {"+=", Token::plus_assign},  {"+", Token::plus},           {"@", Token::at_sign},
    {"-=", Token::minus_assign}, {"-", Token::minus},          {",", Token::comma},
    {"(", Token::left_paren},    {")", Token::right_paren},    {"[", Token::left_bracket},
    {"]", Token::right_bracket}, {"{", Token::left_brace},     {"}", Token::right_brace},
    {":", Token::colon},         {";", Token::semicolon},      {"?", Token::question_mark},
    {"%", Token::percent},       {"&", Token::ampersand},      {"|", Token::bar},
    {"^", Token::caret},         {"~", Token::tilde}};

// By ASCII character, the first of the signs that start with it.
constexpr auto first_signs = [] {
  std::array<std::size_t, 128> firsts{};
  firsts.fill(std::size(signs));
  for (std::size_t at = std::size(signs); at-- > 0;) firsts[signs[at].text.front()] = at;
  return firsts;
}();

bool is_hex_digit(char32_t code) {
  return is_digit(code) || (code >= 'a' && code <= 'f') || (code >= 'A' && code <= 'F');
}

class Lexer {
 public:
  explicit Lexer(const Text& text) : text_(text), rest_(text.characters()) {}

  Result<std::vector<Token>> run() && {
    tokens_.reserve(rest_.size() + 1);  // what stays untouched takes no memory
    while (skip_blanks()) {
      const Place start = place();
      KERNPORT_LET(kind, scan());
      const Token token{kind, start, place() - start};
      if (line_end_ && ends_statement_before(token))
        tokens_.push_back({Token::line_end, *line_end_});
      line_end_.reset();
      KERNPORT_TRY(match_brackets(token));
      if (token.is_operator() && kind != Token::assign && ++operations_ > max_operations)
        return text_.error(start, "{}", too_many_operations);
      tokens_.push_back(token);
    }
    if (!open_.empty()) return never_closed();
    tokens_.push_back({Token::end_of_text, line_end_.value_or(place())});
    return std::move(tokens_);
  }

 private:
  Place place() const { return static_cast<Place>(text_.characters().size() - rest_.size()); }
  char32_t next() const { return rest_.empty() ? 0 : first_character(rest_).code; }

  template <class Predicate>
  bool skip_while(Predicate wanted) {
    const Place start = place();
    while (!rest_.empty()) {
      const Character character = first_character(rest_);
      if (!wanted(character.code)) break;
      rest_.remove_prefix(character.size);
    }
    return place() != start;
  }

  bool skip_one_of(std::string_view characters) {
    if (rest_.empty() || std::ranges::count(characters, rest_.front()) == 0) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // For the shortest of words, on which memcmp is slow.
  bool skip(std::string_view word) {
    if (std::ranges::mismatch(word, rest_).in1 != word.end()) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  // Whether a token follows.
  bool skip_blanks() {
    while (true) {
      skip_while(is_space);
      if (skip_one_of("#")) skip_while([](char32_t code) { return !is_line_end(code); });
      const Place at = place();
      if (!skip_while(is_line_end)) return !rest_.empty();
      if (!line_end_) line_end_ = at;
    }
  }

  bool ends_statement_before(Token token) const {
    if (tokens_.empty() || nesting_ > 0) return false;
    const Token last = tokens_.back();
    return !last.is_operator() && last.kind != Token::comma && !token.is_operator() &&
           token.kind != Token::left_brace;
  }

  Result<Token::Kind> scan() {
    const char32_t first = next();
    if (starts_name(first)) return scan_word();
    if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1])))
      return scan_number();
    if (first == '&' || first == '|' || first == '/')
      if (const auto message = explain_foreign_sign(rest_))
        return text_.error(place(), "{}", *message);
    const std::size_t from = first < first_signs.size() ? first_signs[first] : std::size(signs);
    for (const auto& [sign, kind] : std::span(signs).subspan(from))
      if (skip(sign)) return kind;
    return text_.error(place(), "{}", explain_stray_character(rest_));
  }

  Token::Kind scan_word() {
    const Place start = place();
    skip_while(continues_name);
    const std::string_view word = text_.characters().substr(start, place() - start);
    for (const auto& [keyword, kind] : keywords)
      if (word == keyword) return kind;
    return Token::name;
  }

  Result<Token::Kind> scan_number() {
    const Place start = place();
    const bool hex = skip("0x") || skip("0X");
    const auto digit = hex ? is_hex_digit : is_digit;
    bool complete = skip_while(digit);
    if (skip_one_of(".")) complete |= skip_while(digit);
    if (skip_one_of(hex ? "pP" : "eE")) {
      skip_one_of("+-");
      complete &= skip_while(is_digit);
    }
    if (complete && !is_digit(next()) && !starts_name(next()) && next() != '.')
      return Token::number;

    const bool suffixed = complete && starts_name(next());
    skip_while([](char32_t code) { return continues_name(code) || code == '.'; });
    return text_.error(start, "{} is not a number{}",
                       quote(text_.characters().substr(start, place() - start)),
                       suffixed ? "; numbers take no suffix, and a product needs its '*'" : "");
  }

  Result<> match_brackets(Token token) {
    switch (token.kind) {
      case Token::left_paren:
      case Token::left_bracket:
        if (++nesting_ > max_nesting)
          return text_.error(token.at, "brackets are nested more than {} deep, which is the limit",
                             max_nesting);
        [[fallthrough]];
      case Token::left_brace: open_.push_back(token); return {};
      case Token::right_paren: return close(Token::left_paren, token);
      case Token::right_bracket: return close(Token::left_bracket, token);
      case Token::right_brace: return close(Token::left_brace, token);
      default: return {};
    }
  }

  Result<> close(Token::Kind opener, Token token) {
    if (open_.empty() || (opener != Token::left_brace && open_.back().kind == Token::left_brace))
      return text_.error(token.at, "this '{}' closes nothing", token.spelling(text_));
    if (open_.back().kind != opener) return never_closed();
    open_.pop_back();
    if (opener != Token::left_brace) --nesting_;
    return {};
  }

  Failure never_closed() const {
    return text_.error(open_.back().at, "this '{}' is never closed", open_.back().spelling(text_));
  }

  const Text& text_;
  std::string_view rest_;
  std::vector<Token> tokens_;
  std::vector<Token> open_;
  std::size_t operations_ = 0;
  int nesting_ = 0;                // of '(' and '['
  std::optional<Place> line_end_;  // the first since the last token
};

}  // namespace

Result<std::vector<Token>> tokenize(const Text& text) { return Lexer(text).run(); }

}  // namespace kernport::codegen::language
