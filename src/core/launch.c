/* A launch: check it, find the memory that its hidden arguments name, set the arguments that have
 * changed since the last launch, and enqueue. */
#include "coherence.h"
#include "kernel.h"
#include "mirror.h"
#include "registry.h"
#include "report.h"
#include "service.h"
#include "trace.h"

#include <stdlib.h>

enum { WARP = 32, MAX_BUFFERS = 96, MAX_GRID_X = INT_MAX, MAX_GRID_YZ = 65535 };

/* The hidden arguments' memory. */
typedef struct {
  void *variables, *heap, *status, *spill;
} hidden;

static size_t threads_in(dim3 block) { return (size_t)block.x * block.y * block.z; }

static size_t local_bytes(const cs_launch *launch, const cs_module_argument *argument) {
  size_t warps = (threads_in(launch->block) + WARP - 1) / WARP;
  size_t size = argument->kind == CS_ARG_SCRATCH ? argument->offset + warps * argument->size
                                                 : launch->shared_bytes;
  return size ? size : 1;
}

static cudaError_t check_features(const cs_launch *launch, const cs_device *device) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  const char *missing = NULL;
  if ((kernel->record.flags & CS_KERNEL_FP64) && !can->fp64)
    missing = "double precision (cl_khr_fp64)";
  else if ((kernel->record.flags & CS_KERNEL_ATOMICS64) && !can->atomics64)
    missing = "64-bit atomics (cl_khr_int64_base_atomics)";
  if (missing) {
    cs_say("%s needs %s, which %s lacks", kernel->display, missing, device->name);
    return cudaErrorNoKernelImageForDevice;
  }
  size_t local = kernel->record.shared_bytes + launch->shared_bytes;
  for (uint32_t i = 0;
       cs_kernel_takes(kernel, CS_ARG_SCRATCH) && i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == CS_ARG_SCRATCH &&
        cs_argument_present(&kernel->arguments[i], can))
      local += local_bytes(launch, &kernel->arguments[i]);
  if (cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED))
    local += can->local_overhead;
  if (local > can->local_bytes) {
    cs_say("%s needs %zu bytes of local memory, and %s has %zu", kernel->display, local,
           device->name, can->local_bytes);
    return cudaErrorLaunchOutOfResources;
  }
  return cudaSuccess;
}

cudaError_t cs_launch_check(const cs_launch *launch, const cs_device *device) {
  const cs_capabilities *can = &device->can;
  dim3 grid = launch->grid, block = launch->block;
  if (!grid.x || !grid.y || !grid.z || grid.x > MAX_GRID_X || grid.y > MAX_GRID_YZ ||
      grid.z > MAX_GRID_YZ)
    return cs_refuse(cudaErrorInvalidConfiguration, "the grid is empty or too large");
  if (block.x > can->max_block[0] || block.y > can->max_block[1] || block.z > can->max_block[2] ||
      !threads_in(block) || threads_in(block) > can->max_threads)
    return cs_refuse(cudaErrorInvalidConfiguration, "the block is empty or too large");
  if (threads_in(block) > cs_kernel_max_threads(launch->kernel, device))
    return cs_refuse(cudaErrorInvalidValue, "the block is larger than the kernel's launch bounds");
  size_t most = cs_kernel_max_dynamic_shared(launch->kernel, device);
  if (launch->shared_bytes > most) {
    /* Programs that never check their launches would have been within CUDA's own limit. */
    cs_say("%s asks for %zu bytes of dynamic shared memory, and may have %zu on %s",
           launch->kernel->display, launch->shared_bytes, most, device->name);
    return cudaErrorInvalidValue;
  }
  for (uint32_t i = 0; i < launch->kernel->record.parameters; i++)
    if (!launch->arguments || !launch->arguments[i])
      return cs_refuse(cudaErrorInvalidValue, "an argument's address is null");
  return check_features(launch, device);
}

static cudaError_t get_heap(cs_device *device, void **heap) {
  cudaError_t error = cudaSuccess;
  *heap = device->heap;
  if (*heap)
    return error;
  cs_allocation *allocation = NULL;
  /* The allocator's own records come out of the same memory. */
  size_t limit = device->limits[cudaLimitMallocHeapSize];
  error = cs_memory_allocate(device, CS_MEMORY_DEVICE, limit + limit / 16 + 4096, &allocation);
  if (error)
    return error;
  allocation->internal = true;
  cs_heap header = {allocation->range.start, allocation->size};
  error = cs_service_zero(allocation);
  if (!error)
    error = cs_service_write(allocation, 0, &header, sizeof header);
  if (!error && atomic_compare_exchange_strong(&device->heap, heap, cs_pointer(allocation)))
    *heap = cs_pointer(allocation);
  else
    cs_memory_release(allocation);
  return error;
}

