// Solves -∇²u = f by conjugate gradients. The matrix is a generated stencil, and the rest is BLAS.
#include <cmath>
#include <cstdio>
#include <kernport/blas.hpp>
#include <kernport/launcher.hpp>

using namespace kernport;

constexpr const char* laplacian = R"(
  field p, q : f64[2]
  boundary p = constant(0)
  kernel apply { q = 4 * p - p[-1,0] - p[1,0] - p[0,-1] - p[0,1] })";
constexpr std::int64_t side = 128, n = side * side;

Result<> solve() {
  KERNPORT_LET(device, Device::open({.features = KERNPORT_FEATURE_F64}));
  KERNPORT_LET(queue, device.queue());
  KERNPORT_LET(blas, blas::Blas::create(queue));
  KERNPORT_LET(program, Program::parse(laplacian));
  KERNPORT_LET(stencil, Launcher::create(program, device));

  KERNPORT_LET(exact, Array::zeros(queue, KERNPORT_F64, {side, side}));
  KERNPORT_LET(u, Array::zeros(queue, KERNPORT_F64, {side, side}));
  KERNPORT_LET(r, Array::zeros(queue, KERNPORT_F64, {side, side}));
  KERNPORT_LET(p, Array::zeros(queue, KERNPORT_F64, {side, side}));
  KERNPORT_LET(q, Array::zeros(queue, KERNPORT_F64, {side, side}));
  KERNPORT_LET(result, device.allocate(sizeof(double)));
  const auto dot = [&](const Array& x, const Array& y) -> Result<double> {
    KERNPORT_TRY(blas.dot<double>(n, x.buffer(), y.buffer(), result));
    KERNPORT_LET(values, queue.read<double>(result));
    return values[0];
  };

  // f is made from a known solution. While u is zero, f is also the residual r.
  KERNPORT_TRY(exact.random(1));
  KERNPORT_TRY(stencil.enqueue(queue, 0, {exact, r}));
  KERNPORT_TRY(blas.copy<double>(n, r.buffer(), p.buffer()));
  KERNPORT_LET(rr, dot(r, r));
  int steps = 0;
  for (const double goal = 1e-24 * rr; rr > goal && steps < n; ++steps) {
    KERNPORT_TRY(stencil.enqueue(queue, 0, {p, q}));
    KERNPORT_LET(pq, dot(p, q));
    KERNPORT_TRY(blas.axpy<double>(n, rr / pq, p.buffer(), u.buffer()));
    KERNPORT_TRY(blas.axpy<double>(n, -rr / pq, q.buffer(), r.buffer()));
    KERNPORT_LET(next_rr, dot(r, r));
    KERNPORT_TRY(blas.scal<double>(n, next_rr / rr, p.buffer()));
    KERNPORT_TRY(blas.axpy<double>(n, 1, r.buffer(), p.buffer()));
    rr = next_rr;
  }

  KERNPORT_TRY(blas.axpy<double>(n, -1, exact.buffer(), u.buffer()));
  KERNPORT_LET(squared_error, dot(u, u));
  const kernport_blas_info info = blas.info();
  std::printf("%d steps, rms error %.1e, by %s\n", steps, std::sqrt(squared_error / n),
              info.library ? info.library : "generated kernels");
  if (info.problem) std::printf("%s\n", info.problem);
  return {};
}

int main() {
  const Result<> solved = solve();
  if (!solved) std::fprintf(stderr, "%s\n", solved.error().message.c_str());
  return solved ? 0 : 1;
}
