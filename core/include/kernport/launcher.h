/* Launchers: the kernels of a program as functions of the caller's arrays.
 *
 * Where a simulation has one shape and waits for its work, a launcher takes any arrays at each call
 * and only enqueues, so a graph can record it. It compiles at the first call that needs new code.
 * docs/arrays.md has an example. */
#ifndef KERNPORT_LAUNCHER_H
#define KERNPORT_LAUNCHER_H

#include <kernport/simulation.h>

typedef struct kernport_launcher kernport_launcher;

typedef struct kernport_launcher_options {
  uint32_t struct_size;
  const char* schedule;    /* NULL: chosen for each kernel. See docs/schedules.md */
  kernport_module* module; /* from kernport_program_compile: then nothing is compiled */
} kernport_launcher_options;

/* `options` may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_launcher_create(kernport_program* program,
                                                           kernport_device* device,
                                                           const kernport_launcher_options* options,
                                                           kernport_launcher** out_launcher);
KERNPORT_API void kernport_launcher_retain(kernport_launcher* launcher);
KERNPORT_API void kernport_launcher_release(kernport_launcher* launcher);

/* Kernels, fields and parameters are numbered as in program.h. Either list may end early. */
typedef struct kernport_kernel_call {
  uint32_t struct_size;
  uint32_t kernel;
  /* NULL for a field that the kernel does not use. The first that is KERNPORT_SHAPED_BY_SIMULATION
   * gives the shape, so there must be one. */
  const kernport_array* const* arrays;
  const kernport_scalar* parameters; /* one whose type is 0 has its default */
  uint32_t array_count;
  uint32_t parameter_count;
  uint64_t iteration; /* what `iteration()` gives, and random numbers depend on */
} kernport_kernel_call;

/* Copies the call before it returns. With an empty shape, a kernel that reduces nothing does
 * nothing. Reductions and states belong to the launcher: order the kernels that use them. */
KERNPORT_FALLIBLE kernport_status kernport_launcher_enqueue(kernport_launcher* launcher,
                                                            kernport_queue* queue,
                                                            const kernport_kernel_call* call);
/* These wait for the queue, and give the last value of a reduction or a state. */
KERNPORT_FALLIBLE kernport_status kernport_launcher_get(kernport_launcher* launcher,
                                                        kernport_queue* queue, const char* name,
                                                        double* out_value);
KERNPORT_FALLIBLE kernport_status kernport_launcher_get_scalar(kernport_launcher* launcher,
                                                               kernport_queue* queue,
                                                               const char* name,
                                                               kernport_scalar* out_value);

#endif
