/* Kinds of memory, the pool, and copies beyond those of runtime.h. */
#ifndef KERNPORT_MEMORY_H
#define KERNPORT_MEMORY_H

#include <kernport/runtime.h>

/* "free_memory/1". Memory that idles in the pool counts as taken. */
KERNPORT_FALLIBLE kernport_status kernport_device_free_memory(kernport_device* device,
                                                              uint64_t* out_bytes);

/* "pinned/1". Host memory from a pool of its own: kernport_queue_copy moves it at full speed,
 * without waiting. kernport_buffer_describe says where it is. Passing it to a kernel, or asking for
 * its native handle, needs KERNPORT_FEATURE_PINNED_ARGUMENTS. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_allocate_pinned(kernport_device* device,
                                                                  uint64_t size,
                                                                  kernport_buffer** out_buffer);

/* "managed/1". The host may touch it while no work that uses it is queued. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_allocate_managed(kernport_device* device,
                                                                   uint64_t size,
                                                                   kernport_buffer** out_buffer);
KERNPORT_FALLIBLE kernport_status kernport_buffer_advise(kernport_buffer* buffer, uint64_t offset,
                                                         uint64_t size, kernport_advice advice);
KERNPORT_FALLIBLE kernport_status kernport_queue_prefetch(kernport_queue* queue,
                                                          kernport_buffer* buffer, uint64_t offset,
                                                          uint64_t size, uint32_t to_host);

/* The pool */

typedef struct kernport_pool_info {
  uint32_t struct_size;
  uint64_t used_bytes; /* in buffers, and in released ones that queued work still uses */
  uint64_t idle_bytes;
  uint64_t peak_bytes; /* the most that those two have added up to */
  uint64_t limit_bytes;
  uint64_t hits;   /* allocations that idle memory served */
  uint64_t misses; /* those that went to the driver */
} kernport_pool_info;

KERNPORT_FALLIBLE kernport_status kernport_pool_describe(kernport_device* device,
                                                         kernport_pool_info* out_info);
/* Allocations that would take the pool past this are KERNPORT_OUT_OF_MEMORY. 0: the device's
 * memory. */
KERNPORT_FALLIBLE kernport_status kernport_pool_set_limit(kernport_device* device, uint64_t bytes);
/* Returns all idle memory to the driver, pinned memory too. */
KERNPORT_FALLIBLE kernport_status kernport_pool_trim(kernport_device* device);

/* Copies that do not wait. Host memory must stay valid and untouched until they have ended. */

KERNPORT_FALLIBLE kernport_status kernport_queue_write_async(kernport_queue* queue,
                                                             kernport_buffer* to,
                                                             uint64_t to_offset, const void* from,
                                                             uint64_t size);
KERNPORT_FALLIBLE kernport_status kernport_queue_read_async(kernport_queue* queue, void* to,
                                                            kernport_buffer* from,
                                                            uint64_t from_offset, uint64_t size);

/* "strided_copy/1". Boxes of one to three axes. */
KERNPORT_FALLIBLE kernport_status kernport_queue_copy_box(
    kernport_queue* queue, kernport_buffer* to, const kernport_pitched* to_place,
    kernport_buffer* from, const kernport_pitched* from_place, const kernport_box* box);
KERNPORT_FALLIBLE kernport_status kernport_queue_write_box(
    kernport_queue* queue, kernport_buffer* to, const kernport_pitched* to_place, const void* from,
    const kernport_pitched* from_place, const kernport_box* box);
KERNPORT_FALLIBLE kernport_status kernport_queue_read_box(kernport_queue* queue, void* to,
                                                          const kernport_pitched* to_place,
                                                          kernport_buffer* from,
                                                          const kernport_pitched* from_place,
                                                          const kernport_box* box);

/* "peer_copy/1". Copies between any two devices, of any backends, in the order of both queues: each
 * is on its buffer's device. Where it is staged through the host, it waits. */
KERNPORT_FALLIBLE kernport_status kernport_copy_between(kernport_queue* to_queue,
                                                        kernport_buffer* to, uint64_t to_offset,
                                                        kernport_queue* from_queue,
                                                        kernport_buffer* from, uint64_t from_offset,
                                                        uint64_t size);

#endif
