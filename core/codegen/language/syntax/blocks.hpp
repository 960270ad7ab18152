// `init`, `step`, `finish` and named blocks as they are written, and their parser.
#pragma once

#include <optional>
#include <variant>

#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

struct Call {
  struct Argument {
    Name name;
    Expression value;
  };
  Name callee;  // a kernel or a named block
  std::vector<Argument> arguments;
};

struct Swap {
  Name first;
  Name second;
};

// An assignment to a state, or a row for a record.
struct ScalarStatement {
  Name name;
  bool records = false;
  std::optional<Token> update;  // the `+` of `+=`
  Expression value;
};

struct Action;

// `repeat` has rounds, and `until` has a condition and perhaps both.
struct Loop {
  std::optional<Expression> condition;
  std::optional<Expression> rounds;
  std::vector<Action> actions;
};

struct Action {
  std::variant<Call, Swap, ScalarStatement, Loop> form;
};

struct Block {
  Token keyword;
  std::optional<Expression> condition;  // of `step until`
  std::vector<Action> actions;
};

struct NamedBlock {
  Name name;
  std::vector<Action> actions;
};

Result<Block> parse_block(Cursor& cursor);
Result<NamedBlock> parse_named_block(Cursor& cursor);

}  // namespace kernport::codegen::language::syntax
