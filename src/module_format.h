/* The module format: the one thing that the translator and the runtime share.
 *
 * A module is a block of little-endian bytes that starts with cs_module_header. It holds OpenCL C
 * text, a table of kernels that says how to build and call each, and the initial image of the
 * program's __device__ and __constant__ variables. It is embedded in users' executables, so a
 * released version is never changed: raise CS_MODULE_VERSION and keep loading the old one. The
 * block may sit at any alignment, so read it with memcpy.
 *
 * src/core/build/format_1.h has what differed in format 1. Format 2 had no compressed pieces.
 *
 * A kernel is built for one of the routes in routes.def, as OpenCL C 1.2, with that route's macro
 * set to 1, and these, each optional:
 *
 *   CS_PTX=1           the driver takes inline PTX
 *   CS_PTX_ARCH=n      with it, ten times the compute capability
 *   CS_SCOPES=1        it is built as OpenCL C 2.0 or 3.0 instead, for fences of device scope
 *   CS_CPU=1           the device is a CPU
 *   CS_CHECKING=1      the device reports data races
 *   CS_EXACT_DIVIDE=1  the build has -cl-fp32-correctly-rounded-divide-sqrt
 *   CS_ROUGH_FLOATS=1  the device need not keep subnormal floats
 *   CS_KEEP_SUBNORMALS=1  it does not, and plain arithmetic should keep them all the same
 *   CS_NO_FP64=1       doubles must not be used
 *   CS_LOCKS=n         the device has no 64-bit atomics, and CS_ARG_LOCKS has so many words
 *   CS_DEVICE_MEMORY=1 no atomic reaches host memory
 *   CS_FLOAT_ATOMICS=1 the device adds floats atomically, by cl_ext_float_atomics
 *   CS_STALE_READS=1   only atomic accesses see what other work-groups write
 *   CS_STRAY_LOADS=1   a load whose address all threads share may be made though none asks for it
 *   CS_TYPED_ATOMICS=1 the operand of an atomic must not come straight from a float
 *   CS_ONE_LOOP=1      no loop may have two entries, and no OpenCL barrier is in the kernel's body
 *   CS_HANDLES=1       device pointers are handles, not addresses
 *   CS_NULL_BUFFERS=1  the buffer of every CS_ARG_POINTER is null, and its offset is the address
 *   CS_BUFFERS=n       how many buffers CS_ARG_BUFFERS binds: 8, 16, 32, 64 or 96
 *   CS_BLOCK_X, _Y, _Z the only block shape that this build will be launched with
 *   CS_MOST_THREADS=n  without those, where one work-item runs a block: no block is larger,
 *   CS_WIDTH_MULTIPLE=n  blockDim.x is a multiple of this power of two,
 *   CS_ONE_ROW=1       and blockDim.y and z are 1
 *   CS_HUGE_BUFFERS=1  on the wide route, an allocation may span 4 GiB
 *   CS_UNSTATED_SIZE=1 the kernel must not tell the driver that shape
 *   CS_ITEMS=n         a work-group is one row of n, on the split and folded routes
 *   CS_WAVE=n          the size of a wave, or on the part-warps route the least size
 *   CS_ASK_WAVE=1      the kernel must ask for that size, in Intel's way
 *   CS_LONE_WARPS=1    a work-group is twice as wide as the block: see CS_KERNEL_WARPS_POLL
 *   CS_SLOTS=1         all local memory is in global memory: see CS_ARG_SLOTS
 *   CS_LARGE_SHARED=n  it has that much dynamic shared memory of its own, whatever its argument
 *   CS_STACK_BYTES=n   cudaLimitStackSize, for a kernel with CS_KERNEL_STACK
 *
 * It is launched in three dimensions with no offset, and but for those a block is a work-group. */
#ifndef CUDASHIM_MODULE_FORMAT_H
#define CUDASHIM_MODULE_FORMAT_H

#include "routes.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CS_MODULE_MAGIC "CUDASHIM"
enum { CS_MODULE_VERSION = 3 };

/* The compute capability that devices report and that cudashim-cc aims at, as __CUDA_ARCH__. */
enum { CS_ARCHITECTURE = 800 };

/* `count` items at `offset` bytes from the module's start. A string's count leaves out the NUL
 * that follows it. */
