// What declarations, boundaries, kernels and blocks become.
#include <bit>

#include "language/inspect.hpp"

namespace kernport::test {
namespace {

using namespace codegen;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::VariantWith;

constexpr std::nullopt_t none = std::nullopt;

auto is_field(const char* name, Type type, int components) {
  return FieldsAre(name, type, components, 0, main_grid, false);
}

TEST(Declarations, ComeInAnyOrder) {
  const Program program = parsed(R"(
      step { k }
      kernel k { f(18) = a * alpha }
      param alpha = 1 / 4
      field a, b : u8[2]
      field f : f16[2](19))");
  EXPECT_EQ(program.rank, 2);
  EXPECT_THAT(program.fields, ElementsAre(is_field("a", Type::u8, 0), is_field("b", Type::u8, 0),
                                          is_field("f", Type::f16, 19)));
  EXPECT_THAT(program.kernels[0].stores,
              ElementsAre(FieldsAre(2, 18, testing::_, PerAxis<int>{}, 0)));
  EXPECT_THAT(program.warnings, IsEmpty());
}

TEST(Declarations, ADefaultIsAConstantOfTheWidenedType) {
  const Program program = parsed(R"(
      field u : f32[1]
      param a = 1 / 10;  param b : f16 = 0.1;  param c : i8 = -1;  param d : bool = true
      param e = -1.0 / 0.0)");
  EXPECT_THAT(program.parameters,
              ElementsAre(FieldsAre("a", none, std::bit_cast<std::uint64_t>(0.1)),
                          FieldsAre("b", Type::f16, std::bit_cast<std::uint32_t>(0.0999755859375F)),
                          FieldsAre("c", Type::i8, 0xFFFFFFFF), FieldsAre("d", Type::boolean, 1),
                          FieldsAre("e", none, 0xFFF0000000000000)));
}

TEST(Declarations, OnlyKeywordsAreReserved) {
  EXPECT_EQ(last_store(R"(
      field int, local, ρ, 密度, u₀, axis, low, sin, f32, true : f32[1]
      boundary axis, low axis 0 low = periodic
      kernel ρ { int = local + ρ + 密度 + u₀ + sin + f32 + true })"),
            "add.f32(add.f32(add.f32(add.f32(add.f32(add.f32(local, ρ), 密度), u₀), sin), f32), "
            "true)");
}

TEST(Kernels, ListEachAccessOnceWhetherNeededOrNot) {
  const Kernel kernel = parsed(R"(
      field f : f32[2](3);  field u : f32[2]
      kernel k { let r = 2; let unused = f[r, -r](r - 1); u = f[0,0](1) + f(1) + f(0) })")
                            .kernels[0];
  EXPECT_THAT(kernel.sources,
              ElementsAre(FieldsAre(0, 1, testing::_), FieldsAre(0, 0, testing::_)));
  EXPECT_THAT(kernel.accesses,
              ElementsAre(FieldsAre(0, PerAxis<int>{2, -2}), FieldsAre(0, PerAxis<int>{}),
                          FieldsAre(1, PerAxis<int>{})));
}

TEST(Kernels, KeepOnlyTheLastStoreAndNoteWhatIsReadAfterTheFirst) {
  const Program program = parsed("field a, b, c : i32[1]; kernel k { b += a; b *= c; b -= c }");
  const Kernel& kernel = program.kernels[0];
  ASSERT_EQ(kernel.stores.size(), 1);
  EXPECT_EQ(show(program, kernel, kernel.stores[0].value), "sub.i32(mul.i32(add.i32(b, a), c), c)");
  EXPECT_THAT(kernel.read_after_store, ElementsAre(1, 2));
}

TEST(Kernels, MayStoreOneComponentAndReadAnotherFromANeighbour) {
  EXPECT_EQ(last_store("field f : f32[1](2); kernel k over [1:] { f(0) = f[-1](1) }"), "f[-1](1)");
}

TEST(Kernels, NameTheNodesOfTheirLets) {
  const Program program = parsed(R"(
      field u : f32[1];  param p = 1
      kernel k { let two = 2; let weak = -p; let typed = u * two; u = typed + weak })");
  const Kernel& kernel = program.kernels[0];
  std::vector<std::string> names;
  for (const auto& [expr, name] : kernel.names)
    names.push_back(name + " = " + show(program, kernel, expr));
  EXPECT_THAT(names, ElementsAre("weak = neg.f32(p.f32)", "typed = mul.f32(u, 2.f32)"));
}

TEST(Kernels, TakePythonsSlices) {
  const Program program = parsed(R"(
      field u : f32[4]
      kernel a over [1:-1, ::2, 2 * 3::-1] {}
      kernel b over [3, -1, -2, :10 ** 30,] {}
      kernel c {})");
  EXPECT_THAT(program.kernels[0].over.value(),
              ElementsAre(FieldsAre(1, -1, 1, false), FieldsAre(none, none, 2, false),
                          FieldsAre(6, none, -1, false), FieldsAre(none, none, 1, false)));
  EXPECT_THAT(program.kernels[1].over.value(),
              ElementsAre(FieldsAre(3, 4, 1, true), FieldsAre(-1, none, 1, true),
                          FieldsAre(-2, -1, 1, true), FieldsAre(none, (1LL << 62) - 1, 1, false)));
  EXPECT_FALSE(program.kernels[2].over);
}

TEST(Reductions, HaveTheTypeOfTheirExpressionAndMayBeShared) {
  const Program program = parsed(R"(
      field h : f16[1]
      kernel a { reduce s = sum(h); reduce n = product(h > 0); reduce cells = min(1) }
      kernel b { let s = h * h; reduce s = max(s) })");
  EXPECT_THAT(program.totals,
              ElementsAre(FieldsAre("s", Type::f32, none), FieldsAre("n", Type::i32, none),
                          FieldsAre("cells", Type::i64, none)));
  EXPECT_THAT(program.kernels[0].reductions, ElementsAre(FieldsAre(0, Reducer::sum, testing::_),
                                                         FieldsAre(1, Reducer::product, testing::_),
                                                         FieldsAre(2, Reducer::min, testing::_)));
  EXPECT_THAT(program.kernels[1].reductions, ElementsAre(FieldsAre(0, Reducer::max, testing::_)));
}

TEST(Boundaries, ALaterLineOverridesAnEarlierOne) {
  const Kernel kernel = parsed(R"(
      field u, v, out : f32[2];  field f : f32[2](2)
      boundary v = mirror
      boundary *=periodic
      boundary u, f axis 1 = nearest
      boundary f(1) axis 0 high = reflect
      boundary * axis 1 low = mirror
      kernel k { out = u[1,0] + v[1,0] + f[1,0](0) + f[1,0](1) })")
                            .kernels[0];
  std::vector<std::array<Rule::Kind, 4>> sides;
  for (const auto& [field, component, rules] : kernel.sources)
    sides.push_back({rules[0].low.kind, rules[0].high.kind, rules[1].low.kind, rules[1].high.kind});
  using enum Rule::Kind;
  EXPECT_THAT(sides, ElementsAre(ElementsAre(periodic, periodic, mirror, nearest),
                                 ElementsAre(periodic, periodic, mirror, periodic),
                                 ElementsAre(periodic, periodic, mirror, nearest),
                                 ElementsAre(periodic, reflect, mirror, nearest)));
}

TEST(Boundaries, ValuesHaveTheAccessesTypeAndAConstantIsFirstRoundedToTheFields) {
  const auto value_of = [](const std::string& type, const std::string& rule) {
    const Program program =
        parsed("field u : " + type + "[1]; field out : f64[1]; param p = 1; param n : i32 = 1\n" +
               "boundary u = " + rule + "; kernel k { out = u[1] }");
    const Kernel& kernel = program.kernels[0];
    return show(program, kernel, kernel.sources[0].rules[0].high.value);
  };
  EXPECT_EQ(value_of("f16", "constant(0.1)"), "f32(f16(0.099975586.f32))");
  EXPECT_EQ(value_of("f16", "constant(p)"), "f32(f16(p.f32))");
  EXPECT_EQ(value_of("f16", "dirichlet(0.1)"), "0.1.f32");
  EXPECT_EQ(value_of("f64", "neumann(-p)"), "neg.f64(p.f64)");
  EXPECT_EQ(value_of("f32", "neumann(n / 3)"), "div.f32(f32(n.i32), 3.f32)");
  EXPECT_EQ(value_of("u8", "neumann(-1)"), "-1.i32");
  EXPECT_EQ(value_of("bool", "constant(true)"), "1.bool");
}

TEST(Boundaries, AStarMayCoverFieldsThatMeetNoEdge) {
  EXPECT_EQ(last_store(R"(
      field u, v : f32[1];  field mask : bool[1]
      boundary * = dirichlet(0.5)
      kernel k { v = mask * u[1] })"),
            "mul.f32(f32(mask), u[1])");
}

TEST(Blocks, ListKernelsAndSwaps) {
  const Program program = parsed(R"(
      field u, v : f32[1];  kernel a {};  kernel b {}
      finish { a }  step { b; swap v, u
                           b })");
  EXPECT_THAT(program.init, IsEmpty());
  EXPECT_THAT(program.step,
              ElementsAre(VariantWith<Call>(FieldsAre(1)), VariantWith<Swap>(FieldsAre(1, 0)),
                          VariantWith<Call>(FieldsAre(1))));
  EXPECT_THAT(program.finish, ElementsAre(VariantWith<Call>(FieldsAre(0))));
}

TEST(Blocks, OnlyWithNoneAtAllAreTheKernelsTheStep) {
  const std::string text = "field u : f32[1]; kernel a {}; kernel b {}\n";
  EXPECT_THAT(parsed(text).step,
              ElementsAre(VariantWith<Call>(FieldsAre(0)), VariantWith<Call>(FieldsAre(1))));
  EXPECT_THAT(parsed(text + "init {}").step, IsEmpty());
}

TEST(Warnings, AMissingBoundaryNamesTheFieldOnce) {
  const std::string fields = "field u, v : f32[2]\nboundary u axis 1 low = nearest\n";
  EXPECT_EQ(parsed(fields + "kernel k { v = u[0,-1] + u[0,1] + u[1,0] }").warnings,
            "t.kern:3:26: warning: 'u' has no boundary rule on the high side of axis 1, so kernel "
            "'k' leaves the cells there as they are; add a 'boundary', or name the cells with "
            "'over'\n"
            "kernel k { v = u[0,-1] + u[0,1] + u[1,0] }\n"
            "                         ^\n");
  EXPECT_THAT(parsed(fields + "kernel k { v = u[0,-1] }").warnings, IsEmpty());
  EXPECT_THAT(parsed(fields + "kernel k over [:-1] { v = u[1,0] }").warnings, IsEmpty());
}

TEST(Warnings, ACaretThatLooksLikeAPower) {
  const auto warnings = [](const std::string& value) {
    return parsed("field i : i32[1]; kernel k { i = " + value + " }").warnings;
  };
  EXPECT_THAT(warnings("i ^ 2 + 1"), HasSubstr("'^' is exclusive or; for a power write '** 2'"));
  EXPECT_THAT(warnings("i ^ 0x2 ^ 1 ^ 255 ^ i"), IsEmpty());
  EXPECT_THAT(warnings(repeated("i ^ 2 ^ ", 25) + "i"),
              testing::EndsWith("t.kern: 5 more warnings\n"));
}

TEST(Warnings, ALiteralThatOverflowsItsFloat) {
  EXPECT_THAT(parsed("field u : f32[1]; kernel k { u = u * 1e39 }").warnings,
              HasSubstr("1:38: warning: this number is too large for f32, and becomes infinity"));
}

}  // namespace
}  // namespace kernport::test
