// SPIR-V and native modules, and what their kernels compute.
#include <cmath>
#include <kernport/simulation.hpp>
#include <numeric>

#include "level_zero/fixture.hpp"

namespace kernport::test {
namespace {

class Kernels : public OnTestDriver {
 protected:
  void SetUp() override {
    for (const char* tool : {"clang-15", "llvm-spirv-15"})
      if (sdk::find_programs(tool).empty()) GTEST_SKIP() << "the test driver needs " << tool;
    OnTestDriver::SetUp();
  }

  static Binary spirv_of(const std::string& source) {
    return unwrap(unwrap(Compiler::open("level_zero")).compile({source}));
  }

  template <class T>
  std::vector<T> after(const Module& compiled, const std::vector<T>& cells,
                       const LaunchShape& shape = {}) const {
    const Buffer buffer = on.upload(cells);
    unwrap(on.queue.launch(unwrap(compiled.kernel("work")), shape, buffer));
    return on.download<T>(buffer);
  }
};

TEST_F(Kernels, RoundEachOperationCorrectlyFromSpirvToo) {
  const char* const source =
      "kernel void work(global float* v) { v[0] = v[0] * v[1] + v[2]; v[3] = sqrt(v[3]); }";
  const std::vector cells{1 + 0x1p-13F, 1 - 0x1p-13F, -1.0F, 9.0F};
  for (const Module& compiled :
       {unwrap(on.device.compile(source)), unwrap(on.device.load(spirv_of(source)))})
    EXPECT_EQ(after(compiled, cells), (std::vector{0.0F, cells[1], cells[2], 3.0F}));
  EXPECT_EQ(after(unwrap(on.device.compile(source, {"-cl-mad-enable"})), cells)[0], -0x1p-26F);
}

TEST_F(Kernels, ShuffleWithinSubgroupsOfSixteen) {
  const Module compiled = unwrap(on.device.compile(R"(
    __attribute__((intel_reqd_sub_group_size(16))) kernel void work(global double* v) {
      const uint item = get_local_id(0), next = (item + 1) % 16;
      const double moved = intel_sub_group_shuffle(v[item], next);
      v[item] = intel_sub_group_shuffle(moved, next) + intel_sub_group_shuffle(100 * item, 0U);
    })"));
  std::vector<double> cells(32), wanted;
  std::iota(cells.begin(), cells.end(), 0);
  for (const int first : {0, 16})
    for (int lane = 0; lane < 16; ++lane) wanted.push_back(101 * first + (lane + 2) % 16);
  EXPECT_EQ(after(compiled, cells, {.group_size = {32}}), wanted);
}

TEST_F(Kernels, ThatNeedF64AreRefusedByNameWhereItIsLacking) {
  const char* const source = "kernel void square(global double* v) { *v *= *v; }";
  const Device lesser = lesser_device();
  for (const Result<Module>& refused : {lesser.compile(source), lesser.load(spirv_of(source))})
    EXPECT_TRUE(
        failed_with(refused, Status::unsupported, {"needs f64", "square", "Lesser Test GPU"}));
  const Program program = unwrap(Program::parse("field u : f64[1]; kernel halve { u = u / 2 }"));
  EXPECT_TRUE(failed_with(Simulation::create(program, {4}, {.device = lesser}), Status::unsupported,
                          {"f64", "Lesser Test GPU"}));
}

TEST_F(Kernels, AreRefusedFromDamagedSpirvAndFromAnotherDevicesCode) {
  const std::string source = kernels_for("level_zero");
  const Binary whole = spirv_of(source);
  for (auto end = whole.begin() + 4; end != whole.end(); ++end)
    ASSERT_TRUE(
        failed_with(on.device.load(Binary(whole.begin(), end)), Status::bad_input, {"truncated"}))
        << end - whole.begin();
  const Binary foreign = unwrap(unwrap(lesser_device().compiler()).compile({source}));
  EXPECT_TRUE(failed_with(on.device.load(foreign), Status::bad_input, {"nor code for Test GPU"}));
}

TEST_F(Kernels, RefuseAWrongNumberOfArguments) {
  const Kernel add = on.kernel("add");
  const Buffer cell = on.upload(Cells{0});
  EXPECT_TRUE(failed_with(on.queue.launch(add, {}, cell), Status::bad_input, {"add takes 2"}));
}

// The plugin cannot check sizes. The test driver does, and Intel's does not.
TEST_F(Kernels, NameAnArgumentThatTheDriverRefuses) {
  const Kernel add = on.kernel("add");
  const Buffer cell = on.upload(Cells{0});
  EXPECT_TRUE(
      failed_with(on.queue.launch(add, {}, cell, 1.0), Status::bad_input, {"argument 1 of add"}));
}

}  // namespace
}  // namespace kernport::test
