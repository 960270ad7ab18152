#include "codegen/language/syntax/parser.hpp"

#include "codegen/language/suggest.hpp"
#include "codegen/language/syntax/expressions.hpp"
#include "codegen/language/syntax/lexer.hpp"

namespace kernport::codegen::language::syntax {
namespace {

class Parser {
 public:
  explicit Parser(Cursor cursor) : cursor_(cursor) {}

  Result<File> file() {
    File file;
    while (cursor_.skip_to_statement(Token::end_of_text)) KERNPORT_TRY(declaration(file));
    return file;
  }

 private:
  Result<Expression> expression() { return parse_expression(cursor_); }

  Result<> declaration(File& file) {
    static constexpr std::string_view starts[] = {
        "field", "param", "boundary", "kernel",   "init", "step",  "finish",
        "array", "const", "fast",     "function", "grid", "state", "block"};
    const std::string_view word = cursor_.spelling();
    if (word == "kernel" || word == "fast") return append(file.kernels, kernel());
    if (word == "function") return append(file.functions, function());
    if (word == "block") return append(file.named_blocks, parse_named_block(cursor_));
    if (word == "init" || word == "step" || word == "finish")
      return append(file.blocks, parse_block(cursor_));

    if (word == "field" || word == "array")
      KERNPORT_TRY(append(file.fields, fields()));
    else if (word == "param" || word == "state")
      KERNPORT_TRY(append(word == "param" ? file.parameters : file.states, parameter()));
    else if (word == "boundary")
      KERNPORT_TRY(append(file.boundaries, boundary()));
    else if (word == "const")
      KERNPORT_TRY(append(file.constants, constant()));
    else if (word == "grid")
      KERNPORT_TRY(append(file.grids, grid()));
    else
      return cursor_.expected("a declaration, such as field, param, boundary, kernel or step",
                              cursor_.at(Token::name) ? did_you_mean(word, starts) : "");
    return cursor_.end_of_statement();
  }

  Result<Fields> fields() {
    Fields fields{.are_arrays = cursor_.take().kind != Token::field};
    const bool arrays = fields.are_arrays;
    do {
      KERNPORT_TRY(
          append(fields.names, cursor_.name(arrays ? "an array's name" : "a field's name")));
    } while (cursor_.accept(Token::comma));
    KERNPORT_TRY(cursor_.expect(Token::colon, arrays ? "':' and a type, as in 'array a : f32[256]'"
                                                     : "':' and a type, as in 'field u : f32[3]'"));
    KERNPORT_TRY(set(fields.type, cursor_.name("a type")));
    KERNPORT_TRY(
        cursor_.expect(Token::left_bracket, arrays ? "a shape, as in 'f32[256]' or 'f32[?, 3]'"
                                                   : "the number of axes, as in 'f32[3]'"));
    fields.shape_at = cursor_.peek().at;
    if (arrays)
      KERNPORT_TRY(set(fields.shape, extents()));
    else
      KERNPORT_TRY(append(fields.shape, parse_expression_before(cursor_, Token::right_bracket,
                                                                "']' after the number of axes")));
    if (cursor_.accept(Token::left_paren))
      KERNPORT_TRY(set(fields.components, parse_expressions_before(cursor_, Token::right_paren)));
    return fields;
  }

  Result<Extents> extents() {
    Extents extents;
    do {
      extents.emplace_back();
      if (!cursor_.accept(Token::question_mark)) KERNPORT_TRY(set(extents.back(), expression()));
    } while (cursor_.accept(Token::comma) && !cursor_.at(Token::right_bracket));
    KERNPORT_TRY(cursor_.expect(Token::right_bracket, "',' or ']'"));
    return extents;
  }

  // `WORD name =`.
  Result<Name> defined_name(std::string_view what) {
    cursor_.take();
    KERNPORT_LET(name, cursor_.name(what));
    KERNPORT_TRY(cursor_.expect(Token::assign, "'='"));
    return name;
  }

  Result<Grid> grid() {
    Grid grid;
    KERNPORT_TRY(set(grid.name, defined_name("a grid's name")));
    KERNPORT_TRY(cursor_.expect(Token::left_bracket, "a shape, as in '[extent(0) // 2, 16]'"));
    KERNPORT_TRY(set(grid.extents, extents()));
    return grid;
  }

  Result<Constant> constant() {
    KERNPORT_LET(name, defined_name("a constant's name"));
    KERNPORT_LET(value, expression());
    return Constant{name, std::move(value)};
  }

  Result<Function> function() {
    Function function;
    cursor_.take();
    KERNPORT_TRY(set(function.name, cursor_.name("a function's name")));
    KERNPORT_TRY(cursor_.expect(Token::left_paren, "'('"));
    while (!cursor_.at(Token::right_paren)) {
      KERNPORT_TRY(append(function.parameters, cursor_.name("an argument's name")));
      if (!cursor_.accept(Token::comma)) break;
    }
    KERNPORT_TRY(cursor_.expect(Token::right_paren, "',' or ')'"));
    if (cursor_.accept(Token::left_brace)) {
      KERNPORT_TRY(set(function.statements, parse_statements(cursor_)));
      return function;
    }
    KERNPORT_TRY(cursor_.expect(Token::assign, "'=' or '{'"));
    KERNPORT_TRY(set(function.value, expression()));
    KERNPORT_TRY(cursor_.end_of_statement());
    return function;
  }

