/* Slate, a whole kernport plugin to copy and change. Its device is one thread of the host, and its
 * language is made up. This header holds what its files share. */
#ifndef SLATE_BACKEND_H
#define SLATE_BACKEND_H

#include <kernport/plugin.h>
#include <limits.h>
#include <stdbool.h>

/* Core never looks inside a handle, so a plugin defines each as it likes. */
struct kernport_plugin_buffer {
  char* memory;
};

/* A kernel is called once for each group. KERNEL in dialect.c is the other side of this. */
typedef void KernelFunction(const void* const* arguments, const uint32_t* group,
                            const uint32_t* groups);

struct kernport_plugin_kernel {
  KernelFunction* function;
  kernport_plugin_kernel* next; /* of the same module */
};

/* Each file puts its own functions in the table. */
void add_devices(kernport_plugin* table);
void add_compilers(kernport_plugin* table);
void add_modules(kernport_plugin* table);
void add_queues(kernport_plugin* table);

/* plugin.c */

/* Tells core why a call fails. Return what these return. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
kernport_status
fail(kernport_status status, const char* format, ...);
kernport_status fail_for_memory(void);

/* Copies as much of a struct that begins with struct_size as both sides know. */
kernport_status describe(void* out_info, const void* info, size_t size);

/* dialect.c */

extern const char prelude[];
extern const kernport_dialect_entry dialect[];
extern const uint32_t dialect_size;

/* scratch.c: a private directory, for the files of one call. */

typedef struct Scratch {
  char path[PATH_MAX];
  int descriptor;
} Scratch;

kernport_status scratch_create(Scratch* out_scratch);
void scratch_remove(Scratch* scratch);
kernport_status scratch_write(const Scratch* scratch, const char* name, const void* bytes,
                              size_t size);
kernport_status scratch_read(const Scratch* scratch, const char* name, const kernport_sink* out);
/* Runs a program there, with no shell. `command` ends with NULL. */
kernport_status scratch_run(const Scratch* scratch, const char* const* command,
                            const kernport_sink* out_log, bool* out_succeeded);

#endif
