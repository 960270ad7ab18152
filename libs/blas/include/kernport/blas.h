/* libkernport_blas: BLAS on buffers, in queue order, by the device's own library. docs/blas.md is
 * the manual, and blas/routines.h lists the routines.
 *
 * The rules of base.h hold. A routine puts its work in the handle's queue and does not wait, so a
 * graph can record it. A handle's calls share scratch memory: a graph that holds some must not run
 * at the same time as other work of that handle. */
#ifndef KERNPORT_BLAS_H
#define KERNPORT_BLAS_H

#include <kernport/blas/routines.h>
#include <kernport/runtime.h>

#ifdef KERNPORT_BUILDING_BLAS
#define KERNPORT_BLAS_VISIBLE KERNPORT_EXPORT
#else
#define KERNPORT_BLAS_VISIBLE
#endif
#define KERNPORT_BLAS_API KERNPORT_EXTERN KERNPORT_BLAS_VISIBLE
#define KERNPORT_BLAS_FALLIBLE KERNPORT_EXTERN KERNPORT_NODISCARD KERNPORT_BLAS_VISIBLE

typedef struct kernport_blas kernport_blas;

typedef uint32_t kernport_blas_policy;
enum {
  KERNPORT_BLAS_PREFER_LIBRARY = 0,  /* without one, there are only the generated routines */
  KERNPORT_BLAS_REQUIRE_LIBRARY = 1, /* without one, there is no handle */
  KERNPORT_BLAS_NO_LIBRARY = 2
};

typedef struct kernport_blas_options {
  uint32_t struct_size;
  kernport_blas_policy policy;
} kernport_blas_options;

/* All the handle's work goes to this queue. Opens the vendor's library, the first time. `options`
 * may be NULL. */
KERNPORT_BLAS_FALLIBLE kernport_status kernport_blas_create(kernport_queue* queue,
                                                            const kernport_blas_options* options,
                                                            kernport_blas** out_blas);
KERNPORT_BLAS_API void kernport_blas_retain(kernport_blas* blas);
KERNPORT_BLAS_API void kernport_blas_release(kernport_blas* blas);

typedef struct kernport_blas_info {
  uint32_t struct_size;
  kernport_queue* queue;    /* not retained */
  const char* library;      /* its name and version, or NULL */
  const char* file;         /* where it was found, or NULL */
  const char* problem;      /* why there is none, or NULL */
  uint64_t library_calls;   /* that the handle has given to the plugin so far */
  uint64_t generated_calls; /* and to generated kernels */
} kernport_blas_info;

KERNPORT_BLAS_FALLIBLE kernport_status kernport_blas_describe(kernport_blas* blas,
                                                              kernport_blas_info* out_info);
/* KERNPORT_NATIVE stands for the library, and KERNPORT_EMULATED for generated kernels. A call of
 * what is absent is KERNPORT_UNSUPPORTED. */
KERNPORT_BLAS_API kernport_support kernport_blas_supports(kernport_blas* blas,
                                                          kernport_blas_routine routine,
                                                          kernport_blas_type type);

/* Operands. They hold no reference and never grow. All their numbers count elements. An operand
 * that is written must share none with another. One with no elements needs no buffer. */

/* A number, or several side by side. */
typedef struct kernport_blas_place {
  kernport_buffer* buffer;
  int64_t offset;
} kernport_blas_place;

typedef struct kernport_blas_vector {
  kernport_buffer* buffer;
  int64_t offset;    /* of the lowest address */
  int64_t increment; /* not 0. If it is negative, the first element has the highest address */
} kernport_blas_vector;

typedef struct kernport_blas_matrix {
  kernport_buffer* buffer;
  int64_t offset;
  int64_t leading; /* from one row to the next, or one column, by the layout. 0: no gaps */
} kernport_blas_matrix;

typedef struct kernport_blas_batch {
  kernport_buffer* buffer;
  int64_t offset;
  int64_t leading;
  int64_t stride; /* from one matrix to the next. With 0, one matrix serves for all */
} kernport_blas_batch;

/* A function for each row of the table, such as:
 *
 *   kernport_status kernport_blas_axpy(kernport_blas* blas, kernport_blas_type type,
 *                                      kernport_blas_size n, kernport_blas_number alpha,
 *                                      kernport_blas_vector x, kernport_blas_vector y); */
#define KERNPORT_BLAS_PARAMETER(name, kind, member) , kernport_blas_##kind name
#define KERNPORT_BLAS_DECLARATION(name, NAME, types, family, writes, ...) \
  KERNPORT_BLAS_FALLIBLE kernport_status kernport_blas_##name(            \
      kernport_blas* blas,                                                \
      kernport_blas_type type KERNPORT_BLAS_EACH(KERNPORT_BLAS_PARAMETER, __VA_ARGS__));
KERNPORT_BLAS_ROUTINES(KERNPORT_BLAS_DECLARATION)
#undef KERNPORT_BLAS_DECLARATION

#endif
