// The words and signs of the language.
#pragma once

#include <cstdint>
#include <string_view>

#include "codegen/language/text.hpp"

namespace kernport::codegen::language {

struct Token {
  enum Kind : std::uint8_t {
    end_of_text,
    line_end,  // only where it ends a statement
    name,
    number,

    left_paren,
    right_paren,
    left_bracket,
    right_bracket,
    left_brace,
    right_brace,
    colon,
    semicolon,
    comma,
    question_mark,

    // Operators, from here to `logical_not`.
    assign,
    plus_assign,
    minus_assign,
    times_assign,
    slash_assign,
    plus,
    minus,
    times,
    slash,
    double_slash,
    percent,
    at_sign,
    power,
    ampersand,
    bar,
    caret,
    tilde,
    shift_left,
    shift_right,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    // Keywords, from here to the end.
    logical_and,
    logical_or,
    logical_not,

    field,
    param,
    boundary,
    kernel,
    over,
    let,
    reduce,
    init,
    step,
    finish,
    swap,
  };

  Kind kind = end_of_text;
  Place at = 0;
  std::uint32_t size = 0;

  bool is_operator() const { return kind >= assign && kind <= logical_not; }
  bool is_keyword() const { return kind >= logical_and; }
  std::string_view spelling(const Text& text) const { return text.characters().substr(at, size); }
};

}  // namespace kernport::codegen::language
