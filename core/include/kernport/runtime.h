/* Devices, buffers, modules, queues and events, whichever plugin provides them. base.h gives the
 * rules of ownership, threads and waiting. */
#ifndef KERNPORT_RUNTIME_H
#define KERNPORT_RUNTIME_H

#include <kernport/base.h>

typedef struct kernport_device kernport_device;
typedef struct kernport_compiler kernport_compiler;
typedef struct kernport_buffer kernport_buffer;
typedef struct kernport_module kernport_module;
typedef struct kernport_kernel kernport_kernel;
typedef struct kernport_queue kernport_queue;
typedef struct kernport_event kernport_event;
typedef struct kernport_view kernport_view; /* see image.h */

/* Such as "0.1.0". */
KERNPORT_API const char* kernport_version(void);

/* Why this thread's last call failed. Never NULL. Read it at once: the thread's next call of any
 * other function may replace it, even one that succeeds. */
KERNPORT_API const kernport_error* kernport_last_error(void);
/* For a library on top of kernport to fail in the same way. Makes a copy of the error this thread's
 * last, and returns its status, which cannot be KERNPORT_OK. Its texts may be NULL. */
KERNPORT_API kernport_status kernport_set_last_error(const kernport_error* error);

/* Frees text or bytes that a function has handed over, which `free` cannot. NULL does nothing. */
KERNPORT_API void kernport_free(void* memory);

/* Backends */

typedef struct kernport_backend_info {
  uint32_t struct_size;
  uint32_t device_count;
  const char* name;
  const char* path;
  const char* description;
  const char* problem; /* why it cannot be used, or NULL */
} kernport_backend_info;

/* Plugin files in the order of their names. Counting loads none of them; describing loads that
 * one. */
