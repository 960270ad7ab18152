/* libkernport_dnn: the layers of neural networks on arrays, by the vendor's library. docs/dnn.md
 * has the formulas.
 *
 * A *tensor* is an array of f32 or f16 whose axes are N, C, H and W, in that order. Unless a call
 * asks for all four, the last may be left out. Its cells lie without gaps in either layout, from a
 * multiple of 16 bytes both in its buffer and in memory. The tensors of one call have one type and
 * one layout. Other arrays follow the same rules, but are in C order.
 *
 * `dx` is the gradient of a loss with respect to `x`, and has its shape. Results are overwritten,
 * and overlap no other array of the call unless it says so. A call puts its work in the context's
 * queue and does not wait, so a graph can record it. The rules of base.h hold. */
#ifndef KERNPORT_DNN_H
#define KERNPORT_DNN_H

#include <kernport/arrays.h>

#ifdef KERNPORT_BUILDING_DNN
#define KERNPORT_DNN_VISIBLE KERNPORT_EXPORT
#else
#define KERNPORT_DNN_VISIBLE
#endif
#define KERNPORT_DNN_API KERNPORT_EXTERN KERNPORT_DNN_VISIBLE
#define KERNPORT_DNN_FALLIBLE KERNPORT_EXTERN KERNPORT_NODISCARD KERNPORT_DNN_VISIBLE

/* Contexts */

/* A queue, the algorithms that were chosen for it, and one workspace from the device's pool. A
 * graph may outlive the context that it recorded, but shares that workspace: replay it in the
 * context's queue, or else while the context and its other graphs have no work. */
typedef struct kernport_dnn kernport_dnn;

typedef uint32_t kernport_dnn_flags;
enum {
  /* The first convolution of each shape waits, and times every algorithm on arrays of its own. */
  KERNPORT_DNN_SEARCH = 1,
  KERNPORT_DNN_ALLOW_TF32 = 2,   /* f32 may be multiplied with mantissas of 10 bits */
  KERNPORT_DNN_DETERMINISTIC = 4 /* only algorithms that give the same bits each time */
};

typedef struct kernport_dnn_options {
  uint32_t struct_size;
  kernport_dnn_flags flags;
  uint64_t workspace_limit; /* in bytes, for a convolution's algorithm. Default: 1 GiB */
} kernport_dnn_options;

/* All the context's work goes to this queue. Opens the vendor's library, but succeeds without one
 * too, unless a variable named it: see `problem` below. `options` may be NULL. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_create(kernport_queue* queue,
                                                          const kernport_dnn_options* options,
                                                          kernport_dnn** out_context);
KERNPORT_DNN_API void kernport_dnn_retain(kernport_dnn* context);
KERNPORT_DNN_API void kernport_dnn_release(kernport_dnn* context);

typedef struct kernport_dnn_info {
  uint32_t struct_size;
  kernport_queue* queue;     /* not retained */
  const char* library;       /* such as "cuDNN 9.19.0", or NULL */
  const char* problem;       /* why there is no library, or NULL */
  uint64_t workspace_bytes;  /* that the context holds now */
  char algorithm[48];        /* of the last convolution, by the library's name for it */
  uint32_t algorithms_timed; /* to choose that one */
  uint32_t reserved;         /* zero */
} kernport_dnn_info;

KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_describe(kernport_dnn* context,
                                                            kernport_dnn_info* out_info);