typedef struct {
  uint32_t offset, count;
} cs_span;

typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t size;           /* of the whole module */
  uint64_t checksum;       /* cs_module_checksum of every byte after this field */
  cs_span pieces;          /* cs_span: strings of OpenCL C, which kernels share. One that is a
                            * Zstandard frame, with its size stated, stands for its content. */
  cs_span kernels;         /* cs_module_kernel, sorted by name as strcmp does */
  cs_span variables;       /* cs_module_variable, sorted likewise */
  cs_span relocations;     /* uint64_t: offsets of 8-byte words, at any alignment, in the variables'
                            * allocation. The allocation's device pointer is added to each. */
  cs_span image;           /* bytes: the start of that allocation. The rest is zero. */
  uint64_t variable_bytes; /* the allocation's size. It is 256-byte aligned. */
} cs_module_header;

/* Bits 3, 6 and 8 are format 1's. */
enum {
  CS_KERNEL_FP64 = 1 << 0,      /* has doubles, and so a text with CS_TEXT_SOFT_DOUBLES too */
  CS_KERNEL_ATOMICS64 = 1 << 1, /* has 64-bit atomics, and so CS_ARG_LOCKS */
  /* Follows pointers that are not its own arguments, or looks at a pointer's bits. With
   * CS_HANDLES, it takes the handle itself as the offset of every CS_ARG_POINTER and
   * CS_ARG_VARIABLES, with a null buffer, and finds the memory through CS_ARG_BUFFERS. */
  CS_KERNEL_INDIRECT = 1 << 2,
  CS_KERNEL_STACK = 1 << 4,           /* is recursive */
  CS_KERNEL_FLUSH_DENORMALS = 1 << 5, /* build with -cl-denorms-are-zero */
  CS_KERNEL_SYSTEM_ATOMICS = 1 << 7,  /* has atomics that must exclude the host's */
  /* Never writes to its CS_ARG_STATUS, unless it is indirect and has CS_HANDLES. Like any kernel
   * that may wait for other threads, it stops waiting once it sees an error there. */
  CS_KERNEL_ONLY_WATCHES = 1 << 9,
  CS_KERNEL_UNSUPPORTED = 1 << 10,  /* must not be launched; its remark says why */
  CS_KERNEL_FENCES = 1 << 11,       /* needs a fence of device scope */
  CS_KERNEL_REAL_ATOMICS = 1 << 12, /* adds floats or doubles atomically */
  CS_KERNEL_MAY_FAIL = 1 << 24,     /* has an assert or a trap */
  CS_KERNEL_POLLS = 1 << 22,        /* has a loop that may wait for another thread */
  CS_KERNEL_NO_LOOPS = 1 << 23,     /* and no recursion, so that each thread soon ends */
  CS_KERNEL_FEW_FLOATS = 1 << 25,   /* has so little arithmetic that CS_KEEP_SUBNORMALS is cheap */
  /* Its terms for the waves route. */
  CS_KERNEL_WHOLE_WARPS = 1 << 13,    /* the block's width is a multiple of 32 */
  CS_KERNEL_WARPS_POLL = 1 << 14,     /* no two warps share a wave */
  CS_KERNEL_LEAVES_EARLY = 1 << 15,   /* a barrier does not wait for threads that have ended */
  CS_KERNEL_WHOLE_ROWS = 1 << 16,     /* is wide only if the block's width is a multiple of 32 */
  CS_KERNEL_LONG_WHEN_WIDE = 1 << 28, /* a driver takes seconds over its wide text */
  CS_KERNEL_TWIN = 1 << 17,           /* is one of the twins below */
  CS_KERNEL_COOPERATES = 1 << 18,     /* has the first two */
  CS_KERNEL_NESTS = 1 << 19,          /* has the third */
  CS_KERNEL_LAUNCHES = 1 << 20,   /* calls the device's runtime, and so runs only as that twin */
  CS_KERNEL_RUNS_ALONE = 1 << 21, /* that twin takes one request at a time, in its own grid */
};

