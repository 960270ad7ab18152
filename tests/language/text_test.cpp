// Text as people save and paste it, how messages point into it, and its limits.
#include <fmt/core.h>

#include <random>

#include "codegen/language/suggest.hpp"
#include "language/inspect.hpp"

namespace kernport::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string storing(const std::string& value) {
  return "field u, v : f32[1]; param p = 1; kernel k over [:] { v = " + value + " }";
}

TEST(Text, AnyLineEndCountsAsOne) {
  for (const char* end : {"\n", "\r\n", "\r", "\u0085", "\u2028"}) {
    const auto text = [&](const char* name) {
      return fmt::format("\uFEFF# é{0}field u : f32[1] # u{0}{0}kernel k {{{0}u = {1}{0}}}", end,
                         name);
    };
    EXPECT_EQ(last_store(text("u")), "u");
    EXPECT_EQ(error_in(text("w")), "t.kern:5:5: error: unknown name 'w'\nu = w\n    ^");
  }
}

TEST(Text, SpacesOfAnyKindSeparate) {
  EXPECT_EQ(last_store("field\u00A0u\t:\u202Ff32[1]\f\n\uFEFFkernel\u3000k { u = 1 }"), "1.f32");
}

TEST(Text, AStatementGoesOnWhereItPlainlyMust) {
  EXPECT_EQ(last_store(R"(
      field u,
            v : f32[
              1]
      kernel k over [1:
                     -1]
      {
        v =
          u *  # a comment
          (u
           [1])

          # another
          - 1
      })"),
            "sub.f32(mul.f32(u, u[1]), 1.f32)");
  EXPECT_EQ(last_store(storing("u\n and\n u")), "f32(and.bool(bool(u), bool(u)))");
  EXPECT_THAT(error_in(storing("u\n(u)")),
              HasSubstr("2:1: error: expected let, reduce or a field"));
}

TEST(Text, OtherEncodingsAreNamed) {
  using namespace std::string_view_literals;
  for (const auto utf16 : {"\xFF\xFE#\0"sv, "\xFE\xFF\0#"sv, "#\0 \0"sv, "\0#\0 "sv})
    EXPECT_EQ(error_in(utf16), "t.kern:1:1: error: the text is UTF-16; save it as UTF-8");
  EXPECT_THAT(error_in("\xFF\xFE\0\0#\0\0\0"sv), HasSubstr("UTF-32"));
  EXPECT_THAT(error_in("field\0"sv), HasSubstr("1:6: error: unexpected zero byte"));
  EXPECT_EQ(error_in("\n# caf\xE9 noir"),
            "t.kern:2:6: error: the byte 0xE9 is not valid UTF-8; save the text as UTF-8\n"
            "# caf\uFFFD noir\n"
            "     ^");
  for (const char* bytes :
       {"\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x88"})
    EXPECT_THAT(error_in(bytes), HasSubstr("not valid UTF-8"));
}

TEST(Messages, CountColumnsInCodePoints) {
  EXPECT_EQ(error_in("field ρ, φφφ : f32[1]\nkernel Δ {\tρ = φφ }"),
            "t.kern:2:16: error: unknown name 'φφ'; did you mean 'φφφ'?\n"
            "kernel Δ { ρ = φφ }\n"
            "               ^");
}

