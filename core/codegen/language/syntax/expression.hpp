// Names and expressions as they are written. They borrow from the text.
#pragma once

#include <string_view>
#include <vector>

#include "codegen/language/syntax/token.hpp"

namespace kernport::codegen::language::syntax {

struct Name {
  std::string_view text;
  Place at = 0;
};

// One step of an expression. It takes its operands from the steps before it.
struct Term {
  enum Kind : std::uint8_t {
    number,
    reference,  // name[offsets](arguments), with either list optional
    prefix,
    infix,
    link,           // a comparison that leaves its right operand for the next of its chain
    subscript,      // [offsets](arguments) after any other operand, with either list optional
    label,          // gives an argument the name that is its token
    list,           // [arguments]
    comprehension,  // of one operand. Its token is the variable, and its body follows it
  };
  Kind kind = number;
  bool called = false;  // has parentheses, perhaps empty
  Token token;
  std::uint32_t offsets = 0;
  std::uint32_t arguments = 0;
  std::uint32_t body = 0;     // how many terms a comprehension's has
  std::uint32_t to_call = 0;  // of a bare name that is a first argument: how far on the call is
};

// In postfix order, so that a loop with a stack evaluates it, however deep it is.
struct Expression {
  Place at = 0;
  std::vector<Term> terms;
};

}  // namespace kernport::codegen::language::syntax