/* A twin is a kernel of its own, named by a suffix, that the runtime launches in another's place.
 *
 * CS_TWIN_RESIDENT takes the kernel's parameters and a pointer to a zero word. It leaves
 * CS_STATE_ABANDONED there, having done nothing, unless all its blocks soon run at once. If the
 * word is CS_STATE_PATIENT instead, it waits far longer for that, and then fails.
 *
 * CS_TWIN_ROUNDS takes them, a pointer to its state, a 64-bit stride and a 32-bit round from 0. The
 * state starts with a word, where a thread that stops at a sync puts the next round. Each block's
 * part follows, from CS_STATE_ALIGNMENT on: `saved_by_block` bytes and the dynamic shared memory,
 * and then `saved_by_thread` for each thread, both rounded up to that alignment.
 *
 * CS_TWIN_NESTED takes a queue, a table of requests and their 32-bit count: see
 * include/cudashim/nested/queue.h. */
#define CS_TWIN_RESIDENT ".resident"
#define CS_TWIN_ROUNDS ".rounds"
#define CS_TWIN_NESTED ".nested"
enum { CS_STATE_ALIGNMENT = 256, CS_STATE_ABANDONED = 1, CS_STATE_PATIENT = 4 };

enum { CS_TEXT_SOFT_DOUBLES = 1 << 0 /* is for a device without doubles */ };

/* A whole OpenCL program for a kernel. */
typedef struct {
  cs_route_set routes; /* that it serves */
  uint32_t flags;
  cs_span pieces; /* uint32_t: indices of the module's pieces, to be joined */
} cs_module_text;

/* Where a parameter lies when all are packed into one buffer, as CUDA packs them. */
typedef struct {
  uint32_t offset, size, alignment;
} cs_module_parameter;

typedef struct {
  cs_span name;       /* string: the symbol, by which it is registered and looked up */
  cs_span display;    /* string: the name for messages */
  cs_span entry;      /* string: the OpenCL kernel's name, in every text */
  cs_span remark;     /* string: why a route is closed to it, for the log */
  cs_span texts;      /* cs_module_text: at least one for each of its routes */
  cs_span arguments;  /* cs_module_argument, in the order of the OpenCL kernel's arguments */
  cs_span parameters; /* cs_module_parameter, of the CUDA kernel; exactly one argument names each */
  uint32_t flags;
  cs_route_set routes;    /* that it may take */
  uint32_t shared_bytes;  /* static __shared__ memory */
  uint32_t private_bytes; /* arrays on each thread's stack */
  uint32_t kept_bytes;    /* on the wide route, about what else a thread keeps there */
  uint32_t max_threads;   /* from __launch_bounds__, or 0 */
  uint32_t min_blocks;    /* likewise */
  uint32_t architecture;  /* its __CUDA_ARCH__, or 0 if it had none */
  uint32_t address;       /* the number that stands for it in device code */
  uint32_t saved_by_thread, saved_by_block;
} cs_module_kernel;

/* A "pair" is two OpenCL arguments: a cl_mem, and a cl_long offset into it that may lie outside
 * it. A null pointer is a null cl_mem and 0. All but CS_ARG_BUFFERS, CS_ARG_LOCKS and
 * CS_ARG_SLOTS fit in 504 bytes. */
typedef enum {
  /* The `size` bytes of the parameter. If `offset` is 8 they are cut into arguments of that many
   * bytes, and the last is padded. */
  CS_ARG_VALUE,
  CS_ARG_POINTER,        /* a pair, for the pointer that the parameter holds */
  CS_ARG_SPILLED,        /* no OpenCL argument: `size` bytes at `offset` in CS_ARG_SPILL_BLOCK */
  CS_ARG_SPILL_BLOCK,    /* a pair, for `size` read-only bytes that are 128-byte aligned */
  CS_ARG_DYNAMIC_SHARED, /* local memory: the launch's shared size and `offset` more; at least 1 */
  CS_ARG_SCRATCH,        /* local memory: `offset` bytes, and `size` more for each warp of 32 */
  CS_ARG_VARIABLES,      /* a pair, for the module's variables. It may come more than once. */
  CS_ARG_STATUS,         /* a pair, for a cs_status */
  CS_ARG_HEAP,           /* a pair, for the device's cs_heap */
  /* A cl_mem that holds CS_BUFFERS cs_handle_range, then the CS_BUFFERS cl_mem that they describe.
   * They are in order of their handles, and spare entries of zeros follow. Always the last. */
  CS_ARG_BUFFERS,
  CS_ARG_SHARED_SIZE, /* a cl_uint: the launch's shared size */
  CS_ARG_BLOCK_SHAPE, /* a cl_uint4: the block's x, y and z, and 0 */
  CS_ARG_LOCKS, /* only with CS_LOCKS: a cl_mem of zeros that all the device's kernels share */
  /* Only with CS_SLOTS: a pair, for one slot for each work-group; a cl_ulong4 with the grid's size
   * in work-groups and the number of the first; and a cl_uint with a slot's size. The launch is
   * then one row of work-groups. A slot starts with the static shared memory, and each argument of
   * local memory is a cl_uint that gives its place there. */
  CS_ARG_SLOTS,
  /* As CS_ARG_POINTER, for the pointer at `offset` in the parameter, which is also passed whole. */
  CS_ARG_MEMBER,
  CS_ARG_KINDS
} cs_argument_kind;

