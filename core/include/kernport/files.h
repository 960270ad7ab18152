/* Fields in files: .npy and .png to load; .npy, .vti and .png to save. docs/command.md has the
 * formats.
 *
 * Every call streams, so it needs a few tens of MiB whatever the size of the field. Each uses the
 * simulation as the calls of simulation.h do. */
#ifndef KERNPORT_FILES_H
#define KERNPORT_FILES_H

#include <kernport/simulation.h>

/* The shape that a simulation of the program needs in order to load this file into this field:
 * one extent for each of the program's axes. Reads only the header. Refuses a field with a shape
 * of its own. */
KERNPORT_FALLIBLE kernport_status kernport_file_shape(kernport_program* program, const char* field,
                                                      const char* path, int64_t* out_shape);

/* Converts to the field's type, rounding once. A file that cannot be read is KERNPORT_BAD_INPUT,
 * and so is a value that an integer or bool field cannot hold, which leaves it partly loaded. */
KERNPORT_FALLIBLE kernport_status kernport_file_load(kernport_simulation* simulation,
                                                     const char* field, const char* path);

/* The extension of the path picks the format, in any letter case. `field` may also name a record,
 * which is saved as .npy or .csv. Several records may share one .csv. */
typedef struct kernport_output {
  const char* field;
  const char* path;
} kernport_output;

/* Each file appears whole or not at all, and none is replaced until all have been written. */
KERNPORT_FALLIBLE kernport_status kernport_files_save(kernport_simulation* simulation,
                                                      const kernport_output* outputs,
                                                      uint32_t count);
/* Fails as saving would, as far as that can be known in advance, and changes no file. Call it
 * before a long run. */
KERNPORT_FALLIBLE kernport_status kernport_files_check(kernport_simulation* simulation,
                                                       const kernport_output* outputs,
                                                       uint32_t count);

#endif
