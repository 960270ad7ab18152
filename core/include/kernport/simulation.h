/* Simulations: a program with a shape, a device and the data of its fields.
 *
 * One thread at a time may use a simulation. Every call returns when its work has ended. Data is
 * in NumPy's C order, with components as a last axis, and counts are in elements of that.
 *
 * A simulation with a team is one member of it, and holds one part of the grid. All members make
 * the same calls, in the same order: see docs/mpi.md. */
#ifndef KERNPORT_SIMULATION_H
#define KERNPORT_SIMULATION_H

#include <kernport/program.h>
#include <kernport/team.h>

typedef struct kernport_simulation kernport_simulation;

typedef struct kernport_simulation_options {
  uint32_t struct_size;
  kernport_device* device; /* NULL: the best that can run the program */
  const char* schedule;    /* NULL: chosen for each kernel. See docs/schedules.md */
  /* From kernport_program_compile, for the same text: then nothing is compiled. */
  kernport_module* module;
  const kernport_team* team; /* copied. NULL: the grid is not split */
  /* How many steps one sweep through memory advances. 0: as many as pays, or as the schedule says.
   * 1: none are fused. With any other number, a run fails if that many cannot be. */
  uint32_t fuse;
  /* Into how many parts the team cuts each axis. Their product is its members. 0: as suits best. */
  uint32_t parts[KERNPORT_MAX_RANK];
  uint32_t reserved; /* zero */
} kernport_simulation_options;

/* Fields start at zero, and get their memory when they are first used. `options` may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_create(
    kernport_program* program, const int64_t* shape, uint32_t rank,
    const kernport_simulation_options* options, kernport_simulation** out_simulation);
/* Parses the text and creates its simulation on the best device. Logs the warnings. */
KERNPORT_FALLIBLE kernport_status kernport_load(const char* text, const int64_t* shape,
                                                uint32_t rank,
                                                kernport_simulation** out_simulation);
KERNPORT_API void kernport_simulation_retain(kernport_simulation* simulation);
KERNPORT_API void kernport_simulation_release(kernport_simulation* simulation);

typedef struct kernport_simulation_info {
  uint32_t struct_size;
  uint32_t rank;
  int64_t shape[KERNPORT_MAX_RANK];
  uint64_t iteration;        /* finished steps */
  kernport_program* program; /* not retained */
  kernport_device* device;   /* not retained */
  uint64_t fused_steps;      /* those of the finished steps that ran in fused sweeps */
  uint32_t has_ended;        /* 1 if the condition of `step until` held when it was last tested */
  uint32_t member;           /* of its team, or 0 */
  uint32_t parts[KERNPORT_MAX_RANK]; /* along each axis */
  /* The box of cells that are this member's own. */
  int64_t own_first[KERNPORT_MAX_RANK];
  int64_t own_shape[KERNPORT_MAX_RANK];
} kernport_simulation_info;

KERNPORT_FALLIBLE kernport_status kernport_simulation_describe(kernport_simulation* simulation,
                                                               kernport_simulation_info* out_info);

/* Fields. `type` must be the field's own. */

/* One extent for each of the field's axes, without its components. KERNPORT_BAD_INPUT while it
 * depends on a `?` that nothing has filled in. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_field_shape(kernport_simulation* simulation,
                                                                  const char* field,
                                                                  int64_t* out_shape);
/* Fills in or changes each `?` in the field's declaration; its other extents must be as declared.
 * All fields whose shapes change with it are zero afterwards, and no longer bound. The first whole
 * write, bind or load of such a field does this by itself, where the data tells the shape. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_reshape(kernport_simulation* simulation,
                                                              const char* field,
                                                              const int64_t* shape, uint32_t rank);

/* These copy a whole field, so `count` must be all its elements. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_write(kernport_simulation* simulation,
                                                            const char* field, kernport_type type,
                                                            const void* data, uint64_t count);
KERNPORT_FALLIBLE kernport_status kernport_simulation_read(kernport_simulation* simulation,
                                                           const char* field, kernport_type type,
                                                           void* out_data, uint64_t count);
/* These copy `count` elements from element `first` on. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_write_part(kernport_simulation* simulation,
                                                                 const char* field,
                                                                 kernport_type type, uint64_t first,
                                                                 const void* data, uint64_t count);
KERNPORT_FALLIBLE kernport_status kernport_simulation_read_part(kernport_simulation* simulation,
                                                                const char* field,
                                                                kernport_type type, uint64_t first,
                                                                void* out_data, uint64_t count);

/* These copy the cells that are this member's own, as an array of their own shape. Other members
 * take no part. An array with a shape of its own is never split, so all of it is copied. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_write_own(kernport_simulation* simulation,
                                                                const char* field,
                                                                kernport_type type,
                                                                const void* data, uint64_t count);
KERNPORT_FALLIBLE kernport_status kernport_simulation_read_own(kernport_simulation* simulation,
                                                               const char* field,
                                                               kernport_type type, void* out_data,
                                                               uint64_t count);

/* Makes the caller's memory the field, with no copy, or fails with KERNPORT_UNSUPPORTED on a
 * device that cannot reach it. The memory must stay valid for as long as the simulation is used.
 * Between calls it holds the field of this name, however many swaps there were. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_bind(kernport_simulation* simulation,
                                                           const char* field, kernport_type type,
                                                           void* data, uint64_t count);

/* A view of a buffer. The offset and the strides count elements, and strides may be negative.
 * The components of a field that has them are one more axis, the last. */