typedef uint32_t kernport_dnn_operation;
enum {
  KERNPORT_DNN_ADD = 0,
  KERNPORT_DNN_SCALE = 1,
  KERNPORT_DNN_TRANSFORM = 2,
  KERNPORT_DNN_REDUCE = 3,
  KERNPORT_DNN_CONVOLVE = 4,
  KERNPORT_DNN_CONVOLVE_BACKWARD_DATA = 5,
  KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS = 6,
  KERNPORT_DNN_POOL = 7,
  KERNPORT_DNN_POOL_BACKWARD = 8,
  KERNPORT_DNN_ACTIVATE = 9,
  KERNPORT_DNN_ACTIVATE_BACKWARD = 10,
  KERNPORT_DNN_SOFTMAX = 11,
  KERNPORT_DNN_SOFTMAX_BACKWARD = 12,
  KERNPORT_DNN_BATCH_NORM_INFER = 13,
  KERNPORT_DNN_BATCH_NORM_TRAIN = 14,
  KERNPORT_DNN_BATCH_NORM_BACKWARD = 15,
  KERNPORT_DNN_RECUR = 16,
  KERNPORT_DNN_RECUR_BACKWARD = 17,
  KERNPORT_DNN_AFFINE_GRID = 18,
  KERNPORT_DNN_AFFINE_GRID_BACKWARD = 19,
  KERNPORT_DNN_SAMPLE = 20,
  KERNPORT_DNN_SAMPLE_BACKWARD = 21
};

/* Such as "convolve", and NULL after the last. */
KERNPORT_DNN_API const char* kernport_dnn_operation_name(kernport_dnn_operation operation);
/* KERNPORT_NATIVE by the vendor's library, KERNPORT_EMULATED by a generated kernel, or else
 * KERNPORT_ABSENT. A library may still refuse some shapes, with KERNPORT_UNSUPPORTED. */
KERNPORT_DNN_API kernport_support kernport_dnn_supports(kernport_dnn* context,
                                                        kernport_dnn_operation operation,
                                                        kernport_type type);

/* Tensors */

/* The order of the axes in memory, from the slowest. It changes strides, and never the shape. */
typedef uint32_t kernport_dnn_layout;
enum { KERNPORT_DNN_NCHW = 0, KERNPORT_DNN_NHWC = 1 };

/* A new tensor, all zero. Release `out_tensor->buffer` when you have done with it. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_zeros(kernport_dnn* context, kernport_type type,
                                                         const int64_t* shape, uint32_t rank,
                                                         kernport_dnn_layout layout,
                                                         kernport_array* out_tensor);

/* These three take any strides and offsets, and each array has its own type. */

/* y = alpha x + beta y. An axis of x with one cell is repeated. If beta is 0, y is not read. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_add(kernport_dnn* context, double alpha,
                                                       const kernport_array* x, double beta,
                                                       const kernport_array* y);
/* y = alpha y. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_scale(kernport_dnn* context, double alpha,
                                                         const kernport_array* y);
/* y = x, in y's layout and type. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_transform(kernport_dnn* context,
                                                             const kernport_array* x,
                                                             const kernport_array* y);

typedef uint32_t kernport_dnn_reduction;
enum {
  KERNPORT_DNN_REDUCTION_SUM = 0,
  KERNPORT_DNN_REDUCTION_MEAN = 1,
  KERNPORT_DNN_REDUCTION_MAX = 2,
  KERNPORT_DNN_REDUCTION_MIN = 3,
  KERNPORT_DNN_REDUCTION_NORM_1 = 4,
  KERNPORT_DNN_REDUCTION_NORM_2 = 5
};

/* Along each axis on which y has one cell. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_reduce(kernport_dnn* context,
                                                          kernport_dnn_reduction reduction,
                                                          const kernport_array* x,
                                                          const kernport_array* y);

/* Activations */

typedef uint32_t kernport_dnn_activation_kind;
enum {
  KERNPORT_DNN_RELU = 0,
  KERNPORT_DNN_SIGMOID = 1,
  KERNPORT_DNN_TANH = 2,
  KERNPORT_DNN_ELU = 3,
  KERNPORT_DNN_CLIPPED_RELU = 4
};

typedef struct kernport_dnn_activation {
  uint32_t struct_size;
  kernport_dnn_activation_kind kind;
  double coefficient; /* ELU's factor, by default 1, or the clipped ReLU's ceiling, by default 6 */
} kernport_dnn_activation;

