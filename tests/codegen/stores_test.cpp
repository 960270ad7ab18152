// How stores at an offset are scheduled and lowered. tests/kernels judges what they compute.
#include "codegen/lower/lower.hpp"
#include "codegen/sample.hpp"
#include "codegen/schedule/any_shape.hpp"

namespace kernport::codegen {
namespace {

Templates with_vectors(const std::string& model) {
  return {{"grammar", "1"},
          {"model", model},
          {"vector.bytes", "16"},
          {"vector.load", "?"},
          {"vector.store", "?"}};
}

Templates with_subgroups() {
  Templates templates = with_vectors("groups");
  templates.insert({{"subgroup.size", "32"}, {"subgroup.shuffle", "?"}, {"subgroup.barrier", "?"}});
  return templates;
}

constexpr Shape plane = {512, 512, 1, 1};
constexpr std::string_view shifted =
    "field u : f32[2]; boundary u = periodic; kernel k { u[-2, 1] *= 2 }";

// The lanes of each store, in order, with 0 for a subgroup's barrier.
std::vector<int> widths_of_stores(const Templates& dialect, std::string_view schedule = "") {
  const Sample sample(shifted, plane, dialect);
  const Function function = lower(sample.task(), sample.plan(schedule)).front();
  std::vector<int> widths;
  for (const Statement& statement : function.body) {
    if (statement.kind == Statement::subgroup_barrier) widths.push_back(0);
    if (statement.kind == Statement::store)
      widths.push_back(function.graph[statement.operands[1]].lanes);
  }
  return widths;
}

TEST(StoresAtAnOffset, ShowInTheFootprint) {
  const Sample sample("field u, v : f32[2]; boundary * = periodic; kernel k { v[-2, 1] = u[3, 0] }",
                      plane, with_vectors("loops"));
  EXPECT_TRUE(sample.program.kernels[0].body.empty());
  EXPECT_EQ(sample.footprint.store_reach[0].low, 2);
  EXPECT_EQ(sample.footprint.store_reach[0].high, 0);
  EXPECT_EQ(sample.footprint.store_reach[1].high, 1);
  EXPECT_EQ(sample.footprint.reach[0].low + sample.footprint.reach[0].high, 5);
}

TEST(StoresAtAnOffset, AreWholeVectorsWhereItemsCanShuffle) {
  using Widths = std::vector<int>;
  EXPECT_EQ(widths_of_stores(with_subgroups(), "tile=1"), (Widths{0, 4, 1, 2, 1}));
  EXPECT_EQ(widths_of_stores(with_subgroups(), "tile=1,group=48"), (Widths{1, 2, 1}));
  EXPECT_EQ(widths_of_stores(with_vectors("groups"), "tile=1"), (Widths{1, 2, 1}));
}

TEST(StoresAtAnOffset, AreWholeVectorsInTheMiddleOfARowOfACpu) {
  EXPECT_EQ(widths_of_stores(with_vectors("loops")).back(), 4);
}

TEST(StoresAtAnOffset, LetAThreadReadBesideItsPlacesOnlyIfItHasTheWholeRow) {
  const Sample sample(shifted, plane, with_vectors("loops"));
  const Plan whole = sample.plan("group=512");
  EXPECT_TRUE(whole.whole_rows);
  EXPECT_FALSE(sample.plan("group=256").whole_rows);
  const Sample longer(shifted, {512, 1024, 1, 1}, with_vectors("loops"));
  EXPECT_FALSE(suits(whole, longer.task(), {}));
  EXPECT_TRUE(suits(for_ragged_shapes(whole), longer.task(), {}));
}

TEST(ManyStreams, GetOneShortRowAnItemInWholeSubgroups) {
  for (const auto& [type, lanes] : {std::pair{"f16", 4}, {"f32", 2}, {"f64", 2}}) {
    const std::string text = std::string("field f : ") + type + R"([2](9); boundary f = periodic
      kernel k { for i in range(9) { f[i // 3 - 1, i % 3 - 1](i) *= 2 } })";
    const Schedule schedule = Sample(text, {500, 500, 1, 1}, with_subgroups()).plan().schedule;
    EXPECT_EQ(schedule.lanes, lanes);
    EXPECT_EQ(items_of(schedule.tile), 1);
    EXPECT_EQ(items_of(schedule.group), 128);
  }
}

}  // namespace
}  // namespace kernport::codegen
