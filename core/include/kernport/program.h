/* Programs: kernel text that has been read and checked. See docs/language.md.
 *
 * A program never changes and needs no device. The strings that it hands out live as long as it
 * does. */
#ifndef KERNPORT_PROGRAM_H
#define KERNPORT_PROGRAM_H

#include <kernport/runtime.h>

#define KERNPORT_MAX_RANK 4

typedef struct kernport_program kernport_program;

/* The type of a cell. A bool is one byte. */
typedef uint32_t kernport_type;
enum {
  KERNPORT_F16 = 1,
  KERNPORT_BF16,
  KERNPORT_F32,
  KERNPORT_F64,
  KERNPORT_I8,
  KERNPORT_I16,
  KERNPORT_I32,
  KERNPORT_I64,
  KERNPORT_U8,
  KERNPORT_U16,
  KERNPORT_U32,
  KERNPORT_U64,
  KERNPORT_BOOL
};

/* Such as "f32" and 4; NULL and 0 for what is no type. */
KERNPORT_API const char* kernport_type_name(kernport_type type);
KERNPORT_API uint32_t kernport_type_size(kernport_type type);

/* `size` is the length of the text, with no NUL. `file_name` is for messages, and may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_program_parse(const char* text, uint64_t size,
                                                         const char* file_name,
                                                         kernport_program** out_program);
KERNPORT_API void kernport_program_retain(kernport_program* program);
KERNPORT_API void kernport_program_release(kernport_program* program);

typedef struct kernport_program_info {
  uint32_t struct_size;
  uint32_t rank;
  uint32_t field_count;
  uint32_t parameter_count;
  uint32_t kernel_count;
  uint32_t reduction_count;
  kernport_features features; /* what a device needs to run it */
  const char* warnings;       /* ready to print, or "" */
  uint32_t state_count;
  uint32_t record_count;
  uint32_t ends_by_itself; /* 1 if it has `step until` */
  uint32_t reserved;       /* zero */
} kernport_program_info;

/* What decides the shape of a field. */
typedef uint32_t kernport_shaping;
enum {
  KERNPORT_SHAPED_BY_SIMULATION, /* it has the simulation's */
  KERNPORT_SHAPED_BY_TEXT,       /* its declaration works it out */
  KERNPORT_SHAPED_BY_DATA        /* its declaration has a `?` */
};

/* A field or an array. Every call that takes a field takes an array too. */
typedef struct kernport_field_info {
  uint32_t struct_size;
  kernport_type type;
  const char* name;
  uint32_t components; /* 0 for a field declared without any */
  uint32_t columns;    /* not 0 if the components are a matrix, row after row */
  uint32_t rank;       /* not counting the components */
  kernport_shaping shaping;
  uint32_t is_array;
  uint32_t is_changed; /* 1 if a kernel stores to it, or a block swaps it */
} kernport_field_info;

/* A parameter, a reduction, a state or a record. */
typedef struct kernport_scalar_info {
  uint32_t struct_size;
  kernport_type type; /* f64 for a parameter that takes its type from its use */
  const char* name;
} kernport_scalar_info;

KERNPORT_FALLIBLE kernport_status kernport_program_describe(kernport_program* program,
                                                            kernport_program_info* out_info);
/* Each kind is numbered in the order of the text. */
KERNPORT_FALLIBLE kernport_status kernport_program_field(kernport_program* program, uint32_t index,
                                                         kernport_field_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_program_parameter(kernport_program* program,
                                                             uint32_t index,
                                                             kernport_scalar_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_program_reduction(kernport_program* program,
                                                             uint32_t index,
                                                             kernport_scalar_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_program_state(kernport_program* program, uint32_t index,
                                                         kernport_scalar_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_program_record(kernport_program* program, uint32_t index,
                                                          kernport_scalar_info* out_info);
KERNPORT_FALLIBLE kernport_status kernport_program_kernel(kernport_program* program, uint32_t index,
                                                          const char** out_name);

typedef uint32_t kernport_use;
enum { KERNPORT_READS = 1, KERNPORT_WRITES = 2 };

/* Fills in what a kernel does with each of the program's fields, and with each of its reductions.
 * Either may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_program_uses(kernport_program* program, uint32_t kernel,
                                                        kernport_use* out_fields,
                                                        kernport_use* out_reductions);

/* An unknown name is an error that suggests the nearest. */
KERNPORT_FALLIBLE kernport_status kernport_program_find_field(kernport_program* program,
                                                              const char* name,
                                                              kernport_field_info* out_info);

/* The source of every kernel in the compiler's dialect, for the arrays that a simulation
 * allocates, and of the fused sweep if the schedule names its steps. `schedule` may be NULL. Free
 * the text with kernport_free. */
KERNPORT_FALLIBLE kernport_status kernport_program_emit(kernport_program* program,
                                                        kernport_compiler* compiler,
                                                        const char* schedule, char** out_text);

/* Compiles every kernel ahead of time, for any shape and any arrays. Load the binary with
 * kernport_module_load, and name the module in a simulation's options. Free it with kernport_free.
 * Its steps are plain, so a schedule that fuses any is refused. */
KERNPORT_FALLIBLE kernport_status kernport_program_compile(kernport_program* program,
                                                           kernport_compiler* compiler,
                                                           const char* schedule, void** out_binary,
                                                           uint64_t* out_size);

#endif