/* y may be x. */
KERNPORT_DNN_FALLIBLE kernport_status
kernport_dnn_activate(kernport_dnn* context, const kernport_dnn_activation* activation,
                      const kernport_array* x, const kernport_array* y);
/* It needs no x, so it also follows a fused convolution. dx may be dy. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_activate_backward(
    kernport_dnn* context, const kernport_dnn_activation* activation, const kernport_array* y,
    const kernport_array* dy, const kernport_array* dx);

typedef uint32_t kernport_dnn_softmax_kind;
enum { KERNPORT_DNN_PROBABILITIES = 0, KERNPORT_DNN_LOG_PROBABILITIES = 1 };

/* Along C. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_softmax(kernport_dnn* context,
                                                           kernport_dnn_softmax_kind kind,
                                                           const kernport_array* x,
                                                           const kernport_array* y);
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_softmax_backward(kernport_dnn* context,
                                                                    kernport_dnn_softmax_kind kind,
                                                                    const kernport_array* y,
                                                                    const kernport_array* dy,
                                                                    const kernport_array* dx);

/* Convolution and pooling. Their tensors have four axes, and each pair is for H and W. */

typedef struct kernport_dnn_convolution {
  uint32_t struct_size;
  uint32_t stride[2];   /* default: 1 */
  uint32_t padding[2];  /* zeros beyond both ends: at most 256, or the size of x */
  uint32_t dilation[2]; /* default: 1 */
  uint32_t groups;      /* default: 1 */
} kernport_dnn_convolution;

/* y = activation(x * w + bias), with filters that are not flipped. w is a tensor of the shape
 * [K, C / groups, R, S], and bias is [K]. `bias` and `activation` may be NULL. */
KERNPORT_DNN_FALLIBLE kernport_status
kernport_dnn_convolve(kernport_dnn* context, const kernport_dnn_convolution* convolution,
                      const kernport_array* x, const kernport_array* w, const kernport_array* bias,
                      const kernport_dnn_activation* activation, const kernport_array* y);
/* dy is the gradient before any activation. A result that is NULL is not computed. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_convolve_backward(
    kernport_dnn* context, const kernport_dnn_convolution* convolution, const kernport_array* x,
    const kernport_array* w, const kernport_array* dy, const kernport_array* dx,
    const kernport_array* dw, const kernport_array* dbias);

typedef uint32_t kernport_dnn_pooling_kind;
enum {
  KERNPORT_DNN_POOLING_MAX = 0,
  KERNPORT_DNN_POOLING_AVERAGE = 1,       /* of the window's cells that lie in x */
  KERNPORT_DNN_POOLING_PADDED_AVERAGE = 2 /* padding counts as zeros */
};

typedef struct kernport_dnn_pooling {
  uint32_t struct_size;
  kernport_dnn_pooling_kind kind;
  uint32_t window[2];
  uint32_t stride[2];  /* default: the window */
  uint32_t padding[2]; /* less than the window, and limited as a convolution's */
} kernport_dnn_pooling;

KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_pool(kernport_dnn* context,
                                                        const kernport_dnn_pooling* pooling,
                                                        const kernport_array* x,
                                                        const kernport_array* y);
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_pool_backward(
    kernport_dnn* context, const kernport_dnn_pooling* pooling, const kernport_array* x,
    const kernport_array* y, const kernport_array* dy, const kernport_array* dx);

/* Batch normalisation, over all axes but C */

/* Each array is f32, of the shape [C]. A call ignores those that it does not need. */
typedef struct kernport_dnn_batch_norm {
  uint32_t struct_size;
  const kernport_array* scale;
  const kernport_array* bias;
  /* Inference reads these. Training updates them, unless both are NULL. */
  const kernport_array* running_mean;
  const kernport_array* running_variance;
  /* Of the batch: training writes these, and the backward call reads them. */
  const kernport_array* mean;
  const kernport_array* inverse_deviation; /* 1 / sqrt(variance + epsilon) */
  double epsilon;                          /* default: 1e-5 */
  double momentum; /* the batch's share of the new running values. Default: 0.1 */
} kernport_dnn_batch_norm;