/* Parameters that do not fit among OpenCL's arguments go through the stream's spill block. The
 * queue is in order, so one block serves every launch. */
static cudaError_t spill(cs_stream *stream, const cs_launch *launch, void **block) {
  const cs_kernel *kernel = launch->kernel;
  size_t size = 1;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == CS_ARG_SPILL_BLOCK)
      size = kernel->arguments[i].size;
  if (stream->spill && stream->spill->size < size) {
    cs_stream_retire(stream, stream->spill);
    stream->spill = NULL;
  }
  cs_allocation *aside;
  cudaError_t error = stream->spill
                          ? cudaSuccess
                          : cs_memory_take(stream->device, CS_MEMORY_DEVICE, size, &stream->spill);
  if (!error)
    error = cs_memory_take(stream->device, CS_MEMORY_PINNED, size, &aside);
  if (error)
    return error;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if (argument->kind == CS_ARG_SPILLED)
      memcpy((char *)cs_pointer(aside) + argument->offset, launch->arguments[argument->parameter],
             argument->size);
  }
  *block = cs_pointer(stream->spill);
  error = cs_cl(clEnqueueWriteBuffer(stream->queue, stream->spill->buffer->mem, CL_FALSE,
                                     cs_offset(stream->spill, *block), size, cs_pointer(aside), 0,
                                     NULL, NULL),
                "clEnqueueWriteBuffer");
  cs_stream_end(stream);
  cs_stream_retire(stream, aside);
  return error;
}

/* Sets a variant's arguments in order. After a failure, the rest do nothing. */
typedef struct {
  cs_device *device;
  cs_variant *variant;
  cl_uint next;
  cudaError_t error;
} binder;

static void bind(binder *to, size_t size, const void *value) {
  if (to->error)
    return;
  cs_argument_memo *memo = &to->variant->memos[to->next], now = {.size = size};
  bool small = !value || size <= sizeof now.bytes;
  if (value && small)
    memcpy(now.bytes, value, size);
  if (!small || memcmp(memo, &now, sizeof now) != 0) {
    cl_int code = clSetKernelArg(to->variant->kernel, to->next, size, value);
    to->error = code == CL_INVALID_ARG_SIZE
                    ? cs_refuse(cudaErrorInvalidValue, "an argument has the wrong size")
                    : cs_cl(code, "clSetKernelArg");
    *memo = to->error ? (cs_argument_memo){0} : now;
  }
  to->next++;
}

static void bind_pointer(binder *to, const void *pointer, bool as_handle) {
  cs_pair pair = {NULL, (cl_long)pointer};
  if (!to->error)
    to->error = cs_pair_of(to->device, pointer, &pair);
  if (as_handle)
    pair = (cs_pair){NULL, (cl_long)pointer};
  bind(to, sizeof(cl_mem), &pair.mem);
  bind(to, sizeof pair.offset, &pair.offset);
}

static bool reachable(const cs_buffer *buffer) {
  return buffer->bindable && (!buffer->for_host || buffer->device->can.maps_host);
}

static unsigned count_reachable(const cs_buffer *buffers) {
  unsigned count = 0;
  for (; buffers; buffers = buffers->next)
    count += reachable(buffers);
  return count;
}

static void bind_buffers(binder *to, const cs_buffer *buffers) {
  cs_variant *variant = to->variant;
  cs_handle_range ranges[MAX_BUFFERS] = {0};
  cl_mem mems[MAX_BUFFERS] = {0};
  for (unsigned count = 0; buffers && count < variant->key.buffers; buffers = buffers->next)
    if (reachable(buffers)) {
      ranges[count] = (cs_handle_range){buffers->base, buffers->size};
      mems[count++] = buffers->mem;
    }
  if (!variant->handle_table && !to->error) {
    cl_int code;
    variant->handle_table =
        clCreateBuffer(to->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       variant->key.buffers * sizeof *ranges, ranges, &code);
    to->error = cs_cl(code, "clCreateBuffer");
  }
  bind(to, sizeof(cl_mem), &variant->handle_table);
  for (unsigned i = 0; i < variant->key.buffers; i++)
    bind(to, sizeof(cl_mem), &mems[i]);
}

