// Fortran's BLAS as gfortran calls it, and CBLAS's levels 2 and 3, which can be row-major.
#include <cctype>
#include <cstring>

#include "staging.hpp"

namespace kernport::blas::shim {
namespace {

// clang-format off
// For each letter: its type, its real part, what it returns, and CBLAS's number.
struct s { enum { type = KERNPORT_BLAS_F32 }; using Real = float; using Value = float; using Number = float; };
struct d { enum { type = KERNPORT_BLAS_F64 }; using Real = double; using Value = double; using Number = double; };
struct c { enum { type = KERNPORT_BLAS_COMPLEX_F32 }; using Real = float; __extension__ typedef _Complex float Value; using Number = const void*; };
struct z { enum { type = KERNPORT_BLAS_COMPLEX_F64 }; using Real = double; __extension__ typedef _Complex double Value; using Number = const void*; };
// clang-format on

Flag flag_at(const char* letter, std::string_view letters, Flag first) {
  return first + static_cast<Flag>(letters.find(static_cast<char>(std::toupper(*letter))));
}

kernport_blas_number number_at(const void* address, kernport_blas_type type) {
  const auto part = [&](int which) -> double {
    if (real_type(type) == KERNPORT_BLAS_F32) return static_cast<const float*>(address)[which];
    return static_cast<const double*>(address)[which];
  };
  return {part(0), is_complex(type) ? part(1) : 0};
}
kernport_blas_number number_at(double value, kernport_blas_type) { return {value, 0}; }

}  // namespace

// clang-format off
// Each kind of parameter as it is declared, and as it is taken. Fortran's strings have lengths after
// all else, which nothing here needs.
#define FORTRAN(name, kind, member) FORTRAN_##kind(name)
#define FORTRAN_layout(name)
#define FORTRAN_transpose(name) , const char* name
#define FORTRAN_triangle FORTRAN_transpose
#define FORTRAN_diagonal FORTRAN_transpose
#define FORTRAN_side FORTRAN_transpose
#define FORTRAN_size(name) , const int* name
#define FORTRAN_place(name) , const void* name
#define FORTRAN_number FORTRAN_place
#define FORTRAN_real FORTRAN_place
#define FORTRAN_vector(name) , const void* name, const int* name##_step
#define FORTRAN_matrix FORTRAN_vector

#define FROM_FORTRAN(name, kind, member) FROM_FORTRAN_##kind(name, member);
#define FROM_FORTRAN_layout(name, member)
#define FROM_FORTRAN_transpose(name, member) host.call.member = flag_at(name, "NTC", KERNPORT_BLAS_PLAIN)
#define FROM_FORTRAN_triangle(name, member) host.call.member = flag_at(name, "UL", KERNPORT_BLAS_UPPER)
#define FROM_FORTRAN_diagonal(name, member) host.call.member = flag_at(name, "NU", KERNPORT_BLAS_NON_UNIT)
#define FROM_FORTRAN_side(name, member) host.call.member = flag_at(name, "LR", KERNPORT_BLAS_LEFT)
#define FROM_FORTRAN_size(name, member) host.call.member = *name < 0 ? 0 : *name
#define FROM_FORTRAN_place(name, member) host.member = name
#define FROM_FORTRAN_number(name, member) host.call.member = number_at(name, host.call.type)
#define FROM_FORTRAN_real(name, member) host.call.member = number_at(name, real_type(host.call.type))
#define FROM_FORTRAN_vector(name, member) host.member = name; host.call.member.step = *name##_step
#define FROM_FORTRAN_matrix FROM_FORTRAN_vector

// The alias Letter is in sight.
#define CBLAS(name, kind, member) CBLAS_##kind(name)
#define CBLAS_size(name) , int name
#define CBLAS_layout CBLAS_size
#define CBLAS_transpose CBLAS_size
#define CBLAS_triangle CBLAS_size
#define CBLAS_diagonal CBLAS_size
#define CBLAS_side CBLAS_size
#define CBLAS_number(name) , Letter::Number name
#define CBLAS_real(name) , Letter::Real name
#define CBLAS_place FORTRAN_place
#define CBLAS_vector(name) , const void* name, int name##_step
#define CBLAS_matrix CBLAS_vector

#define FROM_CBLAS(name, kind, member) FROM_CBLAS_##kind(name, member);
#define FROM_CBLAS_size(name, member) host.call.member = name
#define FROM_CBLAS_layout FROM_CBLAS_size
#define FROM_CBLAS_transpose FROM_CBLAS_size
#define FROM_CBLAS_triangle FROM_CBLAS_size
#define FROM_CBLAS_diagonal FROM_CBLAS_size
#define FROM_CBLAS_side FROM_CBLAS_size
#define FROM_CBLAS_number FROM_FORTRAN_number
#define FROM_CBLAS_real FROM_FORTRAN_real
#define FROM_CBLAS_place FROM_FORTRAN_place
#define FROM_CBLAS_vector(name, member) host.member = name; host.call.member.step = name##_step
#define FROM_CBLAS_matrix FROM_CBLAS_vector

#define REST(first, ...) __VA_ARGS__
#define LIST(...) REST(__VA_ARGS__)
#define DEFINE(Returned, symbol, convention, letter, NAME, last_words, ...) \
  namespace of_##symbol { \
  using Letter = shim::letter; \
  extern "C" KERNPORT_EXPORT Returned symbol(LIST(KERNPORT_BLAS_EACH(convention, __VA_ARGS__))) { \
    HostCall host = {{KERNPORT_BLAS_##NAME, Letter::type}}; \
    KERNPORT_BLAS_EACH(FROM_##convention, __VA_ARGS__) \
    last_words \
  } \
  }
#define SUBROUTINE(symbol, letter, NAME, ...) \
  DEFINE(void, symbol##_, FORTRAN, letter, NAME, run(#symbol, host);, __VA_ARGS__)
#define FUNCTION(Returned, symbol, letter, NAME, ...) \
  DEFINE(Returned, symbol##_, FORTRAN, letter, NAME, \
         Returned value = {}; host.result = &value; run(#symbol, host); return value;, __VA_ARGS__)

// In level 1, names and results are irregular.
#define IN_EVERY_TYPE(l) \
  SUBROUTINE(l##rotg, l, ROTG, sa, sb, sc, ss) \
  SUBROUTINE(l##swap, l, SWAP, n, x, y) \
  SUBROUTINE(l##scal, l, SCAL, n, alpha, x) \
  SUBROUTINE(l##copy, l, COPY, n, x, y) \
  SUBROUTINE(l##axpy, l, AXPY, n, alpha, x, y) \
  FUNCTION(int, i##l##amax, l, IAMAX, n, x)
#define IN_REAL_TYPE(l) \
  IN_EVERY_TYPE(l) \
  SUBROUTINE(l##rotmg, l, ROTMG, d1, d2, x1, y1, rotation) \
  SUBROUTINE(l##rot, l, ROT, n, x, y, cosine, sine) \
  SUBROUTINE(l##rotm, l, ROTM, n, x, y, rotation) \
  FUNCTION(Letter::Value, l##dot, l, DOT, n, x, y) \
  FUNCTION(Letter::Real, l##nrm2, l, NRM2, n, x) \
  FUNCTION(Letter::Real, l##asum, l, ASUM, n, x)
#define IN_COMPLEX_TYPE(l, real) \
  IN_EVERY_TYPE(l) \
  SUBROUTINE(l##real##rot, l, ROT, n, x, y, cosine, sine) \
  SUBROUTINE(l##real##scal, l, RSCAL, n, real_alpha, x) \
  FUNCTION(Letter::Value, l##dotu, l, DOTU, n, x, y) \
  FUNCTION(Letter::Value, l##dotc, l, DOTC, n, x, y) \
  FUNCTION(Letter::Real, real##l##nrm2, l, NRM2, n, x) \
  FUNCTION(Letter::Real, real##l##asum, l, ASUM, n, x)
IN_REAL_TYPE(s) IN_REAL_TYPE(d) IN_COMPLEX_TYPE(c, s) IN_COMPLEX_TYPE(z, d)
FUNCTION(double, dsdot, s, DSDOT, n, x, y)
FUNCTION(float, sdsdot, s, SDSDOT, n, alpha, x, y)

#define BOTH(l, name, NAME, ...) \
  SUBROUTINE(l##name, l, NAME, __VA_ARGS__) \
  DEFINE(void, cblas_##l##name, CBLAS, l, NAME, run(__func__, host);, __VA_ARGS__)
#define FOR_REAL(...) BOTH(s, __VA_ARGS__) BOTH(d, __VA_ARGS__)
#define FOR_COMPLEX(...) BOTH(c, __VA_ARGS__) BOTH(z, __VA_ARGS__)
#define FOR_FOUR(...) FOR_REAL(__VA_ARGS__) FOR_COMPLEX(__VA_ARGS__)
#define FOR_SIX FOR_FOUR
#define ROW(name, NAME, types, family, writes, ...) FOR_##types(name, NAME, __VA_ARGS__)
KERNPORT_BLAS_LEVEL_2(ROW)
KERNPORT_BLAS_LEVEL_3(ROW)
// clang-format on

}  // namespace kernport::blas::shim
