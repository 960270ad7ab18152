/* The plugin extension "dnn/1": a vendor's library of neural-network layers.
 *
 * libkernport_dnn has checked every task against the rules of dnn.h and against its buffers, and
 * has filled in the defaults. A task is a plain value, which a graph may keep for as long as it
 * likes, so a plugin hands out no plans: it may cache what it makes of a task. Any thread may call
 * any function, and all arguments are copied before it returns.
 *
 * `enqueue` refuses an array whose address is no multiple of 16: only the plugin can tell. */
#ifndef KERNPORT_EXTENSIONS_DNN_H
#define KERNPORT_EXTENSIONS_DNN_H

#include <kernport/dnn.h>
#include <kernport/plugin.h>

#define KERNPORT_DNN_EXTENSION "dnn/1"

/* What an array is to a task. */
typedef uint32_t kernport_dnn_role;
enum {
  KERNPORT_DNN_ROLE_X = 0, /* also an affine grid's theta */
  KERNPORT_DNN_ROLE_W = 1, /* also a batch norm's scale, and the grid to sample on */
  KERNPORT_DNN_ROLE_BIAS = 2,
  KERNPORT_DNN_ROLE_Y = 3,
  KERNPORT_DNN_ROLE_DX = 4,
  KERNPORT_DNN_ROLE_DW = 5,
  KERNPORT_DNN_ROLE_DBIAS = 6,
  KERNPORT_DNN_ROLE_DY = 7,
  KERNPORT_DNN_ROLE_RUNNING_MEAN = 8,
  KERNPORT_DNN_ROLE_RUNNING_VARIANCE = 9,
  KERNPORT_DNN_ROLE_MEAN = 10,
  KERNPORT_DNN_ROLE_INVERSE_DEVIATION = 11,
  KERNPORT_DNN_ROLE_FIRST_H = 12,
  KERNPORT_DNN_ROLE_FIRST_C = 13,
  KERNPORT_DNN_ROLE_LAST_H = 14,
  KERNPORT_DNN_ROLE_LAST_C = 15,
  KERNPORT_DNN_ROLE_DFIRST_H = 16,
  KERNPORT_DNN_ROLE_DFIRST_C = 17,
  KERNPORT_DNN_ROLE_DLAST_H = 18,
  KERNPORT_DNN_ROLE_DLAST_C = 19,
  KERNPORT_DNN_ROLE_MEMO = 20,
  KERNPORT_DNN_ROLE_WORKSPACE = 21
};

/* It has no gaps between its members, and those that the operation does not use are zero. */
typedef struct kernport_dnn_task {
  uint32_t struct_size;
  kernport_dnn_operation operation; /* from KERNPORT_DNN_REDUCE on */
  uint64_t roles;                   /* bit n is set if role n has an array, the workspace apart */
  kernport_type type;
  kernport_dnn_layout layout;
  /* The shapes of these roles and of their gradients. An axis that is left out has one cell. */
  int64_t x[4];
  int64_t w[4];
  int64_t y[4];
  kernport_dnn_flags flags; /* KERNPORT_DNN_ALLOW_TF32, or none */
  uint32_t kind;            /* of the reduction, activation, softmax, pooling or cell */
  uint32_t activates;       /* 1 if a convolution ends with the activation `kind` */
  uint32_t groups;
  uint32_t window[2];
  uint32_t stride[2];
  uint32_t padding[2];
  uint32_t dilation[2];
  uint32_t layers;
  uint32_t directions;
  double coefficient;
  double epsilon;
  double momentum;
  const int32_t* lengths; /* of the x[1] sequences, or NULL for other operations */
} kernport_dnn_task;

typedef struct kernport_dnn_operand {
  kernport_plugin_buffer* buffer; /* NULL if the role has none */
  uint64_t offset;                /* in bytes */
} kernport_dnn_operand;

typedef struct kernport_dnn_algorithm {
  uint32_t struct_size;
  uint32_t id;
  uint64_t workspace_bytes;
  uint64_t memo_bytes;
  uint32_t deterministic;
  char name[48];
  uint32_t reserved; /* zero */
} kernport_dnn_algorithm;

typedef struct kernport_dnn_library {
  uint32_t struct_size;
  char name[60];           /* with its version */
  uint64_t operations[16]; /* for each kernport_type, bit n is set if it has operation n */
} kernport_dnn_library;

typedef struct kernport_dnn_extension {
  uint32_t struct_size;
  /* Opens the vendor's library, or says why it cannot. */
  kernport_status (*describe)(kernport_plugin_device* device, kernport_dnn_library* out_library);
  /* Calls `offer` for each algorithm that can do the task, from the one that is likely to be the
   * fastest. It enqueues nothing. */
  kernport_status (*algorithms)(kernport_plugin_device* device, const kernport_dnn_task* task,
                                void (*offer)(void* context, const kernport_dnn_algorithm* one),
                                void* context);
  /* `algorithm` is the id of one that was offered. `operands` goes by role. */
  kernport_status (*enqueue)(kernport_plugin_queue* queue, const kernport_dnn_task* task,
                             uint32_t algorithm, const kernport_dnn_operand* operands,
                             uint32_t operand_count);
} kernport_dnn_extension;

#endif
