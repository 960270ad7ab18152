// Each kind of program fuses when told to, and leaves the reference's bits in every field.
#include "kernels/fused.hpp"

#include <gmock/gmock.h>

#include "kernels/seeds.hpp"
#include "support/random/programs.hpp"

namespace kernport::test {
namespace {

class Fused : public KernelTest {
 protected:
  // Each test has a schedule of its own, which is the same in every run.
  testing::AssertionResult fuses(const FusedCase& fused) const {
    std::uint64_t seed = 0;
    for (const char* letter = testing::UnitTest::GetInstance()->current_test_info()->name();
         *letter != '/'; ++letter)
      seed = 31 * seed + std::uint64_t(*letter);
    Dice dice(seed);
    return agrees_with_reference(device(), fused_trial(dice, device(), fused));
  }

  testing::AssertionResult fuses_by_default(const std::string& text, const Shape& shape,
                                            std::uint64_t depth) const {
    return agrees_with_reference(device(), {.text = text,
                                            .shape = shape,
                                            .schedule = "fuse=" + std::to_string(depth),
                                            .steps = depth + 1,
                                            .fused_steps = depth});
  }
};
KERNPORT_ON_EVERY_BACKEND(Fused);

TEST_P(Fused, StarIn3D) {
  EXPECT_TRUE(fuses({stencil("f32[3]", "boundary u = periodic", star_3d), 3}));
}

TEST_P(Fused, APeriodicRowThatFitsOneBlock) {
  EXPECT_TRUE(fuses_by_default(stencil("f32[3]", "boundary u = periodic", box_3d), {5, 7, 32}, 2));
}

TEST_P(Fused, BoxIn3D) {
  EXPECT_TRUE(fuses({stencil("f64[3]", "boundary u = constant(2)", box_3d), 3, 1, 2}));
}

TEST_P(Fused, RadiusAboveOneWithEveryRule) {
  const std::string text = R"(
    field u, v, next_u, next_v : f32[2]
    boundary u axis 0 low = nearest;  boundary u axis 0 high = dirichlet(1)
    boundary u axis 1 low = mirror;   boundary u axis 1 high = neumann(0.5)
    boundary v axis 0 = periodic
    boundary v axis 1 low = reflect;  boundary v axis 1 high = constant(3)
    kernel update {
      next_u = 0.6 * u[-2,-2] + 0.4 * v[2,-2]
      next_v = 0.7 * u[2,1] + 0.3 * v[-1,2]
    }
    step { update; swap u, next_u; swap v, next_v })";
  EXPECT_TRUE(fuses({text, 2, 2, 2}));
}

TEST_P(Fused, NoRuleLeavesTheEdgesOfTheCallersArrays) {
  EXPECT_TRUE(fuses({stencil("f32[2]", "", star_2d), 2, 1, 3, Storage::dense}));
}

TEST_P(Fused, WaveWithThreeTimeLevelsAndACoefficientField) {
  const std::string text = R"(
    field previous, u, next, velocity : f32[2]
    boundary u = periodic
    kernel propagate {
      next = 2 * u - previous + velocity * velocity / 200 * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4 * u)
    }
    step { propagate; swap previous, u; swap u, next })";
  EXPECT_TRUE(fuses({text, 2, 1, 4}));
}

TEST_P(Fused, FdtdWithSeveralKernelsAndASourceThatCountsSteps) { EXPECT_TRUE(fuses({fdtd, 2})); }

TEST_P(Fused, NonLinearGrayScottInComponents) {
  const std::string text = R"(
    field c, next : f64[2](2)
    boundary c = periodic
    kernel react {
      let u = c(0); let v = c(1)
      let reaction = u * v * v / 1000
      next(0) = u + 0.2 * (c[-1,0](0) + c[1,0](0) + c[0,-1](0) + c[0,1](0) - 4 * u) - reaction
      next(1) = v + 0.1 * (c[-1,0](1) + c[1,0](1) + c[0,-1](1) + c[0,1](1) - 4 * v) + reaction
    }
    step { react; swap c, next })";
  EXPECT_TRUE(fuses({text, 2, 1, 2, Storage::strided}));
}

TEST_P(Fused, IntegerCellsWrapAtEveryTimeLevel) {
  EXPECT_TRUE(fuses({stencil("u8[1]", "boundary u = periodic", "(5 * u[-1] + u[1]) // 3"), 1}));
}

