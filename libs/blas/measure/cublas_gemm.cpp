// An 8192² GEMM through libkernport_blas against cuBLAS called directly, and in a graph between two
// generated kernels. The ways take turns, so that they meet the same clocks.
#include <fmt/core.h>

#include <functional>
#include <kernport/blas.hpp>
#include <kernport/launcher.hpp>
#include <kernport/sdk/library.hpp>

namespace kernport::bench {
namespace {

constexpr int n = 8192, rounds = 15;

// cuBLAS with its defaults. Its handle lasts until the process ends.
struct Direct : sdk::Symbols {
  template <class... Args>
  static Result<> call(void* function, Args... args) {
    const int code = reinterpret_cast<int (*)(Args...)>(function)(args...);
    if (code == 0) return {};
    return sdk::fail(Status::vendor_failed, fmt::format("cuBLAS gave the code {}", code));
  }

  Result<> gemm(kernport_type type, void* a, void* b, void* c) const {
    constexpr int plain = 0, real_f16 = 2, real_bf16 = 14, compute_f32 = 68, any_algorithm = -1;
    const float one = 1, zero = 0;
    const double wide_one = 1, wide_zero = 0;
    if (type == KERNPORT_F32)
      return call(sgemm, handle, plain, plain, n, n, n, &one, a, n, b, n, &zero, c, n);
    if (type == KERNPORT_F64)
      return call(dgemm, handle, plain, plain, n, n, n, &wide_one, a, n, b, n, &wide_zero, c, n);
    const int half = type == KERNPORT_F16 ? real_f16 : real_bf16;
    return call(mixed_gemm, handle, plain, plain, n, n, n, &one, a, half, n, b, half, n, &zero, c,
                half, n, compute_f32, any_algorithm);
  }

  void* create = bind("cublasCreate_v2");
  void* set_stream = bind("cublasSetStream_v2");
  void* sgemm = bind("cublasSgemm_v2");
  void* dgemm = bind("cublasDgemm_v2");
  void* mixed_gemm = bind("cublasGemmEx");
  void* handle = nullptr;
};

constexpr const char* kernels = R"(
  field a, b : {0}[2]
  param seed : u64 = 0
  kernel draw {{ a = uniform(seed) - 0.5 }}
  kernel touch over [0, 0] {{ a = min(a, 1e4) }}
  kernel compare {{ reduce apart = max(f64(abs(a - b))); reduce size = max(f64(abs(b))) }})";
enum : std::uint32_t { draw, touch, compare };

struct Bench {
  Result<double> seconds_of(const std::function<Result<>()>& work, int repeats) const {
    KERNPORT_LET(start, queue.record_timed());
    for (int repeat = 0; repeat < repeats; ++repeat) KERNPORT_TRY(work());
    KERNPORT_LET(end, queue.record_timed());
    KERNPORT_LET(seconds, end.seconds_since(start));
    return seconds / repeats;
  }