static cudaError_t bind_arguments(cs_device *device, cs_variant *variant, const cs_launch *launch,
                                  const hidden *memory, const cs_buffer *buffers) {
  const cs_kernel *kernel = launch->kernel;
  bool handles = !device->can.addresses && (kernel->record.flags & CS_KERNEL_INDIRECT);
  binder to = {.device = device, .variant = variant};
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if (!cs_argument_present(argument, &device->can))
      continue;
    void *pointer;
    switch (argument->kind) {
    case CS_ARG_VALUE:
      bind(&to, argument->size, launch->arguments[argument->parameter]);
      break;
    case CS_ARG_POINTER:
      memcpy(&pointer, launch->arguments[argument->parameter], sizeof pointer);
      if (cs_adopted_ranges)
        pointer = cs_mirror_existing(device, pointer);
      bind_pointer(&to, pointer, handles);
      break;
    case CS_ARG_VARIABLES:
      bind_pointer(&to, memory->variables, handles);
      break;
    case CS_ARG_SPILL_BLOCK:
      bind_pointer(&to, memory->spill, false);
      break;
    case CS_ARG_STATUS:
      bind_pointer(&to, memory->status, false);
      break;
    case CS_ARG_HEAP:
      bind_pointer(&to, memory->heap, false);
      break;
    case CS_ARG_DYNAMIC_SHARED:
    case CS_ARG_SCRATCH:
      bind(&to, local_bytes(launch, argument), NULL);
      break;
    case CS_ARG_SHARED_SIZE:
      bind(&to, sizeof(cl_uint), &(cl_uint){launch->shared_bytes});
      break;
    case CS_ARG_BLOCK_SHAPE:
      bind(&to, sizeof(cl_uint4), &(cl_uint4){{launch->block.x, launch->block.y, launch->block.z}});
      break;
    case CS_ARG_BUFFERS:
      bind_buffers(&to, buffers);
      break;
    default:
      break;
    }
  }
  return to.error;
}

/* OpenCL must be told of shared virtual memory that a kernel reaches other than by an argument. */
static cudaError_t declare_svm(const cs_variant *variant, const cs_buffer *buffers) {
  void **pointers = malloc((count_reachable(buffers) + 1) * sizeof *pointers);
  if (!pointers)
    return cudaErrorMemoryAllocation;
  size_t count = 0;
  for (; buffers; buffers = buffers->next)
    if (buffers->svm && reachable(buffers))
      pointers[count++] = (void *)buffers->base;
  cl_int code = count ? clSetKernelExecInfo(variant->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                            count * sizeof *pointers, pointers)
                      : CL_SUCCESS;
  free(pointers);
  return cs_cl(code, "clSetKernelExecInfo");
}

/* A new buffer may have the cl_mem value of one that is gone, so nothing remembered can be trusted.
 */
static cudaError_t note_generation(const cs_kernel *kernel, const cs_device *device,
                                   cs_variant *variant, const cs_buffer *buffers,
                                   uint64_t generation) {
  if (variant->generation == generation)
    return cudaSuccess;
  memset(variant->memos, 0,
         (2 * (size_t)kernel->record.arguments.count + variant->key.buffers) *
             sizeof *variant->memos);
  if (variant->handle_table)
    clReleaseMemObject(variant->handle_table);
  variant->handle_table = NULL;
  cudaError_t error = device->can.svm ? declare_svm(variant, buffers) : cudaSuccess;
  if (!error)
    variant->generation = generation;
  return error;
}

static bool binds_buffers(const cs_kernel *kernel, const cs_device *device) {
  return cs_kernel_takes(kernel, CS_ARG_BUFFERS) &&
         cs_argument_present(&kernel->arguments[kernel->record.arguments.count - 1], &device->can);
}

static cudaError_t choose_variant(const cs_launch *launch, cs_device *device, bool exact,
                                  cs_variant **variant) {
  cs_kernel *kernel = launch->kernel;
  cs_variant_key key = {.block = {launch->block.x, launch->block.y, launch->block.z}};
  if (kernel->record.flags & CS_KERNEL_STACK)
    key.stack_bytes = device->limits[cudaLimitStackSize];
  if (binds_buffers(kernel, device)) {
    uint64_t generation;
    unsigned live = count_reachable(cs_buffers_lock(device, &generation));
    cs_buffers_unlock(device);
    if (live > device->can.max_buffers) {
      cs_say("%s follows pointers, so on %s it must bind all %u live buffers, and the limit is %u",
             kernel->display, device->name, live, device->can.max_buffers);
      return cudaErrorLaunchOutOfResources;
    }
    for (key.buffers = 8; key.buffers < live;)
      key.buffers += key.buffers < 64 ? key.buffers : 32;
  }
  return cs_kernel_variant(kernel, device, key, exact, variant);
}

/* cudaErrorNotReady means that the variant was too small for the buffers by the time it was built.
 */
