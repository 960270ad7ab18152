/* The ABI between libkernport and a plugin. A plugin is a shared library named kernport-NAME.so
 * that exports kernport_plugin_entry and does not link libkernport.
 *
 * Core validates arguments, owns lifetimes, pools memory and caches binaries, so a plugin only
 * forwards. Core destroys a handle after all work that uses it has ended, and before its device.
 * Any thread may make any call. Calls that enqueue on one queue never overlap each other;
 * queue_finish and the event calls may overlap them. No exception may leave a plugin.
 *
 * A function that fails returns what the host's `fail` gives it. Structs, strings and sinks that
 * core passes last only for the call. Structs grow as base.h says. */
#ifndef KERNPORT_PLUGIN_H
#define KERNPORT_PLUGIN_H

#include <kernport/base.h>

#define KERNPORT_ABI_MAJOR 1
#define KERNPORT_ABI_MINOR 0

/* Each plugin defines these types for itself, or casts its own to them. */
typedef struct kernport_plugin_device kernport_plugin_device;
typedef struct kernport_plugin_compiler kernport_plugin_compiler;
typedef struct kernport_plugin_buffer kernport_plugin_buffer;
typedef struct kernport_plugin_module kernport_plugin_module;
typedef struct kernport_plugin_kernel kernport_plugin_kernel;
typedef struct kernport_plugin_queue kernport_plugin_queue;
typedef struct kernport_plugin_event kernport_plugin_event;
typedef struct kernport_plugin_view kernport_plugin_view; /* see extensions/image.h */

enum { KERNPORT_LOG_ERROR = 1, KERNPORT_LOG_WARNING, KERNPORT_LOG_INFO, KERNPORT_LOG_DEBUG };

/* What core offers to a plugin. It lives as long as the process. */
typedef struct kernport_host {
  uint32_t struct_size;
  uint16_t abi_major; /* the highest that core speaks */
  uint16_t abi_minor;
  /* Copies the error as the calling thread's and returns its status, which the plugin returns. */
  kernport_status (*fail)(const kernport_error* error);
  void (*log)(int32_t level, const char* message);
} kernport_host;

/* Where a plugin puts bytes of a length that the caller cannot know. Writes add up. */
typedef struct kernport_sink {
  void* context;
  void (*write)(void* context, const void* bytes, uint64_t size);
} kernport_sink;

/* A place in `buffer`, or an image's `view`, or, if both are NULL, `size` bytes at `value`. */
typedef struct kernport_plugin_argument {
  kernport_plugin_buffer* buffer;
  uint64_t offset;
  const void* value;
  uint64_t size;
  kernport_plugin_view* view;
  uint64_t flags; /* zero */
} kernport_plugin_argument;

typedef struct kernport_plugin {
  uint32_t struct_size;
  uint16_t abi_major;
  uint16_t abi_minor;
  const char* description;

  /* The table of an extension such as "fill/1" on this device, or NULL. It outlives the device.
   * Extensions of the compiler are also asked for with no device. */
  const void* (*extension)(kernport_plugin_device* device, const char* name);

  /* Fails with KERNPORT_NOT_FOUND, and says what is missing, on a machine without the driver. */
  kernport_status (*device_count)(uint32_t* out_count);
  kernport_status (*device_describe)(uint32_t index, kernport_device_info* out_info);
  kernport_status (*device_open)(uint32_t index, kernport_plugin_device** out_device);
  void (*device_close)(kernport_plugin_device* device);

  /* For `device`, or if that is NULL for `architecture`, where NULL is the plugin's default.
   * Opening and describing need neither a driver nor the vendor's compiler. */
  kernport_status (*compiler_open)(kernport_plugin_device* device, const char* architecture,
                                   kernport_plugin_compiler** out_compiler);
  void (*compiler_close)(kernport_plugin_compiler* compiler);
  kernport_status (*compiler_describe)(kernport_plugin_compiler* compiler,
                                       kernport_compiler_info* out_info);
  /* Writes all that decides a binary apart from its kernport_source: the compiler's version, the
   * target, fixed options. It is part of the cache's key. */
  kernport_status (*compiler_identify)(kernport_plugin_compiler* compiler,
                                       const kernport_sink* out_identity);
  /* Contraction and fast math are off unless the options ask for them. */
  kernport_status (*compile)(kernport_plugin_compiler* compiler, const kernport_source* source,
                             const kernport_sink* out_binary, const kernport_sink* out_log);

  /* The memory is aligned to at least 128 bytes, and holds anything. `size` is never 0. */
  kernport_status (*buffer_allocate)(kernport_plugin_device* device, uint64_t size,
                                     kernport_plugin_buffer** out_buffer);
  void (*buffer_free)(kernport_plugin_device* device, kernport_plugin_buffer* buffer);

  kernport_status (*module_load)(kernport_plugin_device* device, const void* binary, uint64_t size,
                                 kernport_plugin_module** out_module);
  void (*module_unload)(kernport_plugin_module* module);
  /* The module owns the kernel. An unknown name is KERNPORT_BAD_INPUT. */
  kernport_status (*module_kernel)(kernport_plugin_module* module, const char* name,
                                   kernport_plugin_kernel** out_kernel);
  kernport_status (*kernel_describe)(kernport_plugin_kernel* kernel,
                                     kernport_kernel_info* out_info);

  /* Queues run their work in order, and start it without being waited for. Host memory that a
   * copy names stays valid until the copy has ended. No size is 0. */
  kernport_status (*queue_create)(kernport_plugin_device* device,
                                  kernport_plugin_queue** out_queue);
  void (*queue_destroy)(kernport_plugin_queue* queue);
  kernport_status (*queue_write)(kernport_plugin_queue* queue, kernport_plugin_buffer* to,
                                 uint64_t to_offset, const void* from, uint64_t size);
  kernport_status (*queue_read)(kernport_plugin_queue* queue, void* to,
                                kernport_plugin_buffer* from, uint64_t from_offset, uint64_t size);
  kernport_status (*queue_copy)(kernport_plugin_queue* queue, kernport_plugin_buffer* to,
                                uint64_t to_offset, kernport_plugin_buffer* from,
                                uint64_t from_offset, uint64_t size);
  /* Copies the arguments before it returns. The shape holds no zero count or size. */
  kernport_status (*queue_launch)(kernport_plugin_queue* queue, kernport_plugin_kernel* kernel,
                                  const kernport_launch_shape* shape,
                                  const kernport_plugin_argument* arguments, uint32_t count);
  /* Holds back later work on the queue until the event has happened. */
  kernport_status (*queue_wait)(kernport_plugin_queue* queue, kernport_plugin_event* event);
  kernport_status (*queue_finish)(kernport_plugin_queue* queue);

  /* A new event that happens when all work so far on the queue has ended. It may outlive the
   * queue, and may be destroyed before it has happened. */
  kernport_status (*event_record)(kernport_plugin_queue* queue, kernport_plugin_event** out_event);
  void (*event_destroy)(kernport_plugin_event* event);
  kernport_status (*event_query)(kernport_plugin_event* event, uint32_t* out_happened);
  kernport_status (*event_wait)(kernport_plugin_event* event);
} kernport_plugin;

/* The one symbol of a plugin. It starts no driver; the table lives as long as the process. */
#define KERNPORT_PLUGIN_ENTRY_NAME "kernport_plugin_entry"
typedef const kernport_plugin* kernport_plugin_entry_function(const kernport_host* host);

#endif
