/* The plugin extension "blas/1": a vendor's BLAS. Core does not know it: libkernport_blas reaches
 * it through kernport_queue_foreign, and runs generated kernels for some of what it lacks. */
#ifndef KERNPORT_EXTENSIONS_BLAS_H
#define KERNPORT_EXTENSIONS_BLAS_H

#include <kernport/blas/routines.h>
#include <kernport/plugin.h>

#define KERNPORT_BLAS_EXTENSION "blas/1"

/* Where a library falls short of BLAS. The caller works around each. */
enum {
  KERNPORT_BLAS_NO_NEGATIVE_INCREMENTS = 1,
  KERNPORT_BLAS_READS_Y_IF_BETA_IS_ZERO = 2, /* in level 2, so that a NaN there would stay */
  KERNPORT_BLAS_NO_BANDS_OF_ONE_DIAGONAL = 4,
  KERNPORT_BLAS_REACHES_BEYOND_X =
      8 /* in trmv, trsv and their like, unless x begins its buffer, with no gaps */
};

typedef struct kernport_blas_library {
  uint32_t struct_size;
  uint32_t shortcomings;
  uint64_t workspace_bytes; /* what each call is to bring */
  const char* name;         /* with its version. Both texts live as long as the process */
  const char* file;
  uint32_t types[128]; /* the set that it has of each routine, by the routine's number */
} kernport_blas_library;

/* Offsets and strides count elements. */
typedef struct kernport_blas_operand {
  kernport_plugin_buffer* buffer; /* NULL if the routine has no such operand */
  int64_t element_bytes;
  int64_t offset; /* of the lowest address */
  int64_t step;   /* an increment or a leading dimension */
  int64_t batch_stride;
} kernport_blas_operand;

/* A call that has been checked. It is column-major, is not empty, and lies within its buffers. Its
 * sizes and steps fit in 32 bits. A real one is never KERNPORT_BLAS_ADJOINT, and one with a single
 * vector has a positive increment in level 1. */
typedef struct kernport_blas_call {
  uint32_t struct_size;
  kernport_blas_routine routine;
  kernport_blas_type type;
  kernport_blas_transpose trans_a;
  kernport_blas_transpose trans_b;
  kernport_blas_triangle triangle;
  kernport_blas_diagonal diagonal;
  kernport_blas_side side;
  kernport_blas_size m;
  kernport_blas_size n;
  kernport_blas_size k;
  kernport_blas_size kl;
  kernport_blas_size ku;
  kernport_blas_size count;
  kernport_blas_number alpha;
  kernport_blas_number beta;
  kernport_blas_operand x;
  kernport_blas_operand y;
  kernport_blas_operand a;
  kernport_blas_operand b;
  kernport_blas_operand c;
  kernport_blas_operand result;
  kernport_plugin_buffer* workspace; /* which no other running call uses, or NULL */
} kernport_blas_call;

typedef struct kernport_blas_extension {
  uint32_t struct_size;
  /* Opens the library, the first time. Without one it is KERNPORT_NOT_FOUND, with the remedy. */
  kernport_status (*open)(kernport_plugin_device* device, kernport_blas_library* out_library);
  /* Only for what `open` has offered. The call is copied before this returns. */
  kernport_status (*enqueue)(kernport_plugin_device* device, kernport_plugin_queue* queue,
                             const kernport_blas_call* call);
} kernport_blas_extension;

#endif
