/* The vocabulary that programs and plugins share, and the rules of libkernport and its libraries.
 * Other headers say only where they differ. plugin.h has the rules for a plugin's own functions.
 *
 * Structs. One that begins with `struct_size` only ever grows at its end, and any other never
 * changes. Whoever allocates one, even to have it filled in, zeroes it and sets `struct_size` to
 * its sizeof; the other side touches no byte beyond that. Zero means the default. To set
 * `reserved`, or a member that is newer than the library, is KERNPORT_UNSUPPORTED.
 *
 * Errors. A call that can fail returns a status, and kernport_last_error tells why. After a failure
 * an `out_` handle is as it was, and there is nothing to release or free.
 *
 * Handles are counted references: an `out_` handle belongs to the caller, who releases it. A handle
 * keeps alive all that it needs, and queued work all that it uses, so handles may be released in
 * any order and at any time. Retaining or releasing NULL does nothing.
 *
 * Pointers. What a call is given is needed only until it returns, but a callback's `context` for as
 * long as that may be called. A pointer that is returned, or filled into a struct, is only lent: it
 * lives as long as the handle that it came from, or with none as long as the process. Text is UTF-8
 * and ends with NUL, unless it comes with a size.
 *
 * Threads. Any thread may make any call, even while others use the same handle. Where a header
 * allows one thread at a time, it need not stay the same one, and any may still retain and release.
 * No exception or longjmp may leave a callback.
 *
 * Waiting. Work is only enqueued. A call waits for the device if it says so, and otherwise only to
 * bound queues and memory: docs/runtime.md lists when. */
#ifndef KERNPORT_BASE_H
#define KERNPORT_BASE_H

#include <stddef.h>
#include <stdint.h>

/* Of these headers. kernport_version gives that of the library. */
#define KERNPORT_VERSION_MAJOR 0
#define KERNPORT_VERSION_MINOR 1
#define KERNPORT_VERSION_PATCH 0

#ifdef __cplusplus
#define KERNPORT_EXTERN extern "C"
#define KERNPORT_NODISCARD [[nodiscard]]
#elif defined(__GNUC__)
#define KERNPORT_EXTERN extern
#define KERNPORT_NODISCARD __attribute__((warn_unused_result))
#else
#define KERNPORT_EXTERN extern
#define KERNPORT_NODISCARD
#endif

#ifdef _WIN32
#define KERNPORT_EXPORT __declspec(dllexport)
#else
#define KERNPORT_EXPORT __attribute__((visibility("default")))
#endif

#ifdef KERNPORT_BUILDING_CORE
#define KERNPORT_VISIBLE KERNPORT_EXPORT
#else
#define KERNPORT_VISIBLE
#endif

/* A function of libkernport, and one whose status must be looked at. */
#define KERNPORT_API KERNPORT_EXTERN KERNPORT_VISIBLE
#define KERNPORT_FALLIBLE KERNPORT_EXTERN KERNPORT_NODISCARD KERNPORT_VISIBLE

typedef int32_t kernport_status;
enum {
  KERNPORT_OK = 0,
  KERNPORT_BAD_INPUT = 1,      /* a wrong argument, kernel text or file */
  KERNPORT_NOT_FOUND = 2,      /* no such backend or device, or its driver is missing */
  KERNPORT_UNSUPPORTED = 3,    /* the backend or device lacks a feature */
  KERNPORT_OUT_OF_MEMORY = 4,  /* the device stays usable */
  KERNPORT_COMPILE_FAILED = 5, /* the error holds the compiler's log */
  KERNPORT_DEVICE_LOST = 6,    /* sticky: every later use of the device fails the same way */
  KERNPORT_IO_FAILED = 7,      /* a file could not be written */
  KERNPORT_VENDOR_FAILED = 8,  /* any other failure of a driver */
  KERNPORT_CANCELLED = 9,      /* the caller's callback asked to stop */
  KERNPORT_INTERNAL = 10,      /* a bug in kernport or in a plugin */
  KERNPORT_NOT_A_NUMBER = 11   /* the condition of an `until` met NaN, or a run diverged */
};

typedef struct kernport_error {
  uint32_t struct_size;
  kernport_status status;
  int64_t vendor_code; /* the driver's own code, or 0 */
  const char* message; /* the cause and, where there is one, the remedy */
  const char* log;     /* the compiler's output, or "" */
} kernport_error;

typedef uint32_t kernport_device_kind;
enum { KERNPORT_DEVICE_OTHER = 0, KERNPORT_DEVICE_CPU = 1, KERNPORT_DEVICE_GPU = 2 };

typedef uint64_t kernport_features;
enum {
  KERNPORT_FEATURE_F64 = 1,
  KERNPORT_FEATURE_EXACT_F32 = 2,   /* denormals, and correctly rounded division and square root */
  KERNPORT_FEATURE_HOST_MEMORY = 4, /* kernels can work on the caller's memory in place */
  KERNPORT_FEATURE_PINNED_ARGUMENTS = 8, /* kernels take the buffers of "pinned/1" */
  /* A buffer's handle in "native/1" is its address, in the one space of the process. */
  KERNPORT_FEATURE_ADDRESSES = 16
};

