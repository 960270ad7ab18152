// OpenBLAS copies the vectors of level 2 into scratch memory of a fixed size, and overruns it if
// they are long. Only those of a band or of `ger` can be so long, and plain loops take these over.
#pragma once

#include <kernport/extensions/blas.h>

#include <algorithm>
#include <complex>

namespace kernport::cpu::openblas {

[[nodiscard]] inline bool would_overrun_scratch(const kernport_blas_call& call, int threads) {
  constexpr std::int64_t scratch_bytes = 15 << 20;  // some builds have only 16 MiB
  std::int64_t copies = int{call.x.step != 1};
  switch (call.routine) {
    case KERNPORT_BLAS_GER:
    case KERNPORT_BLAS_GERU:
    case KERNPORT_BLAS_GERC: return copies * call.m * call.x.element_bytes > scratch_bytes;
    case KERNPORT_BLAS_GBMV:
    case KERNPORT_BLAS_TBMV: copies += threads > 1 ? threads : 0; break;  // a sum for each
    case KERNPORT_BLAS_SBMV:
    case KERNPORT_BLAS_HBMV:
    case KERNPORT_BLAS_TBSV: break;
    default: return false;
  }
  copies += int{call.y.buffer != nullptr && call.y.step != 1};
  return copies * std::max(call.m, call.n) * call.x.element_bytes > scratch_bytes;
}

template <class T>
struct PlainLoops {
  using Index = std::int64_t;

  void run() const {
    switch (call.routine) {
      case KERNPORT_BLAS_GBMV:
        if (turned) return multiply(call.n, call.m, call.ku, call.kl);
        return multiply(call.m, call.n, call.kl, call.ku);
      case KERNPORT_BLAS_SBMV:
      case KERNPORT_BLAS_HBMV: return multiply(call.n, call.n, call.k, call.k);
      case KERNPORT_BLAS_TBMV:
      case KERNPORT_BLAS_TBSV: return substitute();
      default: return update();
    }
  }

  static T conjugate_if(bool wanted, T value) {
    if constexpr (!std::is_floating_point_v<T>) return wanted ? std::conj(value) : value;
    return value;
  }
  static T& element(T* vector, Index step, Index length, Index i) {
    return vector[(step < 0 ? i + 1 - length : i) * step];
  }

  // Of the band as the call means it: mirrored, transposed or conjugated.
  [[nodiscard]] T coefficient(Index i, Index j) const {
    const bool hermitian = call.routine == KERNPORT_BLAS_HBMV;
    const bool mirrored = (hermitian || call.routine == KERNPORT_BLAS_SBMV) && (i > j) == upper;
    if (mirrored || turned) std::swap(i, j);
    const Index above = call.routine == KERNPORT_BLAS_GBMV ? call.ku : upper ? call.k : 0;
    const T stored = a[j * call.a.step + above + i - j];
    if (hermitian && i == j) return std::real(stored);
    return conjugate_if(mirrored || call.trans_a == KERNPORT_BLAS_ADJOINT, stored);
  }

  // Of row i with x, over the columns from `first` to `last` that exist.
  [[nodiscard]] T product(Index i, Index first, Index last, Index columns) const {
    T sum = 0;
    for (Index j = std::max<Index>(first, 0); j <= std::min(last, columns - 1); ++j)
      sum += coefficient(i, j) * element(x, call.x.step, columns, j);
    return sum;
  }

  void multiply(Index rows, Index columns, Index below, Index above) const {
    for (Index i = 0; i < rows; ++i) {
      T& out = element(y, call.y.step, rows, i);
      out = alpha * product(i, i - below, i + above, columns) + (beta == T(0) ? beta : beta * out);
    }
  }

  // In place: a product needs the other elements as they were, and a solution needs them solved.
  void substitute() const {
    const bool solves = call.routine == KERNPORT_BLAS_TBSV, looks_ahead = upper != turned;
    for (Index done = 0; done < call.n; ++done) {
      const Index i = looks_ahead == solves ? call.n - 1 - done : done;
      const T others = looks_ahead ? product(i, i + 1, i + call.k, call.n)
                                   : product(i, i - call.k, i - 1, call.n);
      const T diagonal = call.diagonal == KERNPORT_BLAS_UNIT ? T(1) : coefficient(i, i);
      T& out = element(x, call.x.step, call.n, i);
      out = solves ? (out - others) / diagonal : out * diagonal + others;
    }
  }

  void update() const {
    for (Index j = 0; j < call.n; ++j) {
      const T factor = alpha * conjugate_if(call.routine == KERNPORT_BLAS_GERC,
                                            element(y, call.y.step, call.n, j));
      for (Index i = 0; i < call.m; ++i)
        a[j * call.a.step + i] += factor * element(x, call.x.step, call.m, i);
    }
  }

  const kernport_blas_call& call;
  T alpha, beta;
  T *a, *x, *y;
  bool turned = call.trans_a != KERNPORT_BLAS_PLAIN, upper = call.triangle == KERNPORT_BLAS_UPPER;
};

}  // namespace kernport::cpu::openblas