TEST_P(Fused, HalvesRoundAtEveryTimeLevel) {
  EXPECT_TRUE(fuses({stencil("f16[1]", "boundary u = reflect", star_1d), 1}));
}

TEST_P(Fused, ScratchFieldsRandomNumbersAndReductions) {
  const std::string text = R"(
    field u, flux : f32[1]
    boundary * = nearest
    kernel measure { flux = u[1] - u + uniform(5); reduce steepest = max(flux) }
    kernel move { u += 0.25 * (flux - flux[-1]) }
    step { measure; move })";
  EXPECT_TRUE(fuses({text, 1, 1, 5}));
}

// Nothing is overwritten unread, so these runs may end on a sweep.
TEST_P(Fused, AnyStepCount) {
  const std::string text = R"(
    field u, v : u32[1]
    boundary * = periodic
    kernel there { v += 3 * u[1] + u32(iteration()) }
    kernel back { u += v[-1] }
    step { there; back })";
  for (std::uint64_t steps = 0; steps <= 7; ++steps)
    EXPECT_TRUE(agrees_with_reference(device(), {.text = text,
                                                 .shape = {77},
                                                 .schedule = "fuse=3,fused.lanes=1,fused.group=16",
                                                 .steps = steps,
                                                 .fused_steps = steps / 3 * 3}));
}

TEST_P(Fused, ShapesSmallerThanTheHalo) {
  const std::string rules = "boundary u = periodic; boundary u axis 0 = dirichlet(1)";
  for (const Shape& shape : {Shape{1, 1}, Shape{2, 3}})
    EXPECT_TRUE(agrees_with_reference(device(), {.text = stencil("f32[2]", rules, star_2d),
                                                 .shape = shape,
                                                 .schedule = "fuse=4,fused.lanes=1,fused.tile=1",
                                                 .steps = 5,
                                                 .fused_steps = 4}));
}

TEST_P(Fused, SixteenStepsIn1DWithTheDefaultSchedule) {
  EXPECT_TRUE(fuses_by_default(stencil("f32[1]", "boundary u = periodic", star_1d), {4500}, 16));
}

TEST_P(Fused, EightStepsIn2DWithTheDefaultSchedule) {
  EXPECT_TRUE(fuses_by_default(stencil("f64[2]", "boundary u = periodic", star_2d), {40, 300}, 8));
}

TEST_P(Fused, RadiusFourIn3DWithTheDefaultSchedule) {
  const std::string update =
      "0.3 * u[-4,0,0] + 0.25 * u[4,0,0] + 0.2 * u[0,-4,0] + 0.12 * u[0,4,0] + 0.08 * u[0,0,-4] + "
      "0.05 * u[0,0,4]";
  EXPECT_TRUE(
      fuses_by_default(stencil("f32[3]", "boundary u = periodic", update), {19, 30, 64}, 2));
}

TEST_P(Fused, TheseChecksFailIfNothingFusesOrTheSweepsHaveNoWork) {
  Trial trial{.text = "field u, v : i32[1]; kernel copy { v = u }",
              .shape = {9},
              .schedule = "fuse=1",
              .steps = 3,
              .fused_steps = 2};
  EXPECT_THAT(agrees_with_reference(device(), trial).message(), testing::HasSubstr("0 steps were"));
  trial.schedule = "fuse=2";
  EXPECT_THAT(agrees_with_reference(device(), trial).message(), testing::HasSubstr("no work"));
}

using RandomFused = SeededTest;
KERNPORT_FOR_SEEDS(RandomFused, 3);

TEST_P(RandomFused, AgreesWithTheReference) {
  // The periods share no factor, so that a few seeds see each choice and many see each mixture.
  const int rank = 3 - int(seed() % 3);
  const int depth = 2 + int(seed() % 4);
  const auto storage = Storage(seed() % 5 % 3);

  Dice dice(seed());
  // In three dimensions a wide halo makes a grid too large for the reference.
  const int reach = dice.between(1, rank == 3 ? 5 / depth : 3);
  const std::string text = random_time_loop(dice, rank, type_at(5 * seed() + 2), reach);
  const FusedCase fused{text, rank, reach, depth, storage, dice.pick({2, 4, 4, 8})};
  EXPECT_TRUE(agrees_with_reference(device(), fused_trial(dice, device(), fused)))
      << "seed " << seed();
}

}  // namespace
}  // namespace kernport::test