enum { CS_ALL_ROUTES = (1 << 15) - 1, CS_ABSENT_WITH_ADDRESSES = 1 << 15 };

typedef struct {
  uint16_t kind;
  uint16_t absent;    /* the routes whose builds lack it, and perhaps CS_ABSENT_WITH_ADDRESSES */
  uint32_t parameter; /* for CS_ARG_VALUE, CS_ARG_POINTER and CS_ARG_SPILLED */
  uint32_t size, offset;
} cs_module_argument;

/* A spaced variable has CS_VARIABLE_GAP unused bytes after it, where a checker can see an overrun.
 */
enum { CS_VARIABLE_CONSTANT = 1 << 0, CS_VARIABLE_MANAGED = 1 << 1, CS_VARIABLE_SPACED = 1 << 2 };
enum { CS_VARIABLE_GAP = 32 };

/* An old-style texture or surface reference is an 8-byte variable that holds the object. */
typedef struct {
  cs_span name; /* string: the name that the host object registers */
  uint64_t offset, size;
  uint32_t flags, reserved;
} cs_module_variable;

typedef struct {
  uint64_t first, size; /* the handles of a buffer's bytes */
} cs_handle_range;

/* What kernels report to the host. `capacity` bytes for records follow it. The host sets
 * `capacity` and zeroes the rest. */
typedef struct {
  uint32_t error; /* the first cudaError_t that a thread raised, or 0 */
  uint32_t used;  /* bytes of whole records; never above `capacity` */
  uint32_t capacity;
  uint32_t dropped;  /* records that did not fit */
  uint8_t sink[240]; /* takes the accesses through bad handles */
} cs_status;

/* A record is this header and then items. An item is an 8-byte value, or a string with its NUL,
 * padded to a multiple of 8 bytes.
 *
 *   CS_RECORD_PRINTF   the format, then an item for each `*` and each conversion but `%%`: a string
 *                      for `%s`, a double for `aAeEfFgG`, else an integer, whose upper half counts
 *                      only with `l`, `ll`, `j`, `z`, `t` or `%p`. The items stop at the first
 *                      conversion that is none of `diouxXcspaAeEfFgG`.
 *   CS_RECORD_ASSERT   block x, y, z; thread x, y, z; line; file; function; expression
 *   CS_RECORD_MESSAGE  a string for stderr that explains `error` */
typedef struct {
  uint32_t size; /* with this header */
  uint32_t kind;
} cs_record;
enum { CS_RECORD_PRINTF = 1, CS_RECORD_ASSERT, CS_RECORD_MESSAGE };

/* The start of the allocation that device malloc draws on. The host zeroes all the rest. */
typedef struct {
  uint64_t pointer, size; /* of the allocation */
} cs_heap;

/* Detects damage; it is no defence against forgery. */
static inline uint64_t cs_module_checksum(const unsigned char *bytes, size_t size) {
  uint64_t sum = size;
  for (size_t at = 0; at < size; at += 8) {
    uint64_t word = 0;
    if (size - at >= 8)
      memcpy(&word, bytes + at, 8);
    else
      memcpy(&word, bytes + at, size - at);
    sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
    sum ^= sum >> 32;
  }
  return sum;
}

#endif