typedef struct kernport_device_info {
  uint32_t struct_size;
  kernport_device_kind kind;
  char name[256];
  char architecture[64];
  uint8_t uuid[16]; /* all zero if the device has none */
  kernport_features features;
  uint64_t memory_bytes;
  uint64_t max_buffer_bytes;
  uint64_t cache_bytes;         /* the last level */
  uint64_t local_cache_bytes;   /* the largest cache that a compute unit has to itself */
  uint64_t shared_memory_bytes; /* for one group */
  uint32_t compute_units;       /* multiprocessors, or the threads that run groups */
  uint32_t subgroup_size;
  uint32_t max_group_items;
  uint32_t max_group_size[3];
  uint32_t max_group_count[3];
  int32_t priority;                 /* the highest is the default device: see KERNPORT_PRIORITY_* */
  char pci_id[16];                  /* such as "0000:1b:00.0"; empty if unknown */
  uint64_t max_shared_memory_bytes; /* for one group of a kernel that asks for more; 0: no more */
} kernport_device_info;

enum {
  KERNPORT_PRIORITY_FALLBACK = 0, /* such as a CPU through a portable API */
  KERNPORT_PRIORITY_CPU = 100,    /* the host's own cores */
  KERNPORT_PRIORITY_PORTABLE_GPU = 200,
  KERNPORT_PRIORITY_NATIVE_GPU = 300 /* a GPU through its vendor's own API */
};

typedef struct kernport_kernel_info {
  uint32_t struct_size;
  uint32_t max_group_items;
  uint32_t registers;     /* for one item; 0 if unknown */
  uint32_t private_bytes; /* stack and spills of one item */
  uint64_t shared_memory_bytes;
} kernport_kernel_info;

/* Axis 0 varies fastest. Nothing is launched if group_count[0] is zero; any other zero count or
 * size counts as 1. */
typedef struct kernport_launch_shape {
  uint32_t struct_size;
  uint32_t group_count[3];
  uint32_t group_size[3];
  uint32_t shared_memory_bytes; /* beyond what the kernel declares */
} kernport_launch_shape;

/* What `#include "name"` finds. */
typedef struct kernport_header {
  const char* name;
  const char* text;
} kernport_header;

/* Source in a backend's own language. <stdint.h> can always be included. */
typedef struct kernport_source {
  uint32_t struct_size;
  uint32_t option_count;
  const char* const* options; /* for the vendor's compiler, one word each */
  const char* text;
  const char* name; /* for messages; may be NULL */
  const kernport_header* headers;
  uint32_t header_count;
  uint32_t reserved; /* zero */
} kernport_source;

/* One template of a dialect: see docs/dialects.md. */
typedef struct kernport_dialect_entry {
  const char* key;
  const char* text;
} kernport_dialect_entry;

/* The strings and the dialect live as long as the compiler that they describe. */
typedef struct kernport_compiler_info {
  uint32_t struct_size;
  uint32_t dialect_size;
  const kernport_dialect_entry* dialect; /* of two entries with one key, the later counts */
  const char* architecture;
} kernport_compiler_info;

/* It may run on a thread of the backend's, and must not call kernport. */
typedef void kernport_host_function(void* context);

/* Where a box of bytes lies: row y of slice z begins at offset + y * row_pitch + z * slice_pitch. A
 * pitch of zero leaves no gaps. */
typedef struct kernport_pitched {
  uint64_t offset;
  uint64_t row_pitch;
  uint64_t slice_pitch;
} kernport_pitched;

/* It is empty if any side is zero. */
typedef struct kernport_box {
  uint64_t row_bytes;
  uint64_t rows;
  uint64_t slices;
} kernport_box;

/* Hints about managed memory. */
typedef uint32_t kernport_advice;
enum {
  KERNPORT_ADVICE_NONE = 0, /* takes back all others */
  KERNPORT_ADVICE_READ_MOSTLY = 1,
  KERNPORT_ADVICE_PREFER_DEVICE = 2,
  KERNPORT_ADVICE_PREFER_HOST = 3
};

typedef uint32_t kernport_kernel_attribute;
enum {
  KERNPORT_KERNEL_SHARED_MEMORY_BYTES = 1,  /* the most that a launch may ask for */
  KERNPORT_KERNEL_SHARED_MEMORY_PERCENT = 2 /* of the store that it shares with the L1 cache */
};

/* These are not the numbers of kernport_type. */
typedef uint32_t kernport_texel_type;
enum {
  KERNPORT_TEXEL_F32 = 0,
  KERNPORT_TEXEL_F16 = 1,
  KERNPORT_TEXEL_UNORM8 = 2, /* read as a float from 0 to 1 */
  KERNPORT_TEXEL_UNORM16 = 3,
  KERNPORT_TEXEL_U8 = 4,
  KERNPORT_TEXEL_U16 = 5,
  KERNPORT_TEXEL_U32 = 6,
  KERNPORT_TEXEL_I32 = 7
};

typedef struct kernport_image_format {
  uint32_t struct_size;
  uint32_t rank;      /* 1 to 3 */
  uint32_t extent[3]; /* axis 0 varies fastest */
  uint32_t channels;  /* 1, the default, 2 or 4 */
  kernport_texel_type type;
} kernport_image_format;

typedef uint32_t kernport_filter;
enum { KERNPORT_FILTER_NEAREST = 0, KERNPORT_FILTER_LINEAR = 1 };

/* What lies beyond an image's edge. The last two need normalised coordinates. */
typedef uint32_t kernport_address_mode;
enum {
  KERNPORT_ADDRESS_CLAMP = 0,
  KERNPORT_ADDRESS_ZERO = 1,
  KERNPORT_ADDRESS_WRAP = 2,
  KERNPORT_ADDRESS_MIRROR = 3
};

typedef struct kernport_sampling {
  uint32_t struct_size;
  kernport_filter filter;
  kernport_address_mode address_mode;
  uint32_t normalised; /* coordinates run from 0 to 1, and not to the extent */
} kernport_sampling;

#endif
