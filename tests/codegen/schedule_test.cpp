// Schedules: as users name them, and as they are chosen.
#include "codegen/sample.hpp"
#include "codegen/schedule/any_shape.hpp"

namespace kernport::codegen {
namespace {

using test::failed_with;

const Templates gpu = {{"grammar", "1"}, {"model", "groups"}, {"vector.bytes", "16"}};
const Templates cpu = {{"grammar", "1"}, {"model", "loops"}, {"vector.bytes", "32"}};

constexpr std::string_view star = R"(
  field u, v : f32[3]
  boundary u = periodic
  kernel k { v = u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1] })";
constexpr Shape cube = {512, 512, 512, 1};

TEST(ScheduleText, ReadsBackAsItIsPrinted) {
  const Sample sample(star, cube, gpu);
  const std::string text = "lanes=2,group=1x8x32,tile=4x2,resident=3,stream=1";
  EXPECT_EQ(to_string(sample.plan(text).schedule, 3), text);
}

TEST(ScheduleText, MistakesAreNamed) {
  EXPECT_TRUE(failed_with(parse_schedule("lane=4"), Status::bad_input, {"'lane'", "lanes"}));
  EXPECT_TRUE(failed_with(parse_schedule("lanes=3"), Status::bad_input, {"power of two"}));
  EXPECT_TRUE(failed_with(parse_schedule("lanes"), Status::bad_input, {"whole number"}));
  EXPECT_TRUE(failed_with(parse_schedule("tile=0x2"), Status::bad_input, {"'0x2'"}));
  EXPECT_TRUE(failed_with(parse_schedule("tile=64x64"), Status::bad_input, {"4096 rows"}));
  EXPECT_TRUE(failed_with(parse_schedule("group=1x1x1x1x1"), Status::bad_input, {"four"}));
}

TEST(Choice, IgnoresNamesAndWeights) {
  const Sample renamed(R"(
    field a, b : f32[3]
    boundary a = constant(2)
    kernel other { b = 3 * a[-1,0,0] - a[1,0,0] + a[0,-1,0] * a[0,1,0] + a[0,0,-1] + a[0,0,1] })",
                       cube, gpu);
  EXPECT_EQ(renamed.plan(), Sample(star, cube, gpu).plan());
}

TEST(Choice, GivesAWorkItemSixteenBytesOfSeveralPlanes) {
  const Plan plan = Sample(star, cube, gpu).plan();
  EXPECT_EQ(plan.schedule.lanes, 4);
  EXPECT_GT(plan.schedule.tile[0], 1);
  EXPECT_EQ(plan.index, Type::i32);
  EXPECT_FALSE(plan.partial_tiles || plan.partial_vectors);
}

TEST(Choice, KeepsTheTileDeepBesideFieldsThatNoNeighbourReads) {
  const Sample wave(R"(
    field u, before, a, b : f32[3]
    boundary u = periodic
    kernel k { before += a * u + b * laplacian(u, order = 8) })",
                    cube, gpu);
  EXPECT_EQ(wave.plan().schedule.tile, (PerAxis<int>{8, 2, 1, 1}));
  EXPECT_EQ(wave.plan().schedule.resident, 3);
}

TEST(Choice, LeavesAWideWindowOfPlanesAllTheRegisters) {
  const Sample wide(
      "field u, v : f32[3]; boundary u = periodic; kernel k { v = laplacian(u, order = 8) }", cube,
      gpu);
  EXPECT_EQ(wide.plan().schedule.resident, 0);
}

TEST(Choice, LoadsNoVectorThatOtherCellsStoreTo) {
  const auto lanes = [](const std::string& kernel) {
    return Sample("field u : f32[3](2); kernel k " + kernel, cube, gpu).plan().schedule.lanes;
  };
  EXPECT_EQ(lanes("over [:, :, 1:3] { u(0) -= u[0,0,2](0) }"), 1);
  EXPECT_EQ(lanes("over [:, :, 1:3] { u(0) -= u[0,0,2](1) }"), 4);
  EXPECT_EQ(lanes("over [:, 1:3, 1:3] { u(0) -= u[0,2,0](0) }"), 4);
}

TEST(Choice, FitsTheIndicesOfAGatherInAVectorOfACpu) {
  constexpr std::string_view text =
      "field u : f32[3]; array a : f32[9]; kernel k { u = a[index(2)] }";
  EXPECT_EQ(Sample(text, cube, cpu).plan().schedule.lanes, 4);
}

TEST(Choice, WidensIndicesForLargeArrays) {
  EXPECT_EQ(Sample(star, {1291, 1291, 1291, 1}, gpu).plan().index, Type::i64);
}

TEST(Choice, UsesOnlyTheLanesThatAreAligned) {
  Sample sample(star, cube, gpu);
  sample.geometry.layouts[0].aligned_lanes = 2;
  EXPECT_EQ(sample.plan("lanes=8").schedule.lanes, 2);
  sample.geometry.layouts[1].strides[2] = -1;
  EXPECT_EQ(sample.plan("lanes=8").schedule.lanes, 1);
}

TEST(Choice, StreamsAndPrefetchesOnlyWhatOutgrowsTheCache) {
  const Schedule large = Sample(star, cube, cpu).plan().schedule;
  const Schedule small = Sample(star, {64, 64, 64, 1}, cpu).plan().schedule;
  EXPECT_TRUE(large.stream && large.prefetch > 0);
  EXPECT_FALSE(small.stream || small.prefetch > 0);
}

TEST(Choice, LetsSmallShapesShareTheirCode) {
  for (const Templates& dialect : {gpu, cpu})
    EXPECT_EQ(Sample(star, {5, 7, 20, 1}, dialect).plan(),
              Sample(star, {11, 3, 36, 1}, dialect).plan());
}

TEST(AnyShape, EachLooserPlanSuitsMore) {
  const Plan exact = Sample(star, cube, gpu).plan();
  const Sample ragged(star, {511, 513, 257, 1}, gpu);
  const Sample flat(star, {1, 513, 257, 1}, gpu);
  EXPECT_TRUE(suits(exact, Sample(star, {64, 100, 128, 1}, gpu).task(), {}));
  EXPECT_FALSE(suits(exact, ragged.task(), {}));
  EXPECT_TRUE(suits(for_ragged_shapes(exact), ragged.task(), {}));
  EXPECT_FALSE(suits(for_ragged_shapes(exact), flat.task(), {}));
  EXPECT_TRUE(suits(for_anything(exact), flat.task(), {}));
}

}  // namespace
}  // namespace kernport::codegen
