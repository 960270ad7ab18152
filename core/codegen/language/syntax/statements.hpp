// The statements of kernels and functions as they are written, and their parser.
#pragma once

#include <optional>
#include <variant>

#include "codegen/ir/body.hpp"
#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

struct Statement;
using Statements = std::vector<Statement>;

struct Let {
  Name name;
  Expression value;
};

struct Var {
  Name name;
  std::optional<Name> type;
  Expression value;
};

struct Shared {
  std::vector<Name> names;
  Name type;
  std::vector<Expression> shape;
};

struct Assignment {
  Expression target;            // a reference
  std::optional<Token> update;  // the `+` of `+=`
  Expression value;
  bool is_absolute = false;  // at(u, i, j), whose target is held as u[i, j]
};

struct Atomic {
  std::optional<Name> old;  // of `let old = atomic ...`
  Step::Change change = Step::add;
  Assignment assignment;
};

struct Reduce {
  Name name;
  Name reducer;
  Expression value;
};

// A chain of `else if` is flat, so that its length is not depth.
struct If {
  struct Branch {
    Expression condition;
    Statements statements;
  };
  std::vector<Branch> branches;
  Statements otherwise;
};

struct For {
  Name counter;
  bool may_unroll = true;
  std::vector<Expression> bounds;   // as those of Python's range
  std::optional<Expression> items;  // in place of bounds
  Statements statements;
  bool has_continue = false;
};

struct While {
  Expression condition;
  Statements statements;
  bool has_continue = false;
};

struct Return {
  Expression value;
};

struct Break {};
struct Continue {};
struct Barrier {};

struct Statement {
  Place at = 0;
  std::variant<Let, Var, Shared, Assignment, Atomic, Reduce, If, For, While, Return, Break,
               Continue, Barrier>
      form;
};

// Takes a sign such as `+=`, and gives its operator.
std::optional<Token> accept_update(Cursor& cursor);

// From after a `{` to after its `}`.
Result<Statements> parse_statements(Cursor& cursor);

// Those inside others too, in the order of the text.
std::vector<const Statement*> all_statements(const Statements& statements);

}  // namespace kernport::codegen::language::syntax