typedef struct kernport_array {
  uint32_t struct_size;
  kernport_type type;
  kernport_buffer* buffer;
  int64_t offset;
  uint32_t rank;
  int64_t shape[KERNPORT_MAX_RANK + 1];
  int64_t strides[KERNPORT_MAX_RANK + 1];
  int64_t ghosts[KERNPORT_MAX_RANK + 1]; /* layers beyond both ends of each axis: see arrays.h */
} kernport_array;

/* As kernport_simulation_bind, for a view of a buffer of the simulation's device, which is
 * retained. Work on it in other queues than the simulation's must end before each later call. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_bind_array(kernport_simulation* simulation,
                                                                 const char* field,
                                                                 const kernport_array* array);
/* From now on the simulation works in this queue of its device, which is retained, and so in order
 * with the work on arrays that are bound to it. While a call of the simulation lasts, no other
 * thread may use the queue, and it cannot be recording a graph. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_use_queue(kernport_simulation* simulation,
                                                                kernport_queue* queue);

/* Scalars */

/* A number in the member that suits its type: `real` for floats, `integer` for signed integers,
 * `natural` for unsigned ones and bool. */
typedef struct kernport_scalar {
  kernport_type type;
  union {
    double real;
    int64_t integer;
    uint64_t natural;
  } as;
} kernport_scalar;

/* Changes a parameter or a state, with no recompile. A value that an integer cannot hold is
 * refused. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_set(kernport_simulation* simulation,
                                                          const char* parameter, double value);
KERNPORT_FALLIBLE kernport_status kernport_simulation_set_scalar(kernport_simulation* simulation,
                                                                 const char* parameter,
                                                                 const kernport_scalar* value);
/* A parameter, a state, or the last value of a reduction. One whose kernel has not run yet is
 * KERNPORT_BAD_INPUT. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_get(kernport_simulation* simulation,
                                                          const char* name, double* out_value);
KERNPORT_FALLIBLE kernport_status kernport_simulation_get_scalar(kernport_simulation* simulation,
                                                                 const char* name,
                                                                 kernport_scalar* out_value);

/* Running */

/* Runs `init` if it has not run yet, then `step` that many times, then `finish`. `step until`
 * ends the steps early, and then none are run for as long as its condition holds. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_run(kernport_simulation* simulation,
                                                          uint64_t steps);
/* The same without `finish`. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_advance(kernport_simulation* simulation,
                                                              uint64_t steps);
/* Runs one kernel on the fields as they are. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_call(kernport_simulation* simulation,
                                                           const char* kernel);

/* Schedules. See docs/tuning.md. */

/* Searches for the fastest schedules of `step` for about that long, and remembers them for this
 * simulation and later ones. 0 seconds is 5 on a GPU and 10 on a CPU. It works on arrays of its
 * own, and returns at once if a search at least as long is remembered. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_tune(kernport_simulation* simulation,
                                                           double seconds);
/* How a run of that many steps would go now and why, for people to read. It may compile, but
 * allocates no field and runs nothing. Free the text with kernport_free. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_explain(kernport_simulation* simulation,
                                                              uint64_t steps, char** out_text);

/* Called by run and advance on the calling thread: with `done` 0 once all is compiled and `init`
 * has ended, then about ten times a second, and with `done` equal to `total` after the last step.
 * It must not use the simulation. A result other than 0 ends the run with KERNPORT_CANCELLED
 * after `done` whole steps. Tuning calls it in the same way, with milliseconds of its budget.
 *
 * A loop that lasts longer calls it too, so a run may also end in the middle of a block. The next
 * run begins that block afresh. When `step until` ends the steps, `total` drops to `done`. */
typedef int32_t kernport_progress_function(void* context, uint64_t done, uint64_t total);
/* Replaces the simulation's one such function. NULL removes it. */
KERNPORT_FALLIBLE kernport_status kernport_simulation_on_progress(
    kernport_simulation* simulation, kernport_progress_function* function, void* context);
/* With 1, a stop that is asked for in the middle of a block waits for the end of that block,
 * however long its loops take, so that a checkpoint can follow. With 0, the default, it does not.
 */
KERNPORT_FALLIBLE kernport_status
kernport_simulation_keep_steps_whole(kernport_simulation* simulation, uint32_t whole);

#endif
