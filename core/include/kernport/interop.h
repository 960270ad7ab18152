/* Working beside other code: the vendor's own handles, and extensions that core does not know. */
#ifndef KERNPORT_INTEROP_H
#define KERNPORT_INTEROP_H

#include <kernport/plugin.h>
#include <kernport/runtime.h>

/* "native/1". docs/backends.md says what the handles are. Ours live as long as their owners. Core
 * cannot see work that the caller queues through them, so keep its buffers until it has ended. */
KERNPORT_FALLIBLE kernport_status kernport_device_native(kernport_device* device,
                                                         void** out_handle);
KERNPORT_FALLIBLE kernport_status kernport_buffer_native(kernport_buffer* buffer,
                                                         void** out_handle);
KERNPORT_FALLIBLE kernport_status kernport_queue_native(kernport_queue* queue, void** out_handle);
/* The caller's object must outlive the result, and all work that uses it. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_wrap(kernport_device* device, void* handle,
                                                       uint64_t size, kernport_buffer** out_buffer);
KERNPORT_FALLIBLE kernport_status kernport_queue_wrap(kernport_device* device, void* handle,
                                                      kernport_queue** out_queue);
/* Calls the function once the buffer's last reference is gone and all work on it has ended, so that
 * memory that was borrowed or wrapped can be freed. That is at the latest when the queues which
 * used it have next been finished, or never if the process ends first. The call may come on any
 * thread, inside any call on the device, and must neither call kernport nor wait for a thread that
 * does. A buffer takes one such function. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_on_unused(kernport_buffer* buffer,
                                                            kernport_host_function* function,
                                                            void* context);

/* The plugin's side of a queue and of some buffers. */
typedef struct kernport_foreign_handles {
  uint32_t struct_size;
  uint32_t buffer_count;
  kernport_plugin_buffer* const* buffers;
  kernport_plugin_queue* queue;
  kernport_plugin_device* device;
  const void* extension;     /* its table */
  const kernport_host* host; /* for reporting an error */
} kernport_foreign_handles;

typedef struct kernport_foreign_work {
  uint32_t struct_size;
  uint32_t buffer_count;
  kernport_buffer* const* buffers;
  const char* extension; /* such as "blas/1", or NULL */
  const char* name;      /* for traces and graphs */
  /* Enqueues through the extension, and must not call kernport. It runs on the thread that gives
   * the work, or that replays it: a graph may call it once, or at each replay. */
  kernport_status (*enqueue)(const void* data, const kernport_foreign_handles* handles);
  const void* data; /* copied, if a graph keeps the work */
  uint64_t data_size;
} kernport_foreign_work;

/* Runs work through any extension in queue order, keeping its buffers alive. */
KERNPORT_FALLIBLE kernport_status kernport_queue_foreign(kernport_queue* queue,
                                                         const kernport_foreign_work* work);

#endif