  Result<Parameter> parameter() {
    Parameter parameter;
    cursor_.take();
    KERNPORT_TRY(set(parameter.name, cursor_.name("a parameter's name")));
    if (cursor_.accept(Token::colon)) KERNPORT_TRY(set(parameter.type, cursor_.name("a type")));
    KERNPORT_TRY(cursor_.expect(Token::assign, "'=' and a default value"));
    KERNPORT_TRY(set(parameter.value, expression()));
    return parameter;
  }

  Result<Boundary> boundary() {
    Boundary boundary;
    cursor_.take();
    // With no space between them, `*` and `=` are one token.
    if (!cursor_.accept(Token::times_assign)) KERNPORT_TRY(boundary_subject(boundary));
    KERNPORT_TRY(set(boundary.rule, cursor_.name("a boundary rule")));
    if (cursor_.accept(Token::left_paren))
      KERNPORT_TRY(
          set(boundary.value, parse_expression_before(cursor_, Token::right_paren, "')'")));
    return boundary;
  }

  Result<> boundary_subject(Boundary& boundary) {
    if (!cursor_.accept(Token::times)) {
      do {
        KERNPORT_TRY(append(boundary.targets, parse_reference(cursor_, "a field or '*'")));
      } while (cursor_.accept(Token::comma));
    }
    if (cursor_.accept_word("where")) {
      KERNPORT_TRY(set(boundary.mask, expression()));
      return cursor_.expect(Token::assign, "'='");
    }
    if (!cursor_.accept_word("axis"))
      return cursor_.expect(Token::assign, "'axis', 'where' or '='");
    KERNPORT_TRY(set(boundary.axis, expression()));
    if (cursor_.accept_word("low"))
      boundary.side = Boundary::low;
    else if (cursor_.accept_word("high"))
      boundary.side = Boundary::high;
    return cursor_.expect(Token::assign,
                          boundary.side == Boundary::both ? "'low', 'high' or '='" : "'='");
  }

  Result<Kernel> kernel() {
    Kernel kernel{.fast = cursor_.accept_word("fast")};
    KERNPORT_TRY(cursor_.expect(Token::kernel, "'kernel'"));
    KERNPORT_TRY(set(kernel.name, cursor_.name("a kernel's name")));
    if (cursor_.accept_word("on"))
      KERNPORT_TRY(set(kernel.on, cursor_.name("the name of a grid, a field or an array")));
    const bool has_over = cursor_.accept(Token::over);
    if (has_over && cursor_.at(Token::name))
      KERNPORT_TRY(set(kernel.list, cursor_.name("an index list")));
    else if (has_over)
      KERNPORT_TRY(set(kernel.over, slices()));
    if (cursor_.accept_word("group")) {
      KERNPORT_TRY(cursor_.expect(Token::left_bracket, "a shape, as in 'group [8, 32]'"));
      KERNPORT_TRY(set(kernel.group, parse_expressions_before(cursor_, Token::right_bracket)));
    }
    KERNPORT_TRY(cursor_.expect(Token::left_brace,
                                has_over || !kernel.group.empty() ? "'{'" : "'over' or '{'"));
    KERNPORT_TRY(set(kernel.statements, parse_statements(cursor_)));
    return kernel;
  }

  Result<std::vector<Slice>> slices() {
    std::vector<Slice> slices;
    KERNPORT_TRY(cursor_.expect(Token::left_bracket, "slices, as in 'over [1:-1, ::2]'"));
    do {
      KERNPORT_TRY(append(slices, slice()));
    } while (cursor_.accept(Token::comma) && !cursor_.at(Token::right_bracket));
    KERNPORT_TRY(cursor_.expect(Token::right_bracket, "',' or ']'"));
    return slices;
  }

  Result<Slice> slice() {
    Slice slice{.at = cursor_.peek().at};
    const auto left_out = [&] {
      return cursor_.at(Token::colon) || cursor_.at(Token::comma) ||
             cursor_.at(Token::right_bracket);
    };
    if (!cursor_.at(Token::colon)) KERNPORT_TRY(set(slice.start, expression()));
    slice.lone = !cursor_.accept(Token::colon);
    if (slice.lone) return slice;
    if (!left_out()) KERNPORT_TRY(set(slice.stop, expression()));
    if (cursor_.accept(Token::colon) && !left_out()) KERNPORT_TRY(set(slice.step, expression()));
    return slice;
  }

  Cursor cursor_;
};

}  // namespace

Result<File> parse_file(Text& text) {
  KERNPORT_LET(tokens, tokenize(text));
  KERNPORT_LET(file, Parser(Cursor(text, tokens)).file());
  for (const Token token : tokens)
    if (token.size > 0 && token.kind != Token::semicolon)
      file.words.append(token.spelling(text)).push_back(' ');
  return std::move(file);
}

}  // namespace kernport::codegen::language::syntax