KERNPORT_FALLIBLE kernport_status kernport_backend_count(uint32_t* out_count);
KERNPORT_FALLIBLE kernport_status kernport_backend_describe(uint32_t index,
                                                            kernport_backend_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_backend_describe_device(const char* backend,
                                                                   uint32_t index,
                                                                   kernport_device_info* out_info);

/* Devices */

typedef struct kernport_device_request {
  uint32_t struct_size;
  const char* backend;        /* NULL: KERNPORT_BACKEND, else the best that there is */
  const char* device;         /* an index, a UUID or part of a name. NULL: KERNPORT_DEVICE */
  kernport_features features; /* devices that lack one are passed over */
} kernport_device_request;

/* `request` may be NULL. Opening a device that is open gives the same handle again. */
KERNPORT_FALLIBLE kernport_status kernport_device_open(const kernport_device_request* request,
                                                       kernport_device** out_device);
KERNPORT_API void kernport_device_retain(kernport_device* device);
KERNPORT_API void kernport_device_release(kernport_device* device);
KERNPORT_FALLIBLE kernport_status kernport_device_describe(kernport_device* device,
                                                           kernport_device_info* out_info);
/* The name of the device's plugin. It lives as long as the process. */
KERNPORT_API const char* kernport_device_backend(kernport_device* device);

/* Each feature beyond this header needs a capability, which has the name of the plugin extension
 * behind it, such as "graph/1". Without it a call is KERNPORT_UNSUPPORTED, and names it. */
typedef uint32_t kernport_support;
enum { KERNPORT_ABSENT = 0, KERNPORT_EMULATED = 1, KERNPORT_NATIVE = 2 };

/* The capabilities that core knows, and NULL after the last. */
KERNPORT_API const char* kernport_capability_name(uint32_t index);
/* A third party's extension may be asked for too. */
KERNPORT_API kernport_support kernport_device_supports(kernport_device* device,
                                                       const char* capability);

/* Compilers */

/* Needs no device. NULL is the default backend, or that backend's default architecture. */
KERNPORT_FALLIBLE kernport_status kernport_compiler_open(const char* backend,
                                                         const char* architecture,
                                                         kernport_compiler** out_compiler);
KERNPORT_FALLIBLE kernport_status kernport_device_compiler(kernport_device* device,
                                                           kernport_compiler** out_compiler);
KERNPORT_API void kernport_compiler_retain(kernport_compiler* compiler);
KERNPORT_API void kernport_compiler_release(kernport_compiler* compiler);
KERNPORT_FALLIBLE kernport_status kernport_compiler_describe(kernport_compiler* compiler,
                                                             kernport_compiler_info* out_info);

/* Buffers */

/* From the device's pool, aligned to 128 bytes, holding anything. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_allocate(kernport_device* device, uint64_t size,
                                                           kernport_buffer** out_buffer);
/* The caller's memory, with no copy: needs KERNPORT_FEATURE_HOST_MEMORY. The memory must outlive
 * all work that uses the buffer: kernport_buffer_on_unused tells when that is. */
KERNPORT_FALLIBLE kernport_status kernport_buffer_borrow(kernport_device* device, void* memory,
                                                         uint64_t size,
                                                         kernport_buffer** out_buffer);
KERNPORT_API void kernport_buffer_retain(kernport_buffer* buffer);
KERNPORT_API void kernport_buffer_release(kernport_buffer* buffer);

typedef struct kernport_buffer_info {
  uint32_t struct_size;
  uint64_t size;
  kernport_device* device; /* not retained */
  void* host_memory;       /* where the host reaches a borrowed, pinned or managed one, or NULL */
} kernport_buffer_info;

KERNPORT_FALLIBLE kernport_status kernport_buffer_describe(kernport_buffer* buffer,
                                                           kernport_buffer_info* out_info);

/* Modules and kernels */

/* Compiles the source, or finds its binary in the cache, and loads it. */
KERNPORT_FALLIBLE kernport_status kernport_module_compile(kernport_device* device,
                                                          const kernport_source* source,
                                                          kernport_module** out_module);
KERNPORT_API void kernport_module_retain(kernport_module* module);
KERNPORT_API void kernport_module_release(kernport_module* module);
KERNPORT_FALLIBLE kernport_status kernport_module_kernel(kernport_module* module, const char* name,
                                                         kernport_kernel** out_kernel);
KERNPORT_API void kernport_kernel_retain(kernport_kernel* kernel);
KERNPORT_API void kernport_kernel_release(kernport_kernel* kernel);
KERNPORT_FALLIBLE kernport_status kernport_kernel_describe(kernport_kernel* kernel,
                                                           kernport_kernel_info* out_info);

/* Queues: each runs its work in order. Offsets and sizes are in bytes. */

/* A place in `buffer`, or an image's `view`, or, if both are NULL, `size` bytes at `value`. */
typedef struct kernport_argument {
  kernport_buffer* buffer;
  uint64_t offset;
  const void* value;
  uint64_t size;
  kernport_view* view;
  uint64_t flags; /* must be zero */
} kernport_argument;

KERNPORT_FALLIBLE kernport_status kernport_queue_create(kernport_device* device,
                                                        kernport_queue** out_queue);
KERNPORT_API void kernport_queue_retain(kernport_queue* queue);
/* Releasing the last reference waits for the queue's work. */
KERNPORT_API void kernport_queue_release(kernport_queue* queue);
/* Not retained. NULL for NULL. */
KERNPORT_API kernport_device* kernport_queue_device(kernport_queue* queue);

/* These two wait until the copy has ended. */
KERNPORT_FALLIBLE kernport_status kernport_queue_write(kernport_queue* queue, kernport_buffer* to,
                                                       uint64_t to_offset, const void* from,
                                                       uint64_t size);
KERNPORT_FALLIBLE kernport_status kernport_queue_read(kernport_queue* queue, void* to,
                                                      kernport_buffer* from, uint64_t from_offset,
                                                      uint64_t size);
/* The two ranges must not overlap. */
KERNPORT_FALLIBLE kernport_status kernport_queue_copy(kernport_queue* queue, kernport_buffer* to,
                                                      uint64_t to_offset, kernport_buffer* from,
                                                      uint64_t from_offset, uint64_t size);
/* The pattern has 1, 2, 4 or 8 bytes, which must divide `offset` and `size`. */
KERNPORT_FALLIBLE kernport_status kernport_queue_fill(kernport_queue* queue, kernport_buffer* to,
                                                      uint64_t offset, uint64_t size,
                                                      const void* pattern, uint32_t pattern_size);
/* Copies the arguments before it returns. */
KERNPORT_FALLIBLE kernport_status kernport_queue_launch(kernport_queue* queue,
                                                        kernport_kernel* kernel,
                                                        const kernport_launch_shape* shape,
                                                        const kernport_argument* arguments,
                                                        uint32_t count);
/* Holds back later work on the queue until an event of the same device has happened. */
KERNPORT_FALLIBLE kernport_status kernport_queue_wait(kernport_queue* queue, kernport_event* event);
/* Waits until all work so far has ended. */
KERNPORT_FALLIBLE kernport_status kernport_queue_finish(kernport_queue* queue);

/* Events */

/* An event that happens when all work so far on the queue has ended. */
KERNPORT_FALLIBLE kernport_status kernport_event_record(kernport_queue* queue,
                                                        kernport_event** out_event);
KERNPORT_API void kernport_event_retain(kernport_event* event);
KERNPORT_API void kernport_event_release(kernport_event* event);
KERNPORT_FALLIBLE kernport_status kernport_event_query(kernport_event* event,
                                                       uint32_t* out_happened);
/* Waits until the event has happened. */
KERNPORT_FALLIBLE kernport_status kernport_event_wait(kernport_event* event);

#endif
