/* A kernel: how to call it, and its builds on each device. It comes from a module or from a program
 * that was written by hand. */
#ifndef CUDASHIM_CORE_KERNEL_H
#define CUDASHIM_CORE_KERNEL_H

#include "src/core/build/build.h"
#include "src/core/build/loader.h"
#include "src/core/stream/stream.h"

typedef struct cs_module cs_module;

/* How a launch's blocks become work-groups. */
typedef struct {
  const cs_route *route;
  dim3 group;
  unsigned parts;      /* work-groups for each block */
  unsigned items;      /* CS_ITEMS, or 0 */
  bool lone_warps;     /* CS_LONE_WARPS */
  size_t slot_bytes;   /* for CS_ARG_SLOTS, or 0 if its local memory fits */
  size_t large_shared; /* CS_LARGE_SHARED, or 0 */
} cs_plan;
enum { CS_SLOT_ALIGNMENT = 256, CS_MOST_SHAPES = 3 };

/* What a build is specialised for. Zeros mean that it is not. */
typedef struct {
  const cs_route *route;
  unsigned block[3], items, buffers;
  unsigned most_threads, width_multiple; /* of the blocks, if it is for more than one shape */
  bool one_row, lone_warps, slots, device_memory, huge_buffers;
  size_t stack_bytes, large_shared;
} cs_variant_key;

/* The last value given to an OpenCL argument. A size of zero means that it is unknown. */
typedef struct {
  size_t size;
  uint64_t bytes[2];
} cs_argument_memo;

typedef struct cs_variant {
  cs_variant_key key;
  cl_program program;
  cl_kernel kernel;
  int registers;       /* 0 until they are asked for */
  size_t max_group;    /* that the driver will run it with */
  uint64_t generation; /* of the device's buffers, when the arguments were set */
  cl_mem handle_table;
  struct cs_variant *next;
  cs_argument_memo memos[];
} cs_variant;

typedef struct {
  pthread_mutex_t lock; /* held from choosing a variant until it is enqueued */
  cs_variant *variants;
  struct cs_fused *fused;
  unsigned shapes;                         /* how many variants are for one block shape */
  _Atomic cs_route_set refused_routes;     /* by the driver */
  _Atomic uint64_t threads_launched;       /* if it is CS_KERNEL_LONG_WHEN_WIDE */
  atomic_size_t max_group;                 /* if the driver has built it for less than it allows */
  atomic_int registers;                    /* of the build that occupancy was last asked of, or 0 */
  atomic_int max_dynamic_shared, carveout; /* -1 until the program sets them */
} cs_kernel_state;

typedef struct cs_kernel {
  atomic_int holds;
  const void *handle; /* what the program calls it by */
  const char *display, *entry;
  cs_module *module;
  char *source, *options; /* its own, if it has no module */
  bool has_siblings;      /* that source holds other kernels too */
  cs_module_kernel record;
  cs_module_argument *arguments;
  uint32_t kinds; /* a bit for each cs_argument_kind among them */
  cs_kernel_state states[];
} cs_kernel;

/* The caller fills in the rest. Null when memory runs out. */
cs_kernel *cs_kernel_create(uint32_t argument_count);
/* Takes null. */
void cs_kernel_release(cs_kernel *kernel);

static inline bool cs_kernel_takes(const cs_kernel *kernel, cs_argument_kind kind) {
  return kernel->kinds >> kind & 1;
}

/* With a null route, whether any has it. */
static inline bool cs_argument_present(const cs_module_argument *argument,
                                       const cs_capabilities *can, const cs_route *route) {
  return !(argument->absent &
           ((route ? route->bit : 0) | (can->addresses ? CS_ABSENT_WITH_ADDRESSES : 0)));
}

/* Whether its builds for the route have such an argument. */
static inline bool cs_kernel_passes(const cs_kernel *kernel, const cs_device *device,
                                    const cs_route *route, cs_argument_kind kind) {
  for (uint32_t i = 0; cs_kernel_takes(kernel, kind) && i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == kind &&
        cs_argument_present(&kernel->arguments[i], &device->can, route))
      return true;
  return false;
}

/* No build of it that binds so many buffers has more OpenCL arguments. */
size_t cs_arguments_most(const cs_kernel *kernel, unsigned buffers);

unsigned cs_kernel_max_threads(const cs_kernel *kernel, const cs_device *device);
size_t cs_kernel_max_dynamic_shared(const cs_kernel *kernel, const cs_device *device);

typedef struct {
  cs_kernel *kernel;
  dim3 grid, block;
  size_t shared_bytes;
  void **arguments;
  bool cooperative;
} cs_launch;

static inline size_t cs_threads_in(dim3 block) { return (size_t)block.x * block.y * block.z; }

/* What a CS_ARG_POINTER or CS_ARG_MEMBER holds. Null for any other argument. */
static inline void *cs_launch_pointer(const cs_launch *launch, const cs_module_argument *argument) {
  void *pointer = NULL;
  if (argument->kind == CS_ARG_POINTER || argument->kind == CS_ARG_MEMBER)
    memcpy(&pointer,
           (char *)launch->arguments[argument->parameter] +
               (argument->kind == CS_ARG_MEMBER ? argument->offset : 0),
           sizeof pointer);
  return pointer;
}

/* With the state's lock held: plans the launch, and finds or builds what to run. The key has what
 * no plan decides. Only the first few block shapes get a build each, unless `exact` is set. */
cudaError_t cs_kernel_variant(const cs_launch *launch, cs_device *device, cs_variant_key key,
                              bool exact, cs_plan *plan, cs_variant **variant);
/* The options that a module's kernel is built with. */
void cs_module_options(const cs_kernel *kernel, const cs_device *device, cs_variant_key key,
                       char options[CS_OPTIONS_SIZE]);
/* Gives it a new cl_kernel, with no argument set. */
cudaError_t cs_variant_renew(cs_variant *variant, const cs_kernel *kernel, const cs_device *device);

/* The size of a CS_ARG_SCRATCH or CS_ARG_DYNAMIC_SHARED argument. */
size_t cs_launch_local_bytes(const cs_launch *launch, const cs_module_argument *argument);
/* How many threads a build for more than one block shape keeps room for. */
unsigned cs_kernel_room(const cs_launch *launch);
/* Refuses what CUDA would, and kernels that need what the device lacks. */
cudaError_t cs_launch_check(const cs_launch *launch, const cs_device *device);
cudaError_t cs_launch_run(cs_stream *stream, const cs_launch *launch);
/* Builds the kernel now, so that running the launch later will not have to. */
cudaError_t cs_launch_prepare(const cs_launch *launch, cs_device *device);
/* The same, and gives each thread's registers, or 0 if the driver will not tell. */
cudaError_t cs_launch_registers(const cs_launch *launch, cs_device *device, int *registers);

#endif
