// An Expr is computed once, where it was made, however often and wherever it is used.
#include "api/builder/one_kernel.hpp"

namespace kernport::test {
namespace {

TEST_F(OneKernel, NamesSharedValuesAndAvoidsTheUsersNames) {
  const Expr gap = v - w;
  k[u] = gap * gap;
  b.param("t1", 0);
  b.field("t2", f64[1]);
  k.reduce("t3", sum(gap));
  EXPECT_EQ(body(), "  let t4 = v - w\n  u = t4 * t4\n  reduce t3 = sum(t4)\n");
}

TEST_F(OneKernel, DrawsOnceForEachCallThatWasWritten) {
  const Expr draw = uniform(1);
  k[u] = draw - draw;  // NOLINT(misc-redundant-expression)
  k[v] = uniform(1) - uniform(1);
  EXPECT_THAT(outcome(), ElementsAre(0, testing::Ne(0), 5));
}

TEST_F(OneKernel, DrawsBeforeALoopWhatWasWrittenBeforeIt) {
  const Expr once = uniform(1);
  k.for_(0, 3, [&](const Expr&) {
    const Expr each_round = normal(2);
    k.for_(0, 4, [&](const Expr&) { k[u] += once + each_round + uniform(3); });
  });
  EXPECT_EQ(body(), R"(  let t1 = uniform(1)
  for t2 in loop(0, 3, 1) {
    let t3 = normal(2)
    for t4 in loop(0, 4, 1) {
      u += t1 + t3 + uniform(3)
    }
  }
)");
}

TEST_F(OneKernel, AnExprKeepsWhatTheFieldsHeldWhenItWasMade) {
  const Expr old_u = u, total = u + v;
  k[u] = v;
  k[v] = old_u;
  k[w] = total;
  EXPECT_THAT(outcome(), ElementsAre(3, 2, 5));
}

TEST_F(OneKernel, AFieldIsReadAnewAfterEachStore) {
  k[u] = u * 10;
  const Expr middle = u + 1;
  k[u] += u;
  k[v] = middle;
  k[w] = u + 1;
  EXPECT_THAT(outcome(), ElementsAre(40, 21, 41));
}

TEST_F(OneKernel, EachKernelComputesASharedExprForItself) {
  const Expr twice = 2 * u;
  k[u] = twice;
  b.kernel("again")[v] = twice;
  EXPECT_THAT(outcome(), ElementsAre(4, 8, 5));
}

TEST_F(OneKernel, ASumOf100000TermsIsFlat) {
  Expr total = v;
  for (int term = 1; term < 100'000; ++term) total += w;
  k[u] = total;
  EXPECT_EQ(body().find_first_of("(l"), std::string::npos) << "a bracket or a let";
  EXPECT_OK(b.program());
}

TEST_F(OneKernel, DeepNestingBecomesLets) {
  Expr horner = v;
  double expected = 3;
  for (int term = 0; term < 300; ++term) {
    horner = w + 0.5 * -horner;
    expected = 5 + 0.5 * -expected;
  }
  k[u] = horner;
  EXPECT_EQ(outcome()[0], expected);
}

TEST_F(OneKernel, RepeatedSharingNeitherExplodesNorOverflowsTheStack) {
  Expr square = v;
  for (int round = 0; round < 50'000; ++round) square = square * square;
  k[u] = square;
  EXPECT_THAT(body(), testing::EndsWith("  u = t49999 * t49999\n"));
}

TEST_F(OneKernel, ASharedExprIsNamedInTheInnermostBlockThatHoldsItsUses) {
  const Expr outer = v * w, inner = v + w;
  k.if_(
      u > 0, [&] { k[u] = outer + inner * inner; }, [&] { k[u] = outer; });
  EXPECT_EQ(body(), R"(  let t1 = v * w
  if u > 0 {
    let t2 = v + w
    u = t1 + t2 * t2
  } else {
    u = t1
  }
)");
}

TEST_F(OneKernel, AnExprKeepsItsValueThroughLoopsAndBranches) {
  const Place total = k.var(f64, 1);
  const Expr first = total, old_v = v;
  k.for_(0, 3, [&](const Expr& round) {
    const Expr before = total;
    k[total] += first + round;
    k[w] = before;
  });
  k.while_([&] { return total < 50; }, [&] { k[total] *= 2; });
  k.if_(u > 0, [&] { k[v] = total; });
  k[u] = old_v;
  EXPECT_THAT(outcome(), ElementsAre(3, 56, 4));
}

TEST_F(OneKernel, SkipsRoundsAndTestsVectors) {
  k.for_(0, 5, [&](const Expr& round) {
    k.if_(any(vec({1, 3}) == round), [&] { k.continue_(); });
    k[u] += round;
    k[v] += all(vec({0, 1}) < round);
  });
  EXPECT_THAT(outcome(), ElementsAre(8, 5, 5));
}

TEST_F(OneKernel, RefusesAnExprOutsideTheBlockThatMadeIt) {
  Expr inside;
  k.if_(u > 0, [&] { inside = v + 1; });
  k[w] = inside;
  EXPECT_TRUE(failed_with(b.text(), Status::bad_input, {"made in a block"}));
}

TEST(Builder, KeepsReadsAndSubgroupOperationsWhereTheyWereMade) {
  Builder b;
  const Field u = b.field("u", i64[1]);
  const KernelBuilder k = b.kernel("k").group(32);
  const Place tile = k.shared(i64[32]);
  k[tile[local_index(0)]] = k.subgroup_scan(index(0)) + group_index(0);
  k.barrier();
  const Expr opposite = tile[31 - subgroup_index()];
  k.barrier();
  const Expr all = k.subgroup_sum(1) + k.subgroup_shuffle(index(0), 5);
  k.if_(index(0) < 2, [&] { k[u] = opposite + all; });
  EXPECT_THAT(unwrap(b.text()), HasSubstr("t1[31 - subgroup_index()]\n  barrier\n"));

  const Simulation sim = unwrap(b.load({3}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<std::int64_t>("u")), ElementsAre(496 + 37, 465 + 37, 0));
}

}  // namespace
}  // namespace kernport::test