KERNPORT_DNN_FALLIBLE kernport_status
kernport_dnn_batch_norm_infer(kernport_dnn* context, const kernport_dnn_batch_norm* norm,
                              const kernport_array* x, const kernport_array* y);
KERNPORT_DNN_FALLIBLE kernport_status
kernport_dnn_batch_norm_train(kernport_dnn* context, const kernport_dnn_batch_norm* norm,
                              const kernport_array* x, const kernport_array* y);
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_batch_norm_backward(
    kernport_dnn* context, const kernport_dnn_batch_norm* norm, const kernport_array* x,
    const kernport_array* dy, const kernport_array* dx, const kernport_array* dscale,
    const kernport_array* dbias);

/* Recurrent layers */

typedef uint32_t kernport_dnn_cell;
enum { KERNPORT_DNN_LSTM = 0, KERNPORT_DNN_GRU = 1 };

typedef struct kernport_dnn_recurrence {
  uint32_t struct_size;
  kernport_dnn_cell cell;
  uint32_t inputs;
  uint32_t hidden;
  uint32_t layers;     /* default: 1 */
  uint32_t directions; /* 1, the default, or 2 */
} kernport_dnn_recurrence;

/* The arrays of N sequences of at most T steps, or their gradients. A state has the shape
 * [layers * directions, N, hidden], and only an LSTM has `c`. A state that is NULL is read as zero,
 * or is not written. */
typedef struct kernport_dnn_sequences {
  uint32_t struct_size;
  const kernport_array* x;       /* [T, N, inputs] */
  const kernport_array* weights; /* one axis, in the order that docs/dnn.md gives */
  const kernport_array* y;       /* [T, N, directions * hidden], and zero after a sequence's end */
  const kernport_array* first_h;
  const kernport_array* first_c;
  const kernport_array* last_h;
  const kernport_array* last_c;
} kernport_dnn_sequences;

KERNPORT_DNN_FALLIBLE kernport_status
kernport_dnn_weight_count(const kernport_dnn_recurrence* recurrence, int64_t* out_count);
/* `lengths` is host memory with one number from 1 to T for each sequence. With a `length_count` of
 * 0 all have T steps. To train, give `out_memo`: it receives a buffer from the pool, which the
 * caller releases, and which serves one backward call each time that this work has run. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_recur(
    kernport_dnn* context, const kernport_dnn_recurrence* recurrence, const int32_t* lengths,
    uint32_t length_count, const kernport_dnn_sequences* values, kernport_buffer** out_memo);
/* Takes the forward call's arguments and memo. Of the gradients it reads those of y and the last
 * states, and writes the others. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_recur_backward(
    kernport_dnn* context, const kernport_dnn_recurrence* recurrence, const int32_t* lengths,
    uint32_t length_count, const kernport_dnn_sequences* values, kernport_buffer* memo,
    const kernport_dnn_sequences* gradients);

/* The spatial transformer. A grid is [N, H, W, 2]: for each cell a place along W and one along H,
 * where -1 and 1 are the centres of the first and last cells. */

/* Each cell's own place, moved by the affine maps `theta`, of the shape [N, 2, 3]. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_affine_grid(kernport_dnn* context,
                                                               const kernport_array* theta,
                                                               const kernport_array* grid);
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_affine_grid_backward(
    kernport_dnn* context, const kernport_array* dgrid, const kernport_array* dtheta);
/* Bilinear samples of x, which is zero outside. x and y have four axes, in the layout NCHW. */
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_sample(kernport_dnn* context,
                                                          const kernport_array* x,
                                                          const kernport_array* grid,
                                                          const kernport_array* y);
KERNPORT_DNN_FALLIBLE kernport_status kernport_dnn_sample_backward(
    kernport_dnn* context, const kernport_array* x, const kernport_array* grid,
    const kernport_array* dy, const kernport_array* dx, const kernport_array* dgrid);

#endif
