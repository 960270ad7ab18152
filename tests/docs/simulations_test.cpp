// Simulations, in the README, library.md and checkpoints.md.
#include <algorithm>

#include "docs/c_fragments.h"
#include "docs/fragment.hpp"

namespace docs {
namespace {

namespace readme {
const std::string& text = block("README/kernport.kern");
#include "README/in-your-program.cpp"
}  // namespace readme

TEST(Readme, SpreadsHeatEvenly) {
  std::vector<double> u(16 * 16 * 16);
  u[0] = static_cast<double>(u.size());
  ASSERT_OK(readme::diffuse(u));
  EXPECT_NEAR(std::ranges::min(u), 1, 1e-3);
  EXPECT_NEAR(std::ranges::max(u), 1, 1e-3);
}

const std::string& heat_text = counting_text;
#include "library/cpp.cpp"

TEST(Library, TakesAThousandSteps) {
  std::vector<float> u(512 * 512, 1);
  ASSERT_OK(diffuse(u));
  EXPECT_EQ(u.back(), 1001);
}

TEST(Library, TakesAThousandStepsFromC) {
  std::vector<float> u(512 * 512, 1);
  simulate_in_c(counting_text.c_str(), u.data());
  EXPECT_EQ(u.back(), 1001);
}

FRAGMENT_TEST(ChoosingTheDevice, "opencl") {
  const std::string& text = counting_text;
#include "library/cpp-2.cpp"
  EXPECT_EQ(sim.device().backend(), "opencl");
  return {};
}

FRAGMENT_TEST(TimeSeries, "") {
  KERNPORT_LET(sim, kernport::load(counting_text, {512, 512}));
  const double dt = 0.5;
#include "library/time-series.cpp"
  for (const char* file : {"u_000100.vti", "u_001000.png", "u.pvd"})
    EXPECT_TRUE(std::filesystem::exists(file)) << file;
  return {};
}

FRAGMENT_TEST(CompilingAheadOfTime, "") {
  if (const auto nvrtc = find_nvrtc(); !nvrtc) return skip(nvrtc.error().message);
  KERNPORT_LET(program, kernport::Program::parse(counting_text));
#include "library/compiling-ahead-of-time.cpp"
  EXPECT_FALSE(binary.empty());
  return {};
}

FRAGMENT_TEST(LoadingABinary, "") {
  KERNPORT_LET(program, kernport::Program::parse(counting_text));
  KERNPORT_LET(binary, program.compile(unwrap(device.compiler())));
  const kernport::Shape shape = {3, 5};
#include "library/compiling-ahead-of-time-2.cpp"
  KERNPORT_TRY(sim.run(2));
  EXPECT_EQ(unwrap(sim.read<float>("u")), std::vector<float>(15, 2));
  return {};
}

FRAGMENT_TEST(Progress, "") {
  KERNPORT_LET(sim, kernport::load(counting_text, {512, 512}));
  std::uint64_t steps_left = 1;
  const auto show = [&](std::uint64_t done, std::uint64_t total) { steps_left = total - done; };
  const bool interrupted = false;
#include "library/progress.cpp"
  EXPECT_EQ(steps_left, 0);
  return {};
}

#include "checkpoints/in-a-program.cpp"

FRAGMENT_TEST(Resuming, "") {
  KERNPORT_LET(first, kernport::load(counting_text, {8, 8}));
  KERNPORT_TRY(first.advance(10));
  KERNPORT_TRY(unwrap(kernport::Checkpointer::open(first, "run")).save());

  KERNPORT_TRY(go_on(first.program(), 1500));
  KERNPORT_LET(last, kernport::resume(first.program(), "run"));
  EXPECT_EQ(unwrap(last.read<float>("u")).back(), 1500);
  return {};
}

}  // namespace
}  // namespace docs
