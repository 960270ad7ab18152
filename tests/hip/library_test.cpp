// The test HIP library is as strict as the other tests rely on it to be.
#include <gmock/gmock.h>

#include <numeric>

#include "hip/on_test_library.hpp"

namespace kernport::test {
namespace {

TEST(TestHipLibrary, RunsNothingUntilItIsWaitedFor) {
  const Workbench on = workbench_on();
  std::vector<int> read{0};
  const Workbench other = workbench_on();
  const Buffer cell = on.upload<int>({7});
  ASSERT_OK(on.queue.read_async(read, cell));
  ASSERT_OK(other.queue.finish());
  EXPECT_EQ(read[0], 0);
  ASSERT_OK(on.queue.finish());
  EXPECT_EQ(read[0], 7);
}

TEST(TestHipLibrary, KeepsDeviceMemoryFromTheHost) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Buffer cell = workbench_on().upload<int>({7});
  EXPECT_DEATH(*static_cast<volatile int*>(unwrap(cell.native())) = 8, "");
}

// Each round moves every cell down by one: by a shuffle, and between waves through shared memory.
constexpr const char* rotation = R"((int* cells, int rounds) {
  __shared__ int firsts[16];
  const int lane = threadIdx.x % 64, wave = threadIdx.x / 64;
  int mine = cells[threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    if (lane == 0) firsts[wave] = mine;
    __syncthreads();
    mine = __shfl(mine, lane + 1, 64);
    if (lane == 63) mine = firsts[(wave + 1) % 16];
    LAST_BARRIER;
  }
  cells[threadIdx.x] = mine;
})";

bool rotates(const std::string& last_barrier) {
  constexpr int rounds = 70;
  const Workbench on = workbench_on();
  std::string body = rotation;
  body.replace(body.find("LAST_BARRIER"), std::size("LAST_BARRIER") - 1, last_barrier);
  std::vector<int> cells(1024);
  std::iota(cells.begin(), cells.end(), 0);
  const Buffer buffer = on.upload(cells);
  unwrap(on.queue.launch(kernel_of(on, body), {{1}, {1024}}, buffer, rounds));
  std::rotate(cells.begin(), cells.begin() + rounds, cells.end());
  return on.download<int>(buffer) == cells;
}

TEST(TestHipLibrary, RunsBarriersAndShufflesInLoops) { EXPECT_TRUE(rotates("__syncthreads()")); }

TEST(TestHipLibrary, ShowsAMissingBarrier) { EXPECT_FALSE(rotates("")); }

TEST(TestHipLibrary, LosesTheDeviceIfAWaveDivergesAtAShuffle) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto diverge = [] {
    const Workbench on = workbench_on();
    const Kernel kernel = kernel_of(on, "() { if (threadIdx.x < 32) __shfl(1, 0, 64); }");
    unwrap(on.queue.launch(kernel, {{1}, {64}}));
    std::_Exit(failed_with(on.queue.finish(), Status::device_lost, {"a part of a wave"}) ? 0 : 1);
  };
  EXPECT_EXIT(diverge(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace kernport::test
