// Every kind of mistake, with its message. In each text, `@` marks where the caret belongs.
#include <fmt/core.h>

#include "codegen/language/unicode.hpp"
#include "language/inspect.hpp"

namespace kernport::test {
namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

// On line 1.
const std::string declarations =
    "field u, next : f32[2]; field f : f32[2](3); field i : i32[2]; field n : u32[2]; "
    "field byte : u8[2]; field mask : bool[2]; param alpha = 1\n";

// The text is line 2, and the message starts with the words given.
void expect_error(std::string text, std::string_view message) {
  const std::size_t mark = text.find('@');
  text.erase(mark, 1);
  const std::size_t column = codegen::language::code_points(text.substr(0, mark)).size() + 1;
  EXPECT_THAT(error_in(declarations + text),
              testing::StartsWith(fmt::format("t.kern:2:{}: error: {}", column, message)));
}

void expect_errors(Cases cases) {
  for (const auto& [text, message] : cases) expect_error(text, message);
}

void expect_errors_in_kernel(Cases cases) {
  for (const auto& [text, message] : cases)
    expect_error(fmt::format("kernel k {{ {} }}", text), message);
}

TEST(Errors, Characters) {
  expect_errors_in_kernel({
      {"u = @−1", "unexpected character '−' (U+2212); write the minus sign as '-'"},
      {"u = 2@×u", "unexpected character '×' (U+00D7); write multiplication as '*'"},
      {"u = u@²", "unexpected character '²' (U+00B2); write a power with '**'"},
      {"u = u @≤ 1", "unexpected character '≤' (U+2264); write '<='"},
      {"u = sin@（u)", "unexpected character '（' (U+FF08); write '('"},
      {"u = @alpha·u", "unknown name 'alpha·u'; a middle dot is part of a name"},
      {"u = u@\u200B", "unexpected invisible character U+200B; delete it"},
      {"u = @$", "unexpected character '$'\n"},
      {"u = @!u", "unexpected character '!'; write 'not'"},
      {"u = u @? 1 : 0",
       "expected the end of the statement, found '?'; for a choice, write select(condition, a, b)"},
      {"u = u @&& u", "there is no '&&'; write 'and'"},
      {"u = u @|| u", "there is no '||'; write 'or'"},
      {"@/* note */", "there is no '/*'; a comment starts with '#'"},
      {"@// note", "expected let, reduce or a field, found '//'; a comment starts with '#'"},
      {"u = @1.0f", "'1.0f' is not a number; numbers take no suffix"},
      {"u = @1.2.3", "'1.2.3' is not a number\n"},
      {"u = @1e+", "'1e+' is not a number\n"},
      {"u = @0x", "'0x' is not a number\n"},
  });
}

TEST(Errors, Brackets) {
  expect_errors({
      {"kernel k { u = sin@(u }", "this '(' is never closed"},
      {"kernel k { u = next@[1, 0) }", "this '[' is never closed"},
      {"kernel k @{ u = 1", "this '{' is never closed"},
      {"kernel k { u = u@) }", "this ')' closes nothing"},
      {"@}", "this '}' closes nothing"},
  });
}

TEST(Errors, SyntaxOfDeclarations) {
  expect_errors({
      {"@feild a : f32[2]",
       "expected a declaration, such as field, param, boundary, kernel or step, found 'feild'; "
       "did you mean 'field'?"},
      {"field @step : f32[2]", "expected a field's name, found the keyword 'step'"},
      {"field a @f32[2]", "expected ':' and a type, as in 'field u : f32[3]', found 'f32'"},
      {"field a : f32@", "expected the number of axes, as in 'f32[3]', found the end of the text"},
      {"field a : f32[64@, 64]", "expected ']' after the number of axes, found ','"},
      {"field a : f32[2] @field", "expected the end of the statement, found the keyword 'field'"},
      {"param beta@\nstep {}", "expected '=' and a default value, found the end of the line"},
      {"boundary @= periodic", "expected a field or '*', found '='"},
      {"boundary u @low = periodic", "expected 'axis', 'where' or '=', found 'low'"},
      {"boundary u axis 0 @left = periodic", "expected 'low', 'high' or '=', found 'left'"},
      {"kernel k@() {}", "expected 'over' or '{', found '('"},
      {"kernel k over @1 {}", "expected slices, as in 'over [1:-1, ::2]', found '1'"},
      {"kernel k over [@] {}", "expected an expression, found ']'"},
      {"kernel k over [1:2:3@:4] {}", "expected ',' or ']', found ':'"},
      {"step { k@, k }", "expected the end of the statement, found ','"},
      {"step { swap u @next }", "expected ',' and a second field, found 'next'"},
  });
}

TEST(Errors, SyntaxOfStatements) {
  expect_errors_in_kernel({
      {"lte @a = 1", "expected '=', '+=', '-=' or '*=', found 'a'; did you mean 'let'?"},
      {"u @== 1", "expected '=', '+=', '-=' or '*=', found '=='"},
      {"let a @: f32 = 1", "expected '=', found ':'"},
      {"u = 1 + @;", "expected an expression, found ';'"},
      {"u = 2 @u", "expected the end of the statement, found 'u'"},
      {"u = (2 @u)", "expected an operator or ')', found 'u'"},
      {"u = min(u @u)", "expected ',' or ')', found 'u'"},
      {"u = next[@]", "expected an offset, found ']'"},
      {"u = 1 + @not u", "'not' needs parentheses here"},
      {"reduce s = @1", "expected sum, product, min or max, found '1'"},
      {"reduce s = max(u@, 0)", "expected ')' after the one value to reduce, found ','"},
      {"reduce s = sum(u) @/ 2", "expected the end of the statement, found '/'"},
  });
}

TEST(Errors, Declarations) {
  EXPECT_THAT(error_in(""),
              testing::StartsWith("t.kern:1:1: error: a program needs at least one field"));
  expect_errors({
      {"field a : @f23[2]",
       "unknown type 'f23' (there are f16, bf16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, "
       "bool); did you mean 'f32'?"},
      {"field a : f32[@5]", "the number of axes must be from 1 to 4, not 5"},
      {"field a : f32[@3]", "all fields share one shape, and 'u' has 2 axes, not 3"},
      {"field a : f32[2](@0)", "the number of components must be from 1 to 65536, not 0"},
      {"field @u : f32[2]", "'u' is already a field, declared on line 1"},
      {"field @alpha : f32[2]", "'alpha' is already a parameter, declared on line 1"},
      {"param @u = 1", "'u' is already a field, declared on line 1"},
      {"param beta = @2 * alpha", "the default of 'beta' must be made of literals"},
      {"param beta = @u", "'u' has a value only in the statements of a kernel"},
      {"param beta : i32 = @0.5", "'beta' is i32, but this value is a float"},
      {"param beta : u8 = @256", "256 does not fit in u8"},
      {"kernel k {}; kernel @k {}", "'k' is already a kernel, declared on line 2"},
  });
}

TEST(Errors, Names) {
  expect_errors_in_kernel({
      {"u = @alhpa", "unknown name 'alhpa'; did you mean 'alpha'?"},
      {"let flux = 1; u = @flx", "unknown name 'flx'; did you mean 'flux'?"},
      {"u = @sqr(u)", "unknown name 'sqr'; did you mean 'sqrt'?"},
      {"u = @afterwards; let afterwards = 1", "unknown name 'afterwards'\n"},
      {"@nxt = 1", "unknown field 'nxt'; did you mean 'next'?"},
      {"@alpha = 1", "'alpha' is a parameter, not a field"},
      {"let a = 1; @a += 1", "'a' is a 'let', which never changes"},
      {"let a = 1; let @a = 2", "'a' is already a 'let', declared on line 2"},
      {"let @u = 1", "'u' is already a field, declared on line 1"},
      {"u = @alpha(1)", "'alpha' is a parameter, so it takes no arguments"},
      {"u = @pi()", "'pi' is a constant, so it takes no arguments"},
      {"u = @iteration", "'iteration' is a function; call it, as in iteration()"},
      {"u = @sin(u, u)", "'sin' takes 1 argument, not 2"},
      {"u = @max(u)", "'max' takes two or more arguments"},
      {"u = @sum(u)", "'sum' stands only in 'reduce name = sum(x)'"},
  });
  expect_error("field exp : f32[2]; kernel k { u = @exp(1) }",
               "the field 'exp' has no components, and it hides the built-in of that name");
}

TEST(Errors, Cells) {
  expect_errors_in_kernel({
      {"next = @u[1]", "'u' has 2 axes, so it takes 2 offsets, not 1"},
      {"next = u[0, @i + 1]", "an offset must be made of literal integers alone"},
      {"next = u[@4 / 2, 0]", "an offset must be an integer, not a float"},
      {"next = @u(1, 0)", "the field 'u' has no components; offsets go in square brackets"},
      {"u = @f", "'u' takes a scalar here, but this value is a vector of 3"},
      {"f(@u) = 0", "a component of this field must be made of literal integers"},
      {"u = @f(0, 1)", "'f' takes one component, not 2"},
      {"u = f(@3)", "a component of this field must be from 0 to 2, not 3"},
      {"u = index(@2)", "an axis of these fields must be from 0 to 1, not 2"},
      {"u = extent(@-1)", "an axis of these fields must be from 0 to 1, not -1"},
      {"u = u + @u[1, 0]", "kernel 'k' stores 'u' and reads it from another cell"},
      {"f(1) = 0; u = @f[0, 1](1)", "kernel 'k' stores 'f(1)' and reads it from another cell"},
  });
}

TEST(Errors, Types) {
  expect_errors_in_kernel({
      {"i = i @+ n", "i32 and u32 differ in sign; cast one of them with i32(...) or u32(...)"},
      {"mask = n @< byte + byte", "u32 and i32 differ in sign"},
      {"i = @u + 1", "'i' is i32, but this value is a float; truncate it with the cast i32(...)"},
      {"i = @4 / 2", "'i' is i32, but this value is a float"},
      {"i *= @alpha", "'i' is i32, but this value is a float"},
      {"byte = @256", "256 does not fit in u8; use a wider type, or wrap it with u8(...)"},
      {"n = n & @-2", "-2 does not fit in u32"},
      {"n = select(mask, 1, @-1)", "-1 does not fit in u32"},
      {"i = i + @2 ** 64", "this number does not fit in i32"},
      {"u = u @^ 2", "'^' works on integers, not on floats; for a power write '**'"},
      {"i = i @<< 1.0", "'<<' works on integers, not on floats"},
      {"u = @~alpha", "'~' works on integers, not on floats"},
      {"u = uniform(@alpha)", "the seed of 'uniform' must be an integer"},
      {"u = ldexp(u, @u)", "the exponent of 'ldexp' must be an integer"},
  });
}

TEST(Errors, Reductions) {
  expect_errors({
      {"kernel k { reduce s = @mean(u) }", "unknown reduction 'mean' (there are sum, product, min"},
      {"kernel k { reduce @u = sum(u) }", "'u' is already a field, declared on line 1"},
      {"kernel k { reduce s = sum(u); reduce @s = min(u) }", "this kernel already reduces 's'"},
      {"kernel a { reduce s = sum(u) }; kernel b { reduce s = sum(@i) }",
       "'s' is f32 on line 2, but i32 here; cast with f32(...)"},

  });
}

TEST(Errors, Boundaries) {
  expect_errors({
      {"boundary @nxet = periodic", "unknown field 'nxet'; did you mean 'next'?"},
      {"boundary u = @periodc",
       "unknown boundary rule 'periodc' (there are periodic, nearest, reflect, mirror, halo, "
       "constant, dirichlet, neumann, odd_mirror); did you mean 'periodic'?"},
      {"boundary u = @neumann", "'neumann' needs a value, as in neumann(0)"},
      {"boundary u = mirror(@0)", "'mirror' takes no value"},
      {"boundary u axis @2 = mirror", "an axis must be from 0 to 1, not 2"},
      {"boundary @u[1, 0] = mirror", "a boundary takes no offsets"},
      {"boundary f(@3) = mirror", "a component of this field must be from 0 to 2, not 3"},
      {"boundary * = constant(@alpah)", "unknown name 'alpah'; did you mean 'alpha'?"},
      {"boundary u, byte = dirichlet(@0.5)", "'byte' is u8, but this value is a float"},
      {"boundary byte = constant(@-1)", "-1 does not fit in u8"},
      {"boundary mask = @neumann(0)", "'neumann' needs numbers, but 'mask' is bool"},
      {"boundary * = constant(@0.5); kernel k { u = i[1, 0] }", "'i' is i32, but this value is a"},
  });
}

TEST(Errors, Slices) {
  expect_errors({
      {"kernel k over [:, :, @:] {}", "there are 3 slices, but the fields have 2 axes"},
      {"kernel k over [::@0] {}", "a slice's step cannot be 0"},
      {"kernel k over [@alpha:] {}", "a part of a slice must be made of literal integers alone"},
      {"kernel k over [:@extent(0)] {}", "'extent' has a value only in the statements of a kernel"},
  });
}

TEST(Errors, Blocks) {
  expect_errors({
      {"kernel diffuse {}; step { @difuse }", "unknown kernel 'difuse'; did you mean 'diffuse'?"},
      {"init {}; @init {}", "there is already one 'init' block, on line 2"},
      {"step { swap u, @alpha }", "'alpha' is a parameter, not a field"},
      {"step { swap u, @u }", "'u' cannot swap with itself"},
      {"step { swap u, @i }",
       "only fields of one type can swap, but 'u' is f32[2] and 'i' is i32[2]"},
      {"step { swap u, @f }",
       "only fields of one type can swap, but 'u' is f32[2] and 'f' is f32[2](3)"},
  });
}

}  // namespace
}  // namespace kernport::test
