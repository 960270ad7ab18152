// `init`, `step` and `finish` as they are written, and their parser.
#pragma once

#include <optional>
#include <variant>

#include "codegen/language/syntax/cursor.hpp"

namespace kernport::codegen::language::syntax {

struct Call {
  Name kernel;
};

struct Swap {
  Name first;
  Name second;
};

struct Block {
  Token keyword;
  std::vector<std::variant<Call, Swap>> actions;
};

Result<Block> parse_block(Cursor& cursor);

}  // namespace kernport::codegen::language::syntax
