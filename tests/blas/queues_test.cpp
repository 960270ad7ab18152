// BLAS takes its place among other work, in queues and in graphs.
#include <kernport/launcher.hpp>
#include <thread>

#include "fixture.hpp"

namespace kernport::test {
namespace {

using BlasInQueues = BlasTest;
KERNPORT_WITH_EVERY_BLAS(BlasInQueues);

TEST_P(BlasInQueues, AGraphMixesItWithKernelsAndOutlivesTheHandle) {
  constexpr std::int64_t n = 64;
  const Program program = unwrap(Program::parse("field u : f32[2]\nkernel rise { u += 1 }"));
  const Launcher rise = unwrap(Launcher::create(program, device()));
  const Array u = unwrap(Array::zeros(queue, KERNPORT_F32, {n, n}));
  const Buffer sum = holding({0}), square = holding(std::vector<float>(n * n));
  const Graph graph = unwrap(queue.record_graph([&]() -> Result<> {
    // Even the handle can be made meanwhile.
    KERNPORT_LET(own, Blas::create(queue, {with_library() ? KERNPORT_BLAS_REQUIRE_LIBRARY
                                                          : KERNPORT_BLAS_NO_LIBRARY}));
    const Buffer twos = unwrap(device().allocate(n * n * sizeof(float)));
    KERNPORT_TRY(queue.fill(twos, 2.0F));
    KERNPORT_TRY(rise.enqueue(queue, 0, {u}));
    KERNPORT_TRY(
        own.gemm<float>(by_rows, plain, plain, n, n, n, 1, u.buffer(), u.buffer(), 0, square));
    return own.dot<float>(n * n, square, twos, sum);
  }));
  EXPECT_THAT(in(sum), ElementsAre(0));
  const Queue other = unwrap(device().queue());
  for (int round = 1; round <= 3; ++round) {
    ASSERT_OK(other.replay(graph));
    ASSERT_OK(other.finish());
    EXPECT_THAT(in(sum), ElementsAre(2 * n * n * n * round * round));
  }
}

TEST_P(BlasInQueues, AGraphKeepsTheCopiesOfARowMajorAdjoint) {
  if (!with_library()) {
    EXPECT_EQ(blas.supports<Complex>(KERNPORT_BLAS_GEMV), KERNPORT_ABSENT);
    return;
  }
  const Buffer a = holding<Complex>({{0, 1}, {2, 0}}), x = holding<Complex>({{1, 1}});
  const Buffer y = holding<Complex>({0, 0});
  const Graph graph = unwrap(queue.record_graph([&] {
    return blas.gemv<Complex>(by_rows, KERNPORT_BLAS_ADJOINT, 1, 2, 1, a, x, 1, {y, 0, -1});
  }));
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(queue.replay(graph));
  EXPECT_THAT(in<Complex>(y), ElementsAre(Complex(4, 4), Complex(2, -2)));
}

TEST_P(BlasInQueues, ThreadsShareAHandleOrHaveTheirOwn) {
  constexpr int n = 5000, rounds = 20;
  const Buffer ones = holding(std::vector<float>(n, 1));
  const auto count_up = [&](const Blas& handle, const Queue& its_queue) {
    const Buffer x = unwrap(device().allocate(n * sizeof(float)));
    const Buffer sums = unwrap(device().allocate(rounds * sizeof(float)));
    ASSERT_OK(its_queue.fill(x, 0.0F));
    for (int round = 0; round < rounds; ++round) {
      ASSERT_OK(handle.dot<float>(n, x, ones, {sums, round}));
      ASSERT_OK(handle.axpy<float>(n, 1, ones, x));
    }
    const std::vector<float> seen = unwrap(its_queue.read<float>(sums));
    for (int round = 0; round < rounds; ++round) EXPECT_EQ(seen[round], n * round);
  };
  const Queue other = unwrap(device().queue());
  const Blas apart = unwrap(Blas::create(
      other, {with_library() ? KERNPORT_BLAS_REQUIRE_LIBRARY : KERNPORT_BLAS_NO_LIBRARY}));
  EXPECT_TRUE(apart.queue() == other);
  const std::jthread sharing([&] { count_up(blas, queue); });
  const std::jthread alone([&] { count_up(apart, other); });
  count_up(blas, queue);
}

}  // namespace
}  // namespace kernport::test
