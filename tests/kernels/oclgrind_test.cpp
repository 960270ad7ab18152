// Fused sweeps and streaming in place on a simulator that sees stray accesses and data races.
#include "support/oclgrind.hpp"

#include <gmock/gmock.h>

#include "kernels/fused.hpp"
#include "kernels/seeds.hpp"
#include "kernels/streaming.hpp"

namespace kernport::test {
namespace {

TEST(Oclgrind, FindsNoRaceUntilBarriersAreTakenOut) {
  if (!std::filesystem::exists(Oclgrind::driver))
    GTEST_SKIP() << "there is no " << Oclgrind::driver;
  // Kernels without barriers must neither come from a cache nor stay in one.
  const TemporaryDirectory cache;
  set_variable("KERNPORT_CACHE_DIR", cache.path());
  const Oclgrind oclgrind;
  const auto agrees = [&](const std::string& text, const Shape& shape, const std::string& parts,
                          Storage storage = Storage::owned) {
    return agrees_with_reference(oclgrind.device(), {.text = text,
                                                     .shape = shape,
                                                     .schedule = "fuse=2," + parts,
                                                     .storage = storage,
                                                     .steps = 3,
                                                     .fused_steps = 2});
  };
  const std::string in_2d = "fused.lanes=2,fused.group=6,fused.tile=1,fused.march=4";
  const std::string in_3d = "fused.lanes=2,fused.group=4x4,fused.tile=2x2,fused.march=3";

  EXPECT_TRUE(agrees(stencil("f64[1]", "boundary u = mirror", star_1d), {43},
                     "fused.lanes=1,fused.group=12"));
  EXPECT_TRUE(agrees(stencil("f32[2]", "", star_2d), {11, 21}, in_2d, Storage::strided));
  EXPECT_TRUE(agrees(fdtd, {11, 21}, in_2d));
  EXPECT_TRUE(agrees(stencil("f32[3]", "boundary u = periodic", star_3d), {5, 9, 10}, in_3d));
  EXPECT_TRUE(agrees(stencil("f32[3]", "boundary u = constant(1)", box_3d), {8, 10, 11}, in_3d));
  EXPECT_EQ(oclgrind.complaints(), "");

  for (const std::uint64_t seed : seed_range(12)) {
    const Trial trial = streaming_trial(seed, seed % 2 == 0 ? Type::f32 : Type::i16);
    EXPECT_TRUE(agrees_with_reference(oclgrind.device(), trial));
    ASSERT_EQ(oclgrind.complaints(), "") << "seed " << seed << "\n" << trial.text;
  }

  set_variable("OCLGRIND_BUILD_OPTIONS", "-Dbarrier=mem_fence");
  EXPECT_FALSE(agrees(stencil("f32[2]", "boundary u = periodic", star_2d), {3, 9}, in_2d));
  EXPECT_THAT(oclgrind.complaints(), testing::HasSubstr("data race at local memory"));
}

}  // namespace
}  // namespace kernport::test
