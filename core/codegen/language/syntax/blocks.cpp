#include "codegen/language/syntax/blocks.hpp"

namespace kernport::codegen::language::syntax {
namespace {

Result<Call> parse_call(Cursor& cursor) {
  KERNPORT_LET(kernel, cursor.name("a kernel's name or swap"));
  return Call{kernel};
}

Result<Swap> parse_swap(Cursor& cursor) {
  KERNPORT_LET(first, cursor.name("a field's name"));
  KERNPORT_TRY(cursor.expect(Token::comma, "',' and a second field"));
  KERNPORT_LET(second, cursor.name("a field's name"));
  return Swap{first, second};
}

}  // namespace

Result<Block> parse_block(Cursor& cursor) {
  Block block{cursor.take(), {}};
  KERNPORT_TRY(cursor.expect(Token::left_brace, "'{'"));
  while (cursor.skip_to_statement(Token::right_brace)) {
    KERNPORT_TRY(cursor.accept(Token::swap) ? append(block.actions, parse_swap(cursor))
                                            : append(block.actions, parse_call(cursor)));
    KERNPORT_TRY(cursor.end_of_statement());
  }
  return block;
}

}  // namespace kernport::codegen::language::syntax
