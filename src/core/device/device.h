/* Devices: which there are, what each can do, and the state that lasts from open to reset. */
#ifndef CUDASHIM_CORE_DEVICE_H
#define CUDASHIM_CORE_DEVICE_H

#include "shifts.h"
#include "src/core/base/log.h"
#include "src/routes.h"

#include <pthread.h>
#include <sched.h>

enum { CS_MAX_DEVICES = 32, CS_LOCKS = 1024, CS_LIMITS = cudaLimitPersistingL2CacheSize + 1 };

/* What a multiprocessor holds at once, as of compute capability 8.0. */
enum { CS_PROCESSOR_THREADS = 2048, CS_PROCESSOR_BLOCKS = 32, CS_PROCESSOR_REGISTERS = 65536 };

/* What a block may have on every device, as in CUDA. */
enum { CS_BLOCK_THREADS = 1024, CS_BLOCK_DEPTH = 64, CS_BLOCK_SHARED = 48 << 10 };

typedef struct CUstream_st cs_stream;

/* All that differs between drivers. No other code asks who made a device. */
typedef struct {
  cs_route_set routes;
  bool cpu, unified;
  bool fp64, atomics64, float_atomics, exact_divide, subnormals;
  bool lists_fp64; /* even if the probe has rejected its doubles */
  bool flushes;    /* the probe saw subnormal floats become 0 */
  bool fences;     /* of device scope */
  bool scopes;     /* those come from OpenCL C 2.0 or later */
  bool opencl_c_3;
  bool nvidia, amd;   /* only capabilities.c asks these, to decide the rest */
  bool ptx;           /* the driver takes inline PTX */
  bool svm, fine_svm; /* device memory is shared virtual memory; the host can touch it */
  bool svm_atomics;
  bool usm;                /* host memory is Intel's unified shared memory */
  bool addresses;          /* device pointers are addresses, not handles */
  bool raw_arguments;      /* a kernel needs no buffer to reach an address */
  bool maps_host;          /* kernels can reach pinned memory, so managed memory works too */
  bool mirrors_host;       /* they do that through a copy: see carry.c */
  bool names_all_buffers;  /* a launch may name buffers that it does not use */
  bool any_host_address;   /* kernels can reach all of the process's memory */
  bool host_atomics;       /* a kernel's atomics on mapped memory exclude the host's */
  bool kernel_copies;      /* a kernel does a small copy sooner than the copy engine starts */
  bool takes_vectors;      /* on a CPU, its compiler is clang, and all its memory is one */
  bool frail_barriers;     /* its barriers go wrong in all but the simplest code */
  bool costly_binaries;    /* asking for a program's binary compiles each of its kernels again */
  bool null_buffers;       /* a null buffer with an offset is a pointer like any other */
  bool locals_by_name;     /* a kernel's local variables are found by their symbols: see caller.c */
  bool links_late;         /* it links kernels as they are launched: see late_links.h and pocl.h */
  bool outlives_exit;      /* the driver still works after its exit handlers have run */
  bool needs_flush;        /* the driver holds commands back until clFlush */
  bool compiler_uses_rand; /* building a kernel disturbs the program's rand() */
  bool asks_wave, fixed_wave; /* a kernel can ask for `wave`; it has that size without asking */
  bool barriers_skip_ended;   /* a barrier does not wait for threads that have ended */
  /* See faults.def. */
  bool tried, refused, hides_features, understates_limits, misplaces_local_arguments,
      bounds_arguments;
  bool reads_stale, stray_loads, loses_threads, frail_polls, mistypes_atomics, costly_flushes,
      costly_timing, loses_concurrent_writes;
  /* A simulator that checks accesses. It gets a buffer of the exact size for each allocation,
   * builds from source, and is never called from a thread of ours. */
  bool checker;
  size_t memory_bytes, max_allocation;
  size_t local_bytes;                       /* what OpenCL allows a work-group */
  size_t shared_default, shared_optin;      /* what CUDA code is offered of that */
  size_t shared_processor, shared_reserved; /* the second, of that for each block */
  unsigned processors, processor_threads, processor_blocks;
  bool large_arrays;    /* a kernel's own local arrays may fill a multiprocessor */
  bool tells_registers; /* see registers.h */
  bool blocks_meet;     /* resident blocks see each other's writes, and may wait for them */
  size_t stack_bytes; /* of the threads that run blocks, or 0 if that is for the driver to check */
  size_t local_overhead; /* what the driver adds to a kernel that has dynamic local memory */
  size_t max_group, max_items[16];
  unsigned wave, least_wave; /* the size of its waves or sub-groups, and the least that they have */
  unsigned architecture;     /* the compute capability that programs see, as __CUDA_ARCH__ */
  unsigned ptx_arch;         /* ten times the real compute capability */
  unsigned max_buffers;      /* that a kernel can bind when pointers are handles */
} cs_capabilities;