static cudaError_t enqueue_variant(cs_stream *stream, const cs_launch *launch, cs_variant *variant,
                                   const hidden *memory) {
  cs_device *device = stream->device;
  const cs_buffer *buffers = NULL;
  cudaError_t error = cudaSuccess;
  bool locked = !device->can.raw_arguments;
  if (locked) {
    uint64_t generation;
    buffers = cs_buffers_lock(device, &generation);
    error = note_generation(launch->kernel, device, variant, buffers, generation);
    if (!variant->key.buffers) {
      cs_buffers_unlock(device);
      locked = false;
    } else if (count_reachable(buffers) > variant->key.buffers) {
      error = cudaErrorNotReady;
    }
  }
  if (!error)
    error = bind_arguments(device, variant, launch, memory, buffers);
  if (!error) {
    dim3 group = cs_kernel_serial(launch->kernel, &device->can) ? (dim3){1, 1, 1} : launch->block;
    const size_t local[3] = {group.x, group.y, group.z};
    const size_t global[3] = {launch->grid.x * local[0], launch->grid.y * local[1],
                              launch->grid.z * local[2]};
    error = cs_cl(clEnqueueNDRangeKernel(stream->queue, variant->kernel, 3, NULL, global, local, 0,
                                         NULL, cs_trace_event()),
                  "clEnqueueNDRangeKernel");
  }
  if (locked)
    cs_buffers_unlock(device);
  return error;
}

static cudaError_t enqueue(cs_stream *stream, const cs_launch *launch, const hidden *memory) {
  cs_kernel_state *state = &launch->kernel->states[stream->device->index];
  cudaError_t error;
  pthread_mutex_lock(&state->lock);
  for (bool exact = false;;) {
    cs_variant *variant;
    error = choose_variant(launch, stream->device, exact, &variant);
    if (error)
      break;
    error = enqueue_variant(stream, launch, variant, memory);
    /* The general build may take too many registers for a large block. */
    if (error == cudaErrorLaunchOutOfResources && !exact && !variant->key.block[0])
      exact = true;
    else if (error != cudaErrorNotReady)
      break;
  }
  pthread_mutex_unlock(&state->lock);
  return error;
}

static cudaError_t mirror_arguments(cs_device *device, const cs_launch *launch) {
  const cs_kernel *kernel = launch->kernel;
  cudaError_t error = cudaSuccess;
  for (uint32_t i = 0; i < kernel->record.arguments.count && !error; i++)
    if (kernel->arguments[i].kind == CS_ARG_POINTER) {
      void *pointer;
      memcpy(&pointer, launch->arguments[kernel->arguments[i].parameter], sizeof pointer);
      error = cs_mirror_reach(device, &pointer);
    }
  cs_mirrors_reconcile();
  return error;
}

static bool needs(const cs_kernel *kernel, const cs_device *device, cs_argument_kind kind) {
  for (uint32_t i = 0; cs_kernel_takes(kernel, kind) && i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == kind &&
        cs_argument_present(&kernel->arguments[i], &device->can))
      return true;
  return false;
}

cudaError_t cs_launch_run(cs_stream *stream, const cs_launch *launch) {
  const cs_kernel *kernel = launch->kernel;
  cs_device *device = stream->device;
  hidden memory = {0};
  cudaError_t error = cs_launch_check(launch, device);
  if (!error && cs_kernel_takes(kernel, CS_ARG_VARIABLES))
    error = cs_module_variables(kernel->module, device, &memory.variables);
  if (!error && needs(kernel, device, CS_ARG_HEAP))
    error = get_heap(device, &memory.heap);
  if (!error && cs_adopted_ranges)
    error = mirror_arguments(device, launch);
  if (!error)
    error = cs_stream_begin(stream);
  if (error)
    return error;
  if (cs_logging(CS_LOG_CALLS))
    cs_say("launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu, stream %llu>>>", kernel->display,
           launch->grid.x, launch->grid.y, launch->grid.z, launch->block.x, launch->block.y,
           launch->block.z, launch->shared_bytes, (unsigned long long)stream->id);

  bool reports = needs(kernel, device, CS_ARG_STATUS),
       spills = cs_kernel_takes(kernel, CS_ARG_SPILL_BLOCK);
  if (reports || spills)
    pthread_mutex_lock(&stream->launch_lock);
  if (reports)
    error = cs_report_block(stream, &memory.status);
  if (!error && spills)
    error = spill(stream, launch, &memory.spill);
  if (!error)
    error = enqueue(stream, launch, &memory);
  if (!error) {
    if (reports)
      cs_report_expect(stream);
    uint64_t ticket = cs_stream_end(stream);
    if (reports)
      stream->status_ticket = ticket;
    cs_trace_work(stream, "kernel", kernel->display, 0, 0);
  }
  if (reports || spills)
    pthread_mutex_unlock(&stream->launch_lock);
  if (!error && (kernel->record.flags & CS_KERNEL_SYSTEM_ATOMICS))
    error = cs_coherence_hold_host(stream, kernel);
  return error;
}

cudaError_t cs_launch_prepare(const cs_launch *launch, cs_device *device) {
  cs_kernel_state *state = &launch->kernel->states[device->index];
  cs_variant *variant;
  pthread_mutex_lock(&state->lock);
  cudaError_t error = choose_variant(launch, device, false, &variant);
  pthread_mutex_unlock(&state->lock);
  return error;
}
