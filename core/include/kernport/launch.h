/* Launches and queues beyond those of runtime.h. */
#ifndef KERNPORT_LAUNCH_H
#define KERNPORT_LAUNCH_H

#include <kernport/runtime.h>

/* "kernel_attribute/1" */
KERNPORT_FALLIBLE kernport_status kernport_kernel_set(kernport_kernel* kernel,
                                                      kernport_kernel_attribute attribute,
                                                      uint64_t value);

/* "occupancy/1". How many such groups one compute unit holds at once. */
KERNPORT_FALLIBLE kernport_status kernport_kernel_occupancy(kernport_kernel* kernel,
                                                            uint32_t group_items,
                                                            uint32_t shared_memory_bytes,
                                                            uint32_t* out_groups);

/* "cooperative/1". All groups run at once, so they can meet at the barrier of
 * <kernport/grid_barrier.h>. More groups than the device holds are refused. */
KERNPORT_FALLIBLE kernport_status kernport_queue_launch_cooperative(
    kernport_queue* queue, kernport_kernel* kernel, const kernport_launch_shape* shape,
    const kernport_argument* arguments, uint32_t count);

/* "priority/1". Above 0 is more urgent than an ordinary queue, and below 0 less. */
KERNPORT_FALLIBLE kernport_status kernport_queue_create_with_priority(kernport_device* device,
                                                                      int32_t priority,
                                                                      kernport_queue** out_queue);

/* "timing/1". An event that also knows when it happened. */
KERNPORT_FALLIBLE kernport_status kernport_event_record_timed(kernport_queue* queue,
                                                              kernport_event** out_event);
/* Waits for both. */
KERNPORT_FALLIBLE kernport_status kernport_event_elapsed(kernport_event* from, kernport_event* to,
                                                         double* out_seconds);

/* "host_call/1". Later work waits until the function has returned. */
KERNPORT_FALLIBLE kernport_status kernport_queue_call(kernport_queue* queue,
                                                      kernport_host_function* function,
                                                      void* context);

/* "persisting_cache/1". Later launches on the queue keep this share, from 0 to 1, of a window in
 * the last-level cache. A NULL buffer ends that. */
KERNPORT_FALLIBLE kernport_status kernport_queue_persist(kernport_queue* queue,
                                                         kernport_buffer* buffer, uint64_t offset,
                                                         uint64_t size, float share);
/* Makes all persisting lines ordinary again. */
KERNPORT_FALLIBLE kernport_status kernport_device_reset_persisting(kernport_device* device);

#endif
