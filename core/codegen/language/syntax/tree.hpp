// A program as it is written, before any name or type is known. It borrows from the text.
#pragma once

#include <optional>
#include <vector>

#include "codegen/language/syntax/blocks.hpp"
#include "codegen/language/syntax/statements.hpp"

namespace kernport::codegen::language::syntax {

// One for each axis. None stands for `?`.
using Extents = std::vector<std::optional<Expression>>;

struct Grid {
  Name name;
  Extents extents;
};

// Also arrays.
struct Fields {
  std::vector<Name> names;
  bool are_arrays = false;
  Name type;
  Place shape_at = 0;
  Extents shape;  // of fields, one expression: the number of axes, or a grid's name
  std::vector<Expression> components;
};

struct Constant {
  Name name;
  Expression value;
};

struct Function {
  Name name;
  std::vector<Name> parameters;
  std::vector<Statement> statements;
  std::optional<Expression> value;  // in place of statements
};

// Also a state.
struct Parameter {
  Name name;
  std::optional<Name> type;
  Expression value;
};

struct Boundary {
  enum Side : std::uint8_t { both, low, high };
  std::vector<Expression> targets;  // references; none for `*`
  std::optional<Expression> axis;
  Side side = both;
  std::optional<Expression> mask;
  Name rule;
  std::optional<Expression> value;
};

struct Slice {
  std::optional<Expression> start;
  std::optional<Expression> stop;
  std::optional<Expression> step;
  bool lone = false;
  Place at = 0;
};

struct Kernel {
  Name name;
  bool fast = false;
  std::optional<Name> on;
  std::optional<Name> list;  // `over` an index list
  std::vector<Slice> over;   // none without `over [`
  std::vector<Expression> group;
  std::vector<Statement> statements;
};

// Each list is in the order of the text.
struct File {
  std::vector<Constant> constants;
  std::vector<Function> functions;
  std::vector<Grid> grids;
  std::vector<Fields> fields;
  std::vector<Parameter> parameters;
  std::vector<Parameter> states;
  std::vector<Boundary> boundaries;
  std::vector<Kernel> kernels;
  std::vector<NamedBlock> named_blocks;
  std::vector<Block> blocks;
  std::string words;  // see Program
};

}  // namespace kernport::codegen::language::syntax