  Result<> measure(kernport_type type, const char* name) const {
    KERNPORT_LET(program, Program::parse(fmt::format(kernels, name)));
    KERNPORT_LET(launcher, Launcher::create(program, device));
    std::array<Array, 4> arrays;  // a, b, our product, and theirs
    std::array<void*, 4> addresses = {};
    for (std::size_t at = 0; at < arrays.size(); ++at) {
      KERNPORT_LET(array, Array::zeros(queue, type, {n, n}));
      KERNPORT_TRY(launcher.enqueue(queue, draw, {array}, {at}));
      KERNPORT_LET(address, array.buffer().native());
      arrays[at] = array, addresses[at] = address;
    }
    const auto matrix = [&](std::size_t at) { return blas::Matrix(arrays[at].buffer()); };
    const auto gemm_by = [&](const blas::Blas& handle) {
      return check(kernport_blas_gemm(handle.get(), type, KERNPORT_BLAS_COLUMN_MAJOR,
                                      KERNPORT_BLAS_PLAIN, KERNPORT_BLAS_PLAIN, n, n, n, {1, 0},
                                      matrix(0), matrix(1), {0, 0}, matrix(2)));
    };
    const auto ours = [&] { return gemm_by(blas); };
    KERNPORT_LET(without_library, blas::Blas::create(queue, {KERNPORT_BLAS_NO_LIBRARY}));
    KERNPORT_TRY(gemm_by(without_library));
    KERNPORT_LET(generated, seconds_of([&] { return gemm_by(without_library); }, 1));
    KERNPORT_TRY(arrays[2].fill(0));
    KERNPORT_LET(graph, queue.record_graph([&]() -> Result<> {
      KERNPORT_TRY(launcher.enqueue(queue, touch, {arrays[0]}));
      KERNPORT_TRY(ours());
      return launcher.enqueue(queue, touch, {arrays[2]});
    }));
    const std::array<std::function<Result<>()>, 3> ways = {
        [&] { return direct.gemm(type, addresses[0], addresses[1], addresses[3]); }, ours,
        [&] { return queue.replay(graph); }};

    std::array<std::vector<double>, 3> times;
    for (int round = 0; round <= rounds; ++round) {
      for (std::size_t turn = 0; turn < ways.size(); ++turn) {
        const std::size_t way = (turn + round) % ways.size();
        KERNPORT_LET(seconds, seconds_of(ways[way], type < KERNPORT_F32 ? 10 : 1));
        if (round > 0) times[way].push_back(seconds);
      }
    }
    fmt::print("{:<5}", name);
    for (std::vector<double>& each : times) {
      std::ranges::sort(each);
      fmt::print("{:9.3f} ms {:6.1f} TFLOP/s {:6.3f} ×", each[rounds / 2] * 1e3,
                 2e-12 * n * n * n / each[rounds / 2], each[rounds / 2] / times[0][rounds / 2]);
    }
    KERNPORT_TRY(launcher.enqueue(queue, compare, {arrays[2], arrays[3]}));
    KERNPORT_LET(apart, launcher.get(queue, "apart"));
    KERNPORT_LET(size, launcher.get(queue, "size"));
    fmt::print("{:12.1e}{:9.0f} ms\n", apart / size, generated * 1e3);
    if (apart < 0.01 * size) return {};
    return sdk::fail(Status::internal, "the two products differ");
  }

  Device device;
  Queue queue;
  blas::Blas blas;
  Direct direct;
};

Result<> measure_all() {
  KERNPORT_LET(device, Device::open({.backend = "cuda", .device = "0"}));
  KERNPORT_LET(queue, device.queue());
  KERNPORT_LET(blas, blas::Blas::create(queue, {KERNPORT_BLAS_REQUIRE_LIBRARY}));
  KERNPORT_LET(direct, sdk::load_symbols<Direct>(blas.info().file));
  KERNPORT_LET(stream, queue.native());
  KERNPORT_TRY(Direct::call(direct.create, &direct.handle));
  KERNPORT_TRY(Direct::call(direct.set_stream, direct.handle, stream));

  fmt::print(
      "{}, {} from {}, medians of {} rounds\n{:5}{:>36}{:>36}{:>36}  difference   generated\n",
      device.info().name, blas.info().library, blas.info().file, rounds, "", "cuBLAS directly",
      "through kernport", "in a graph");
  const Bench bench = {device, queue, blas, direct};
  KERNPORT_TRY(bench.measure(KERNPORT_F64, "f64"));
  KERNPORT_TRY(bench.measure(KERNPORT_F32, "f32"));
  KERNPORT_TRY(bench.measure(KERNPORT_F16, "f16"));
  return bench.measure(KERNPORT_BF16, "bf16");
}

}  // namespace
}  // namespace kernport::bench

int main() {
  const kernport::Result<> measured = kernport::bench::measure_all();
  if (!measured) fmt::print(stderr, "{}\n{}", measured.error().message, measured.error().log);
  return measured ? 0 : 1;
}
