/* The table of BLAS routines, and its vocabulary. The C and C++ declarations, the checks of
 * arguments and each plugin's forwarding are all made from it. See docs/blas.md. */
#ifndef KERNPORT_BLAS_ROUTINES_H
#define KERNPORT_BLAS_ROUTINES_H

#include <kernport/base.h>

/* A real type has the value of its kernport_type. A complex number is a pair, real part first. */
typedef uint32_t kernport_blas_type;
enum {
  KERNPORT_BLAS_F16 = 1,
  KERNPORT_BLAS_BF16 = 2,
  KERNPORT_BLAS_F32 = 3,
  KERNPORT_BLAS_F64 = 4,
  KERNPORT_BLAS_COMPLEX_F32 = 19,
  KERNPORT_BLAS_COMPLEX_F64 = 20
};

/* Sets of types, with the bit 1 << type for each. */
enum {
  KERNPORT_BLAS_SINGLE = 1 << KERNPORT_BLAS_F32,
  KERNPORT_BLAS_REAL = KERNPORT_BLAS_SINGLE | 1 << KERNPORT_BLAS_F64,
  KERNPORT_BLAS_COMPLEX = 1 << KERNPORT_BLAS_COMPLEX_F32 | 1 << KERNPORT_BLAS_COMPLEX_F64,
  KERNPORT_BLAS_FOUR = KERNPORT_BLAS_REAL | KERNPORT_BLAS_COMPLEX,
  KERNPORT_BLAS_SIX = KERNPORT_BLAS_FOUR | 1 << KERNPORT_BLAS_F16 | 1 << KERNPORT_BLAS_BF16
};

/* These five have CBLAS's values, so an argument in the wrong place is refused. */
typedef uint32_t kernport_blas_layout;
enum { KERNPORT_BLAS_ROW_MAJOR = 101, KERNPORT_BLAS_COLUMN_MAJOR = 102 };
typedef uint32_t kernport_blas_transpose;
enum { KERNPORT_BLAS_PLAIN = 111, KERNPORT_BLAS_TRANSPOSED = 112, KERNPORT_BLAS_ADJOINT = 113 };
typedef uint32_t kernport_blas_triangle;
enum { KERNPORT_BLAS_UPPER = 121, KERNPORT_BLAS_LOWER = 122 };
typedef uint32_t kernport_blas_diagonal;
enum { KERNPORT_BLAS_NON_UNIT = 131, KERNPORT_BLAS_UNIT = 132 };
typedef uint32_t kernport_blas_side;
enum { KERNPORT_BLAS_LEFT = 141, KERNPORT_BLAS_RIGHT = 142 };

typedef int64_t kernport_blas_size;
typedef double kernport_blas_real;

/* It is rounded to the call's type, or to f32 if that is narrower. */
typedef struct kernport_blas_number {
  double real;
  double imaginary; /* 0 in a real routine */
} kernport_blas_number;

/* clang-format off */

/* Each row has a routine's name, twice; its types; its family, which says how the sizes give the
 * shapes of its operands; the operands that it writes; and its parameters, in CBLAS's order. */
#define KERNPORT_BLAS_LEVEL_1(ROW) \
  ROW(rotg,   ROTG,   FOUR,    rotations,  "xybc", sa, sb, sc, ss) \
  ROW(rotmg,  ROTMG,  REAL,    rotations,  "xabc", d1, d2, x1, y1, rotation) \
  ROW(rot,    ROT,    FOUR,    vectors,    "xy", n, x, y, cosine, sine) \
  ROW(rotm,   ROTM,   REAL,    vectors,    "xy", n, x, y, rotation) \
  ROW(swap,   SWAP,   FOUR,    vectors,    "xy", n, x, y) \
  ROW(scal,   SCAL,   FOUR,    vectors,    "x", n, alpha, x) \
  ROW(rscal,  RSCAL,  COMPLEX, vectors,    "x", n, real_alpha, x) \
  ROW(copy,   COPY,   FOUR,    vectors,    "y", n, x, y) \
  ROW(axpy,   AXPY,   FOUR,    vectors,    "y", n, alpha, x, y) \
  ROW(dot,    DOT,    REAL,    reductions, "", n, x, y, result) \
  ROW(dotu,   DOTU,   COMPLEX, reductions, "", n, x, y, result) \
  ROW(dotc,   DOTC,   COMPLEX, reductions, "", n, x, y, result) \
  ROW(dsdot,  DSDOT,  SINGLE,  reductions, "", n, x, y, result) \
  ROW(sdsdot, SDSDOT, SINGLE,  reductions, "", n, alpha, x, y, result) \
  ROW(nrm2,   NRM2,   FOUR,    reductions, "", n, x, result) \
  ROW(asum,   ASUM,   FOUR,    reductions, "", n, x, result) \
  ROW(iamax,  IAMAX,  FOUR,    reductions, "", n, x, result)