typedef struct cs_device {
  cl_platform_id platform;
  cl_device_id id;
  char name[256], platform_name[128], driver[128], version[128];
  char route_names[128];
  const char *type; /* "gpu", "accelerator" or "cpu" */
  cs_capabilities can;

  pthread_mutex_t lock; /* for opening, and for the settings below */
  int index;
  atomic_bool open;
  cl_context context;
  cl_command_queue service_queue; /* for the runtime's own short commands, in no stream's order */
  struct cs_service *service;
  struct cs_buffer *anchor; /* see cs_pair_of */
  cl_mem locks;             /* CS_ARG_LOCKS */
  struct cs_store *store;
  struct cs_lane *lanes;

  /* Streams are only ever added to this list, so it is walked with no lock. */
  cs_stream *_Atomic streams;
  cs_stream *legacy;
  atomic_int non_blocking_streams, exported_streams;
  _Atomic uint64_t blocking_work, blocking_work_seen; /* the second, by the legacy stream */
  atomic_int unread_reports;
  atomic_int launching; /* with names_all_buffers, the launches that have no ticket yet */
  atomic_bool told_of_soft_doubles, told_of_flushing;

  _Atomic cudaError_t sticky_error;
  atomic_uint resets;
  atomic_uint flags, peers;
  atomic_int cache_config;
  atomic_size_t limits[CS_LIMITS];
  void *_Atomic heap;
} cs_device;

/* Whether exit has taken the driver down, so that it must not be called. */
static inline bool cs_device_gone(const cs_device *device) {
  return device->sticky_error == cudaErrorCudartUnloading;
}

cudaError_t cs_device_count(int *count);
/* The device is described but may not be open. */
cudaError_t cs_device_get(int index, cs_device **device);
/* Opens it if need be. Fails with its sticky error, if it has one. */
cudaError_t cs_device_use(cs_device *device);
/* The calling thread's device, opened. */
cudaError_t cs_device_current(cs_device **device);

cudaError_t cs_queue_create(cs_device *device, cl_command_queue_properties properties,
                            cl_command_queue *queue);
void cs_queue_destroy(cl_command_queue queue);

/* For a call that must be seen through, where there may be no caller to tell of a lack of memory.
 */
#define CS_INSIST(code, call)                                                                      \
  while (((code) = (call)) == CL_OUT_OF_HOST_MEMORY)                                               \
  sched_yield()

/* Records an error that lasts until a reset, and returns the first such. */
cudaError_t cs_device_fail(cs_device *device, cudaError_t error);
/* As cs_cl, for a call that waits: its failure means that a kernel has faulted. */
cudaError_t cs_device_waited(cs_device *device, cl_int code, const char *call);

/* The only calls that go up through the layers. lifecycle/open.c sets them as the library loads. */
typedef struct {
  cudaError_t (*open_device)(cs_device *device); /* at its first use */
  bool (*is_idle)(const cs_device *device);
  void (*finish_work)(void);                  /* before exit destroys a driver's compiler */
  void (*abandon_capture)(cs_stream *stream); /* as it is destroyed */
  cudaError_t (*forbid_wait)(const cs_device *device); /* fails while it is being captured */
} cs_hooks;
extern cs_hooks cs_above;

extern _Thread_local bool cs_in_host_function;
extern _Thread_local int cs_current_device;
extern atomic_int cs_open_devices;

/* A child that was forked after the drivers started has their locks and queues but not their
 * threads. */
extern bool cs_forked;
cudaError_t cs_refuse_forked(void);

/* Whether CUDASHIM_DISABLE names it. */
bool cs_disabled(const char *feature);
cudaError_t cs_capabilities_read(cs_device *device);
void cs_capabilities_set_routes(cs_device *device, cs_route_set routes);
void cs_capabilities_use_handles(cs_capabilities *can);
void cs_device_properties(const cs_device *device, cudaDeviceProp *properties);

#endif
