// Which names the builder takes, and what it refuses.
#include "api/builder/one_kernel.hpp"

namespace kernport::test {
namespace {

static_assert(!std::is_assignable_v<Field, Field>, "f(0) = f(1) would store nothing");
static_assert(!std::is_assignable_v<Field&, Expr>, "nor would u = u + 1");
static_assert(!std::is_assignable_v<KernelBuilder::Target, KernelBuilder::Target>);
static_assert(!std::is_convertible_v<Expr, bool>, "`if (u > 0)` cannot depend on a cell");

TEST(Builder, TakesAnyIdentifierAsAName) {
  Builder b;
  const Field rho = b.field("ρ", f32[1]), local = b.field("local", f32[1]);
  b.kernel("Δ")[rho] = local + b.param("_φ2", 1);
  EXPECT_THAT(unwrap(b.program()).kernels(), ElementsAre("Δ"));
}

TEST(Builder, DoesNotLetANameBecomeSyntax) {
  const std::string bad_names[] = {
      "",    "a b",  "a, b",    "2a",       "a#",   "a\nb",     "a : f32[1]\nfield b",
      "let", "step", "a\u00a0", "a\u2212b", "\xff", {"a\0b", 3}};
  for (const std::string& name : bad_names) {
    Builder with[4];
    with[0].field(name, f32[1]);
    with[1].param(name, 1);
    with[2].kernel(name);
    with[3].kernel("k").reduce(name, sum(1));
    for (const Builder& b : with)
      EXPECT_TRUE(failed_with(b.text(), Status::bad_input, {"cannot name"})) << name;
  }
}

TEST_F(OneKernel, RefusesABuiltInThatAUsersNameHides) {
  k[u] = b.param("pi", 3);
  EXPECT_OK(b.program());
  k[v] = pi();
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"kernel 'k'", "'pi'", "hidden"}));
}

TEST_F(OneKernel, RefusesAnExprWithNoValue) {
  Expr total;
  total += v;
  k[u] = total;
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"before it has a value"}));
}

TEST_F(OneKernel, NamesOfOneBuilderAreRefusedByAnother) {
  const Expr rate = b.param("rate", 1);
  Builder other[6];
  for (Builder& each : other) each.field("u", f64[1]);
  other[0].kernel("k").reduce("r", sum(u));
  other[1].kernel("k").reduce("r", sum(rate));
  other[2].kernel("k")[u] = 1;
  other[3].boundary(u, periodic);
  other[4].step(k);
  other[5].step(swap(u, v));
  for (const Builder& each : other)
    EXPECT_TRUE(failed_with(each.text(), Status::bad_input, {"another builder"}));
}

TEST_F(OneKernel, TheParsersErrorsComeThroughTheSameResult) {
  k[u] = v[{1, 0}];
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"<builder>:", "u = v[1,0]"}));
}

}  // namespace
}  // namespace kernport::test
