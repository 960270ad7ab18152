/* Programs that an application carries, with binaries that were compiled when it was built.
 * kernport_add_kernels() makes them: see docs/cmake.md. */
#ifndef KERNPORT_EMBEDDED_H
#define KERNPORT_EMBEDDED_H

#include <kernport/simulation.h>

/* From kernport_program_compile. */
typedef struct kernport_binary {
  const char* backend;
  const void* bytes;
  uint64_t size;
} kernport_binary;

typedef struct kernport_embedded {
  uint32_t struct_size;
  uint32_t binary_count;
  const kernport_binary* binaries; /* the most wanted first */
  const char* text;
  uint64_t text_size;
  const char* file_name; /* for messages; may be NULL */
} kernport_embedded;

/* As kernport_simulation_create, with the first binary that the device loads.
 *
 * If the best device loads none, and neither `options` nor KERNPORT_BACKEND names it, the backends
 * of the other binaries are tried in their order. If none loads, the text is compiled when it
 * runs, with a warning. So it is, with no warning, if `options` has a schedule or fuses steps. */
KERNPORT_FALLIBLE kernport_status kernport_load_embedded(const kernport_embedded* embedded,
                                                         const int64_t* shape, uint32_t rank,
                                                         const kernport_simulation_options* options,
                                                         kernport_simulation** out_simulation);

#endif