#define KERNPORT_BLAS_LEVEL_2(ROW) \
  ROW(gemv, GEMV, FOUR,    general_mv,       "y", layout, trans, m, n, alpha, a, x, beta, y) \
  ROW(gbmv, GBMV, FOUR,    general_mv,       "y", layout, trans, m, n, kl, ku, alpha, band, x, beta, y) \
  ROW(symv, SYMV, REAL,    symmetric_mv,     "y", layout, triangle, n, alpha, a, x, beta, y) \
  ROW(sbmv, SBMV, REAL,    symmetric_mv,     "y", layout, triangle, n, k, alpha, band, x, beta, y) \
  ROW(spmv, SPMV, REAL,    symmetric_mv,     "y", layout, triangle, n, alpha, packed, x, beta, y) \
  ROW(hemv, HEMV, COMPLEX, symmetric_mv,     "y", layout, triangle, n, alpha, a, x, beta, y) \
  ROW(hbmv, HBMV, COMPLEX, symmetric_mv,     "y", layout, triangle, n, k, alpha, band, x, beta, y) \
  ROW(hpmv, HPMV, COMPLEX, symmetric_mv,     "y", layout, triangle, n, alpha, packed, x, beta, y) \
  ROW(trmv, TRMV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, a, x) \
  ROW(tbmv, TBMV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, k, band, x) \
  ROW(tpmv, TPMV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, packed, x) \
  ROW(trsv, TRSV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, a, x) \
  ROW(tbsv, TBSV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, k, band, x) \
  ROW(tpsv, TPSV, FOUR,    triangular_mv,    "x", layout, triangle, trans, diagonal, n, packed, x) \
  ROW(ger,  GER,  REAL,    general_update,   "a", layout, m, n, alpha, x, y, a) \
  ROW(geru, GERU, COMPLEX, general_update,   "a", layout, m, n, alpha, x, y, a) \
  ROW(gerc, GERC, COMPLEX, general_update,   "a", layout, m, n, alpha, x, y, a) \
  ROW(syr,  SYR,  REAL,    symmetric_update, "a", layout, triangle, n, alpha, x, a) \
  ROW(spr,  SPR,  REAL,    symmetric_update, "a", layout, triangle, n, alpha, x, packed) \
  ROW(syr2, SYR2, REAL,    symmetric_update, "a", layout, triangle, n, alpha, x, y, a) \
  ROW(spr2, SPR2, REAL,    symmetric_update, "a", layout, triangle, n, alpha, x, y, packed) \
  ROW(her,  HER,  COMPLEX, symmetric_update, "a", layout, triangle, n, real_alpha, x, a) \
  ROW(hpr,  HPR,  COMPLEX, symmetric_update, "a", layout, triangle, n, real_alpha, x, packed) \
  ROW(her2, HER2, COMPLEX, symmetric_update, "a", layout, triangle, n, alpha, x, y, a) \
  ROW(hpr2, HPR2, COMPLEX, symmetric_update, "a", layout, triangle, n, alpha, x, y, packed)

#define KERNPORT_BLAS_LEVEL_3(ROW) \
  ROW(gemm,  GEMM,  SIX,     general_mm, "c", layout, trans_a, trans_b, m, n, k, alpha, a, b, beta, c) \
  ROW(symm,  SYMM,  FOUR,    sided_mm,   "c", layout, side, triangle, m, n, alpha, a, b, beta, c) \
  ROW(hemm,  HEMM,  COMPLEX, sided_mm,   "c", layout, side, triangle, m, n, alpha, a, b, beta, c) \
  ROW(trmm,  TRMM,  FOUR,    sided_mm,   "b", layout, side, triangle, trans, diagonal, m, n, alpha, a, b) \
  ROW(trsm,  TRSM,  FOUR,    sided_mm,   "b", layout, side, triangle, trans, diagonal, m, n, alpha, a, b) \
  ROW(syrk,  SYRK,  FOUR,    rank_k,     "c", layout, triangle, trans, n, k, alpha, a, beta, c) \
  ROW(herk,  HERK,  COMPLEX, rank_k,     "c", layout, triangle, trans, n, k, real_alpha, a, real_beta, c) \
  ROW(syr2k, SYR2K, FOUR,    rank_k,     "c", layout, triangle, trans, n, k, alpha, a, b, beta, c) \
  ROW(her2k, HER2K, COMPLEX, rank_k,     "c", layout, triangle, trans, n, k, alpha, a, b, real_beta, c)

