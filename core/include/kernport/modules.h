/* Binaries, linking, templates, module variables and the compile cache. */
#ifndef KERNPORT_MODULES_H
#define KERNPORT_MODULES_H

#include <kernport/runtime.h>

typedef struct kernport_build {
  uint32_t struct_size;
  uint32_t source_count; /* more than one needs "link/1" */
  const kernport_source* const* sources;
  /* "template/1", with one source. kernport_module_kernel then takes these as names. */
  const char* const* instances;
  uint32_t instance_count;
  uint32_t reserved; /* zero */
} kernport_build;

/* As kernport_module_compile. */
KERNPORT_FALLIBLE kernport_status kernport_module_build(kernport_device* device,
                                                        const kernport_build* build,
                                                        kernport_module** out_module);
/* The binary itself, which needs no device. Free it with kernport_free. */
KERNPORT_FALLIBLE kernport_status kernport_compiler_build(kernport_compiler* compiler,
                                                          const kernport_build* build,
                                                          void** out_binary, uint64_t* out_size);
/* Loads such a binary, or one from the vendor's own tools. */
KERNPORT_FALLIBLE kernport_status kernport_module_load(kernport_device* device, const void* binary,
                                                       uint64_t size, kernport_module** out_module);

/* "global/1". A variable of the module, as a buffer that keeps the module loaded. */
KERNPORT_FALLIBLE kernport_status kernport_module_global(kernport_module* module, const char* name,
                                                         kernport_buffer** out_buffer);

/* With 0, whatever is not in the cache is KERNPORT_UNSUPPORTED, and no compiler is run or loaded.
 * It holds for the whole process, and overrides KERNPORT_COMPILE. */
KERNPORT_API void kernport_allow_compiling(uint32_t allowed);

/* The cache on disk */

typedef struct kernport_cache_info {
  uint32_t struct_size;
  const char* directory; /* NULL if there is none to trust */
  uint64_t limit_bytes;  /* past it, the entries that were used longest ago go */
} kernport_cache_info;

typedef struct kernport_cache_entry {
  uint32_t struct_size;
  const char* key;
  const char* backend;
  const char* architecture;
  const char* name; /* of its source */
  uint64_t bytes;
  int64_t last_used; /* seconds since 1970 */
} kernport_cache_entry;

KERNPORT_FALLIBLE kernport_status kernport_cache_describe(kernport_cache_info* out_info);
/* Calls `visit` on this thread with each entry, which is valid until `visit` returns. */
KERNPORT_FALLIBLE kernport_status
kernport_cache_list(void (*visit)(void* context, const kernport_cache_entry* entry), void* context);
/* Removes kernport's own files, and no others. */
KERNPORT_FALLIBLE kernport_status kernport_cache_clear(void);

/* Notes: text that a program has worked out about a device, such as the best size of a group. They
 * are entries of the cache, and may go at any time. Devices of one model share theirs. */

/* Replaces the note under this key. `name` is for the cache's listing. */
KERNPORT_FALLIBLE kernport_status kernport_note_keep(kernport_device* device, const char* key,
                                                     const char* name, const char* text);
/* The text is empty if there is no such note. Free it with kernport_free. */
KERNPORT_FALLIBLE kernport_status kernport_note_recall(kernport_device* device, const char* key,
                                                       char** out_text);

#endif
