/* Records: the rows that a program's `record` statements have added. See docs/language/programs.md.
 *
 * Each call uses the simulation as the calls of simulation.h do. program.h lists a program's
 * records, and files.h saves them. */
#ifndef KERNPORT_RECORDS_H
#define KERNPORT_RECORDS_H

#include <kernport/simulation.h>

typedef struct kernport_record_info {
  uint32_t struct_size;
  kernport_type type;
  uint64_t rows;
  uint64_t columns; /* 0 if a row is a scalar */
} kernport_record_info;

KERNPORT_FALLIBLE kernport_status kernport_record_describe(kernport_simulation* simulation,
                                                           const char* record,
                                                           kernport_record_info* out_info);
/* Copies `count` elements from element `first` on, row after row. `type` must be the record's. */
KERNPORT_FALLIBLE kernport_status kernport_record_read(kernport_simulation* simulation,
                                                       const char* record, kernport_type type,
                                                       uint64_t first, void* out_data,
                                                       uint64_t count);
/* Rows stay in the host's memory until this drops those of every record. */
KERNPORT_FALLIBLE kernport_status kernport_records_clear(kernport_simulation* simulation);

#endif