TEST(Messages, ShowAWindowOfALongLine) {
  const std::string sum = repeated("u + ", 1000);
  EXPECT_THAT(error_in(storing(sum + "w + " + sum + "u")),
              EndsWith("unknown name 'w'\n..." + repeated("u + ", 20) + "w + " +
                       repeated("u + ", 14) + "...\n" + std::string(83, ' ') + "^"));
  EXPECT_LT(error_in(storing(std::string(100'000, 'w'))).size(), 400);
}

TEST(Messages, HoldNoControlCharacters) {
  EXPECT_THAT(error_in("w # \x1B[2J"), HasSubstr("\nw # \uFFFD[2J\n"));
}

TEST(Suggestions, AreCloseNamesOnly) {
  const std::string_view known[] = {"velocity", "beta", "alpha", "u", "zeta", "\u03BC"};
  const auto nearest = [&](std::string_view name) { return codegen::nearest_name(name, known); };
  EXPECT_EQ(nearest("alhpa"), "alpha");
  EXPECT_EQ(nearest("velocty"), "velocity");
  EXPECT_EQ(nearest("U"), "u");
  EXPECT_EQ(nearest("eta"), "beta");
  EXPECT_EQ(nearest("\u00B5"), "\u03BC");
  EXPECT_EQ(nearest("w"), std::nullopt);
  EXPECT_EQ(nearest("pressure"), std::nullopt);
}

TEST(Limits, LengthIsNotNesting) {
  constexpr std::size_t many = 100'000;
  const auto nodes = [](const std::string& value) {
    return parsed(storing(value)).kernels[0].graph.size();
  };
  EXPECT_EQ(nodes(repeated("u + ", many) + "u"), many + 1);
  EXPECT_EQ(nodes(repeated("-", many) + "p"), many + 1);
  EXPECT_EQ(nodes(repeated("u ** ", many) + "u"), many + 1);
  EXPECT_EQ(nodes(repeated("u < ", many) + "u"), many + 2);
  EXPECT_EQ(last_store(storing(repeated("1 + ", many) + "0")), "100000.f32");

  std::string lets = "p; let a0 = p";
  for (std::size_t at = 0; at < many; ++at)
    lets += fmt::format("; let a{0} = a{1} * a{1}", at + 1, at);
  EXPECT_EQ(nodes(fmt::format("{}; v = a{}", lets, many)), many + 1);
}

TEST(Limits, AConditionCountsOnlyTheVariablesThatItChanges) {
  std::string lines = "u";
  for (int at = 0; at < 3000; ++at)
    lines += fmt::format("; var a{0} = u; if u > {0} {{ a{0} = p }}", at);
  EXPECT_EQ(last_store(storing(lines + "; v = a7")), "select.f32(lt.bool(7.f32, u), p.f32, u)");
}

TEST(Limits, BracketsNest256Deep) {
  const auto nested = [](std::string_view opener, std::size_t depth) {
    return error_in(storing(repeated(opener, depth) + "u" + repeated(")", depth)));
  };
  EXPECT_EQ(nested("(", 256), "accepted");
  EXPECT_EQ(nested("sin(", 256), "accepted");
  EXPECT_THAT(nested("(", 257), HasSubstr("brackets are nested more than 256 deep"));
  EXPECT_THAT(nested("sin(", 100'000), HasSubstr("brackets are nested more than 256 deep"));
}

TEST(Limits, TextIsAtMost16MiB) {
  EXPECT_THAT(error_in(std::string((16 << 20) + 1, ' ')), HasSubstr("longer than 16 MiB"));
}

TEST(Limits, OffsetsReach1024) {
  EXPECT_EQ(last_store(storing("u[1024] + u[-1024]")), "add.f32(u[1024], u[-1024])");
  EXPECT_THAT(error_in(storing("u[-1025]")), HasSubstr("must be from -1024 to 1024, not -1025"));
  EXPECT_THAT(error_in(storing("u[2 ** 64]")), HasSubstr("must be from -1024 to 1024\n"));
}

TEST(Limits, ExactNumbersStaySmall) {
  std::string squares = "0; let a0 = 1 / 3";
  for (int at = 0; at < 64; ++at) squares += fmt::format("; let a{0} = a{1} * a{1}", at + 1, at);
  for (const std::string& value : std::initializer_list<std::string>{
           "1e999999999", "1e-99999999999999999999999", "9 ** 9 ** 9", "0.5 ** -1e30",
           "1 << 10 ** 30", std::string(100'000, '7'), squares})
    EXPECT_THAT(error_in(storing(value)), HasSubstr("needs more than 8192 bits"));
  EXPECT_EQ(last_store(storing("1." + std::string(100'000, '0'))), "1.f32");
}

TEST(Limits, OperationsCountAsWrittenAndAsExpanded) {
  const auto too_many = HasSubstr("more than 4 million operations");
  EXPECT_THAT(error_in(storing(std::string(4'000'001, '-') + "u")), too_many);
  EXPECT_THAT(error_in(storing(repeated("index(0) ** ", 20'000) + "index(0)")), too_many);
  EXPECT_THAT(
      error_in(storing("0; let big = 2 ** 8000; v = u" + repeated(" * (big < big)", 2'000))),
      too_many);
}

TEST(DamagedText, IsAcceptedOrRefusedWithAPlace) {
  const std::string whole = R"(field ρ, v : f32[2]; field f : i8[2](3); param p : u8 = 0x1F
      boundary ρ, f(1) axis 1 low = constant(2 * p)
      kernel k over [1:-1, ::2] { let a = ρ[1,0] ** 2 - 1.5e3; v += select(0 < a <= p, 1, a)
        f(2) = ~f[0,1](1) << 2 % p; reduce s = sum(uniform(1) // min(v, 1 / 3)) }
      step { k; swap ρ, v })";
  ASSERT_EQ(error_in(whole), "accepted");
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = whole;
    text.replace(random() % whole.size(), random() % 4, whole, random() % whole.size(),
                 random() % 4);
    ASSERT_THAT(error_in(text),
                testing::AnyOf("accepted", testing::AllOf(StartsWith("t.kern:"), EndsWith("^"))))
        << text;
  }
}

}  // namespace
}  // namespace kernport::test
