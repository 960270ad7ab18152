/* Checkpoints: all the state of a simulation in a directory, from which it goes on to the same
 * bits on any backend and any number of ranks. docs/checkpoints.md has the rules and the format.
 *
 * Every call streams, and uses the simulation as the calls of simulation.h do. All members of a
 * team open, save and restore together, with one directory that they share. */
#ifndef KERNPORT_CHECKPOINT_H
#define KERNPORT_CHECKPOINT_H

#include <kernport/simulation.h>

/* Saves one simulation to one directory, and keeps all others out of it. */
typedef struct kernport_checkpointer kernport_checkpointer;

typedef struct kernport_checkpointer_options {
  uint32_t struct_size;
  uint32_t replace; /* 1: the first save may replace any checkpoint that the directory holds */
} kernport_checkpointer_options;

/* Creates the directory if it is missing, and removes what a killed run left over. It is
 * KERNPORT_BAD_INPUT if another checkpointer has it open, or if it holds a checkpoint that this
 * simulation has neither restored nor saved. The simulation is retained. `options` may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_checkpointer_open(
    kernport_simulation* simulation, const char* directory,
    const kernport_checkpointer_options* options, kernport_checkpointer** out_checkpointer);
KERNPORT_API void kernport_checkpointer_retain(kernport_checkpointer* checkpointer);
KERNPORT_API void kernport_checkpointer_release(kernport_checkpointer* checkpointer);

/* Returns when the new checkpoint is on the disk and the old one is gone. However it fails or is
 * killed, the directory holds one of the two, whole. It refuses a simulation that was left in the
 * middle of a block: see kernport_simulation_keep_steps_whole. */
KERNPORT_FALLIBLE kernport_status kernport_checkpointer_save(kernport_checkpointer* checkpointer);

typedef struct kernport_checkpoint_info {
  uint32_t struct_size;
  uint32_t rank;
  int64_t shape[KERNPORT_MAX_RANK];
  uint64_t iteration; /* finished steps */
} kernport_checkpoint_info;

/* Reads only the manifest. Unless `program` is NULL, it refuses a checkpoint of any other. */
KERNPORT_FALLIBLE kernport_status kernport_checkpoint_describe(kernport_program* program,
                                                               const char* directory,
                                                               kernport_checkpoint_info* out_info);

/* Replaces all the state of a simulation that has the checkpoint's program and shape. Bound arrays
 * get their fields' values. A checkpoint that is missing, damaged or another's is
 * KERNPORT_BAD_INPUT, and a wrong checksum of a piece leaves the simulation partly restored. */
KERNPORT_FALLIBLE kernport_status kernport_checkpoint_restore(kernport_simulation* simulation,
                                                              const char* directory);

#endif
