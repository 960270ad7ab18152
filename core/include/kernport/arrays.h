/* Arrays: typed, strided views of buffers, and the work that every program needs on them.
 *
 * A kernport_array (simulation.h) is a plain value. It holds no reference to its buffer, and views
 * of it share its cells. It has from 0 to KERNPORT_MAX_RANK + 1 axes, and may be empty. A result
 * may be stored over an argument; set the `struct_size` of either as usual.
 *
 * Work takes its place in a queue of the buffer's device. Work on cells that do not lie side by
 * side compiles a small kernel, once for each queue. An array that is written must not hold any
 * cell twice. docs/arrays.md has examples. */
#ifndef KERNPORT_ARRAYS_H
#define KERNPORT_ARRAYS_H

#include <kernport/simulation.h>

/* Making arrays */

typedef uint32_t kernport_layout;
enum {
  KERNPORT_STRUCT_OF_ARRAYS = 0, /* each component by itself, on which kernels run fastest */
  KERNPORT_ARRAY_OF_STRUCTS = 1  /* the components of a cell side by side */
};

/* memory.h describes the last two. */
typedef uint32_t kernport_memory_kind;
enum { KERNPORT_MEMORY_DEVICE = 0, KERNPORT_MEMORY_PINNED = 1, KERNPORT_MEMORY_MANAGED = 2 };

typedef struct kernport_array_options {
  uint32_t struct_size;
  uint32_t components; /* unless 0, the extent of one more axis, the last */
  kernport_layout layout;
  uint32_t ghosts; /* layers beyond both ends of each axis of the shape. Rows may then be padded */
  kernport_memory_kind memory;
} kernport_array_options;

/* A new array in C order, all zero, as are its ghosts. Release `out_array->buffer` when you have
 * done with it. `options` may be NULL. Waits if the host can reach the memory. */
KERNPORT_FALLIBLE kernport_status kernport_array_zeros(kernport_queue* queue, kernport_type type,
                                                       const int64_t* shape, uint32_t rank,
                                                       const kernport_array_options* options,
                                                       kernport_array* out_array);

/* A view of any buffer, such as one that borrows or wraps the caller's memory. NULL strides are
 * those of C order. It is refused if it reaches outside the buffer. */
KERNPORT_FALLIBLE kernport_status kernport_array_view(kernport_buffer* buffer, kernport_type type,
                                                      const int64_t* shape, const int64_t* strides,
                                                      uint32_t rank, int64_t offset,
                                                      kernport_array* out_array);

/* Views of arrays */

/* Python's start:stop:step. With a step of 0 it is the lone index `start`, and the axis goes. */
typedef struct kernport_slice {
  int64_t start;
  int64_t stop;
  int64_t step;
} kernport_slice;

/* A start or a stop that is left out. */
#define KERNPORT_OPEN_END (INT64_MIN)

/* One slice for each of the first `count` axes. An axis that loses cells loses its ghosts. */
KERNPORT_FALLIBLE kernport_status kernport_array_slice(const kernport_array* array,
                                                       const kernport_slice* slices, uint32_t count,
                                                       kernport_array* out_view);
/* Axis n of the view is axis `axes[n]` of the array. A `count` of 0 reverses them. */
KERNPORT_FALLIBLE kernport_status kernport_array_transpose(const kernport_array* array,
                                                           const uint32_t* axes, uint32_t count,
                                                           kernport_array* out_view);
/* Turns `layers[n]` cells at both ends of axis n into ghosts, for the first `count` axes. */
KERNPORT_FALLIBLE kernport_status kernport_array_interior(const kernport_array* array,
                                                          const int64_t* layers, uint32_t count,
                                                          kernport_array* out_view);
/* Turns all ghosts into cells. */
KERNPORT_FALLIBLE kernport_status kernport_array_with_ghosts(const kernport_array* array,
                                                             kernport_array* out_view);

/* Work. Only kernport_array_sync_ghosts touches ghosts. */

/* Rounds once to a float type, and refuses a value that another type cannot hold. */
KERNPORT_FALLIBLE kernport_status kernport_array_fill(kernport_queue* queue,
                                                      const kernport_array* array,
                                                      const kernport_scalar* value);
/* Uniform in [0, 1), for f32 and f64. A cell's bits depend only on the seed and its index. */
KERNPORT_FALLIBLE kernport_status kernport_array_random(kernport_queue* queue,
                                                        const kernport_array* array, uint64_t seed);
/* The two have one type and shape, and any layouts. They may overlap. */
KERNPORT_FALLIBLE kernport_status kernport_array_copy(kernport_queue* queue,
                                                      const kernport_array* to,
                                                      const kernport_array* from);
/* Trades the cells of two such arrays, which must not overlap, through a third from the pool. */
KERNPORT_FALLIBLE kernport_status kernport_array_swap_cells(kernport_queue* queue,
                                                            const kernport_array* a,
                                                            const kernport_array* b);

/* These two wait. `type` must be the array's own. With NULL strides, `data` is all its `count`
 * elements in C order. Otherwise each axis has a stride that is not negative, and `count` is how
 * many elements the memory holds. */
KERNPORT_FALLIBLE kernport_status kernport_array_upload(kernport_queue* queue,
                                                        const kernport_array* to,
                                                        kernport_type type, const void* data,
                                                        uint64_t count, const int64_t* strides);
KERNPORT_FALLIBLE kernport_status kernport_array_download(kernport_queue* queue,
                                                          const kernport_array* from,
                                                          kernport_type type, void* out_data,
                                                          uint64_t count, const int64_t* strides);

/* All but the last mean what the language's boundary rules of these names do. */
typedef uint32_t kernport_ghost_kind;
enum {
  KERNPORT_GHOST_PERIODIC = 0,
  KERNPORT_GHOST_NEAREST = 1,
  KERNPORT_GHOST_REFLECT = 2,
  KERNPORT_GHOST_MIRROR = 3,
  KERNPORT_GHOST_CONSTANT = 4,
  KERNPORT_GHOST_KEEP = 5 /* the caller fills that side */
};

typedef struct kernport_ghost_rule {
  kernport_ghost_kind kind;
  kernport_scalar value; /* of a constant */
} kernport_ghost_rule;

/* Fills the ghosts axis by axis, corners included. One rule serves all sides. Otherwise there are
 * two, low and then high, for each axis up to the last that has ghosts. */
KERNPORT_FALLIBLE kernport_status kernport_array_sync_ghosts(kernport_queue* queue,
                                                             const kernport_array* array,
                                                             const kernport_ghost_rule* rules,
                                                             uint32_t count);

#endif
