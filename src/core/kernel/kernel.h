/* A kernel: how to call it, and its builds on each device. It comes from a module or from a program
 * that was written by hand. */
#ifndef CUDASHIM_CORE_KERNEL_H
#define CUDASHIM_CORE_KERNEL_H

#include "src/core/build/loader.h"
#include "src/core/stream/stream.h"

typedef struct cs_module cs_module;

/* What a build is specialised for. Zeros mean that it is not. */
typedef struct {
  unsigned block[3], buffers;
  size_t stack_bytes;
} cs_variant_key;

/* The last value given to an OpenCL argument. A size of zero means that it is unknown. */
typedef struct {
  size_t size;
  uint64_t bytes[2];
} cs_argument_memo;

typedef struct cs_variant {
  cs_variant_key key;
  const cs_route *route;
  cl_kernel kernel;
  uint64_t generation; /* of the device's buffers, when the arguments were set */
  cl_mem handle_table;
  struct cs_variant *next;
  cs_argument_memo memos[];
} cs_variant;

typedef struct {
  pthread_mutex_t lock; /* held from choosing a variant until it is enqueued */
  cs_variant *variants;
  unsigned shapes;                         /* how many variants are for one block shape */
  _Atomic cs_route_set refused_routes;     /* by the driver */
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

/* No build of it that binds so many buffers has more OpenCL arguments. */
size_t cs_arguments_most(const cs_kernel *kernel, unsigned buffers);

unsigned cs_kernel_max_threads(const cs_kernel *kernel, const cs_device *device);
size_t cs_kernel_max_dynamic_shared(const cs_kernel *kernel, const cs_device *device);

/* With the state's lock held: finds or builds what to run for this key. Its block shape is only
 * honoured for the first few shapes, unless `exact` is set. */
cudaError_t cs_kernel_variant(cs_kernel *kernel, cs_device *device, const cs_variant_key *wanted,
                              bool exact, cs_variant **variant);

typedef struct {
  cs_kernel *kernel;
  dim3 grid, block;
  size_t shared_bytes;
  void **arguments;
} cs_launch;

/* The size of a CS_ARG_SCRATCH or CS_ARG_DYNAMIC_SHARED argument. */
size_t cs_launch_local_bytes(const cs_launch *launch, const cs_module_argument *argument);
/* Refuses what CUDA would, and kernels that need what the device lacks. */
cudaError_t cs_launch_check(const cs_launch *launch, const cs_device *device);
cudaError_t cs_launch_run(cs_stream *stream, const cs_launch *launch);
/* Builds the kernel now, so that running the launch later will not have to. */
cudaError_t cs_launch_prepare(const cs_launch *launch, cs_device *device);

#endif