/* A routine's number is its place, so new ones go at the end of this part. */
#define KERNPORT_BLAS_FURTHER(ROW) \
  ROW(gemm_batched, GEMM_BATCHED, SIX, general_mm, "c", layout, trans_a, trans_b, m, n, k, alpha, a_batch, b_batch, beta, c_batch, count)

#define KERNPORT_BLAS_ROUTINES(ROW) \
  KERNPORT_BLAS_LEVEL_1(ROW) KERNPORT_BLAS_LEVEL_2(ROW) KERNPORT_BLAS_LEVEL_3(ROW) KERNPORT_BLAS_FURTHER(ROW)

/* Each parameter's KIND, whose C type is kernport_blas_KIND, and its member of kernport_blas_call. */
#define KERNPORT_BLAS_IS_layout     layout,    layout
#define KERNPORT_BLAS_IS_trans      transpose, trans_a
#define KERNPORT_BLAS_IS_trans_a    transpose, trans_a
#define KERNPORT_BLAS_IS_trans_b    transpose, trans_b
#define KERNPORT_BLAS_IS_triangle   triangle,  triangle
#define KERNPORT_BLAS_IS_diagonal   diagonal,  diagonal
#define KERNPORT_BLAS_IS_side       side,      side
#define KERNPORT_BLAS_IS_m          size,      m
#define KERNPORT_BLAS_IS_n          size,      n
#define KERNPORT_BLAS_IS_k          size,      k
#define KERNPORT_BLAS_IS_kl         size,      kl
#define KERNPORT_BLAS_IS_ku         size,      ku
#define KERNPORT_BLAS_IS_count      size,      count
#define KERNPORT_BLAS_IS_alpha      number,    alpha
#define KERNPORT_BLAS_IS_beta       number,    beta
#define KERNPORT_BLAS_IS_real_alpha real,      alpha
#define KERNPORT_BLAS_IS_real_beta  real,      beta
#define KERNPORT_BLAS_IS_cosine     real,      alpha
#define KERNPORT_BLAS_IS_sine       real,      beta
#define KERNPORT_BLAS_IS_x          vector,    x
#define KERNPORT_BLAS_IS_y          vector,    y
#define KERNPORT_BLAS_IS_a          matrix,    a
#define KERNPORT_BLAS_IS_b          matrix,    b
#define KERNPORT_BLAS_IS_c          matrix,    c
#define KERNPORT_BLAS_IS_band       matrix,    a
#define KERNPORT_BLAS_IS_a_batch    batch,     a
#define KERNPORT_BLAS_IS_b_batch    batch,     b
#define KERNPORT_BLAS_IS_c_batch    batch,     c
#define KERNPORT_BLAS_IS_packed     place,     a
#define KERNPORT_BLAS_IS_rotation   place,     a
#define KERNPORT_BLAS_IS_result     place,     result
#define KERNPORT_BLAS_IS_sa         place,     x
#define KERNPORT_BLAS_IS_sb         place,     y
#define KERNPORT_BLAS_IS_sc         place,     c
#define KERNPORT_BLAS_IS_ss         place,     b
#define KERNPORT_BLAS_IS_d1         place,     b
#define KERNPORT_BLAS_IS_d2         place,     c
#define KERNPORT_BLAS_IS_x1         place,     x
#define KERNPORT_BLAS_IS_y1         place,     y

/* KERNPORT_BLAS_EACH(F, parameters...) is F(name, kind, member) for each of them. */
#define KERNPORT_BLAS_EACH(F, ...) KERNPORT_BLAS_PICK(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, __VA_ARGS__)
#define KERNPORT_BLAS_PICK(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) KERNPORT_BLAS_EACH_##count
#define KERNPORT_BLAS_APPLY(F, ...) F(__VA_ARGS__)
#define KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_APPLY(F, p, KERNPORT_BLAS_IS_##p)
#define KERNPORT_BLAS_EACH_2(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_1(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_3(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_2(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_4(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_3(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_5(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_4(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_6(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_5(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_7(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_6(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_8(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_7(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_9(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_8(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_10(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_9(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_11(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_10(F, __VA_ARGS__)
#define KERNPORT_BLAS_EACH_12(F, p, ...) KERNPORT_BLAS_EACH_1(F, p) KERNPORT_BLAS_EACH_11(F, __VA_ARGS__)

/* clang-format on */

/* Such as KERNPORT_BLAS_GEMM. */
typedef uint32_t kernport_blas_routine;
#define KERNPORT_BLAS_ENUMERATOR(name, NAME, ...) KERNPORT_BLAS_##NAME,
enum { KERNPORT_BLAS_ROUTINES(KERNPORT_BLAS_ENUMERATOR) };
#undef KERNPORT_BLAS_ENUMERATOR

#endif
