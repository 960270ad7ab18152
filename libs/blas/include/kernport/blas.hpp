// BLAS in C++. blas.h gives the rules, and blas/routines.h lists the routines:
//
//   KERNPORT_TRY(blas.axpy<float>(n, 2.0, x, {y, 0, -1}));
#pragma once

#include <kernport/blas.h>

#include <complex>
#include <kernport/arrays.hpp>

namespace kernport::blas {

// The types of cells.hpp, such as Float16, and the two complex ones.
template <class T>
inline constexpr kernport_blas_type type_of = kernport::type_of<T>;
template <>
inline constexpr kernport_blas_type type_of<std::complex<float>> = KERNPORT_BLAS_COMPLEX_F32;
template <>
inline constexpr kernport_blas_type type_of<std::complex<double>> = KERNPORT_BLAS_COMPLEX_F64;

struct Number : kernport_blas_number {
  Number(double value = 0) : kernport_blas_number{value, 0} {}
  template <class T>
  Number(std::complex<T> value) : kernport_blas_number{value.real(), value.imag()} {}
};

// Like spans, these four do not keep their buffers alive.

struct Place : kernport_blas_place {
  Place(const Buffer& in, std::int64_t at = 0) : kernport_blas_place{in.get(), at} {}
};

struct Vector : kernport_blas_vector {
  Vector(const Buffer& in, std::int64_t at = 0, std::int64_t step = 1)
      : kernport_blas_vector{in.get(), at, step} {}
};

struct Matrix : kernport_blas_matrix {
  Matrix(const Buffer& in, std::int64_t at = 0, std::int64_t step = 0)
      : kernport_blas_matrix{in.get(), at, step} {}
};

struct Batch : kernport_blas_batch {
  Batch(const Matrix& first, std::int64_t to_next)
      : kernport_blas_batch{first.buffer, first.offset, first.leading, to_next} {}
};

// All the cells of a real array, in C order. They must be evenly spaced.
[[nodiscard]] inline Result<Vector> vector_of(const Array& array) {
  const kernport_array& view = *array.get();
  std::int64_t increment = 1, length = 1;
  for (std::uint32_t axis = view.rank; axis-- > 0 && length > 0; length *= view.shape[axis]) {
    if (view.shape[axis] <= 1) continue;
    if (length == 1) increment = view.strides[axis];
    if (view.strides[axis] != increment * length)
      return Failure(Error{Status::bad_input, "a BLAS vector needs evenly spaced cells"});
  }
  const bool backwards = increment < 0 && length > 0;
  return Vector(array.buffer(), view.offset + (backwards ? (length - 1) * increment : 0),
                increment);
}

// A real array with two axes, as a row-major matrix.
[[nodiscard]] inline Result<Matrix> matrix_of(const Array& array) {
  const kernport_array& view = *array.get();
  if (view.rank != 2 || (view.shape[1] > 1 && view.strides[1] != 1) ||
      (view.shape[0] > 1 && view.strides[0] < view.shape[1]))
    return Failure(
        Error{Status::bad_input, "a BLAS matrix needs two axes, and whole rows in rising order"});
  return Matrix(array.buffer(), view.offset, view.shape[0] > 1 ? view.strides[0] : 0);
}

// The type of each kind of parameter.
namespace kinds {
using layout = kernport_blas_layout;
using transpose = kernport_blas_transpose;
using triangle = kernport_blas_triangle;
using diagonal = kernport_blas_diagonal;
using side = kernport_blas_side;
using size = kernport_blas_size;
using real = kernport_blas_real;
using number = Number;
using place = Place;
using vector = Vector;
using matrix = Matrix;
using batch = Batch;
}  // namespace kinds

struct Options {
  kernport_blas_policy policy = KERNPORT_BLAS_PREFER_LIBRARY;
};

class Blas : public Handle<Blas, kernport_blas, kernport_blas_retain, kernport_blas_release> {
 public:
  [[nodiscard]] static Result<Blas> create(const Queue& queue, const Options& options = {}) {
    const kernport_blas_options c_options = {sizeof c_options, options.policy};
    return detail::create<Blas>(kernport_blas_create, queue.get(), &c_options);
  }

  [[nodiscard]] kernport_blas_info info() const {
    return detail::info_of<kernport_blas_info>(kernport_blas_describe, get());
  }
  [[nodiscard]] Queue queue() const { return Queue::share(info().queue); }
  template <class T>
  [[nodiscard]] kernport_support supports(kernport_blas_routine routine) const {
    return kernport_blas_supports(get(), routine, type_of<T>);
  }

  // A member for each row of the table. Its template argument is the type of the elements.
#define KERNPORT_BLAS_CXX_PARAMETER(name, kind, member) , kinds::kind name
#define KERNPORT_BLAS_REST(first, ...) __VA_ARGS__
#define KERNPORT_BLAS_LIST(...) KERNPORT_BLAS_REST(__VA_ARGS__)
#define KERNPORT_BLAS_MEMBER(name, NAME, types, family, writes, ...)                              \
  template <class T>                                                                              \
  [[nodiscard]] Result<> name(                                                                    \
      KERNPORT_BLAS_LIST(KERNPORT_BLAS_EACH(KERNPORT_BLAS_CXX_PARAMETER, __VA_ARGS__))) const {   \
    static_assert((KERNPORT_BLAS_##types >> type_of<T> & 1) != 0, #name " has no such elements"); \
    return check(kernport_blas_##name(get(), type_of<T>, __VA_ARGS__));                           \
  }
  KERNPORT_BLAS_ROUTINES(KERNPORT_BLAS_MEMBER)
#undef KERNPORT_BLAS_MEMBER
#undef KERNPORT_BLAS_LIST
#undef KERNPORT_BLAS_REST
#undef KERNPORT_BLAS_CXX_PARAMETER
};

}  // namespace kernport::blas
