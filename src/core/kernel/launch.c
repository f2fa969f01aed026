/* A launch: check it, find the memory that its hidden arguments name, choose a build, and enqueue.
 */
#include "arguments.h"
#include "coherence.h"
#include "module.h"
#include "reach.h"
#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/stream/report.h"
#include "src/core/stream/trace.h"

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

static bool binds_buffers(const cs_kernel *kernel, const cs_device *device) {
  return cs_kernel_takes(kernel, CS_ARG_BUFFERS) &&
         cs_argument_present(&kernel->arguments[kernel->record.arguments.count - 1], &device->can,
                             NULL);
}

static cudaError_t choose_variant(const cs_launch *launch, cs_device *device, bool exact,
                                  cs_variant **variant) {
  cs_kernel *kernel = launch->kernel;
  cs_variant_key key = {.block = {launch->block.x, launch->block.y, launch->block.z}};
  if (kernel->record.flags & CS_KERNEL_STACK)
    key.stack_bytes = device->limits[cudaLimitStackSize];
  if (binds_buffers(kernel, device)) {
    uint64_t generation;
    unsigned live = cs_count_reachable(cs_buffers_lock(device, &generation));
    cs_buffers_unlock(device);
    if (live > device->can.max_buffers) {
      cs_say("%s follows pointers, so on %s it must bind all %u live buffers, and the limit is %u",
             kernel->display, device->name, live, device->can.max_buffers);
      return cudaErrorLaunchOutOfResources;
    }
    for (key.buffers = 8; key.buffers < live;)
      key.buffers += key.buffers < 64 ? key.buffers : 32;
  }
  return cs_kernel_variant(kernel, device, &key, exact, variant);
}

/* cudaErrorNotReady means that the variant was too small for the buffers by the time it was built.
 */
static cudaError_t enqueue_variant(cs_stream *stream, const cs_launch *launch, cs_variant *variant,
                                   const cs_hidden *memory) {
  cs_device *device = stream->device;
  const cs_buffer *buffers = NULL;
  cudaError_t error = cudaSuccess;
  bool locked = !device->can.raw_arguments;
  if (locked) {
    uint64_t generation;
    buffers = cs_buffers_lock(device, &generation);
    error = cs_arguments_refresh(launch->kernel, device, variant, buffers, generation);
    if (!variant->key.buffers) {
      cs_buffers_unlock(device);
      locked = false;
    } else if (cs_count_reachable(buffers) > variant->key.buffers) {
      error = cudaErrorNotReady;
    }
  }
  if (!error)
    error = cs_arguments_set(device, variant, launch, memory, buffers);
  if (!error) {
    dim3 group = variant->route->traits & CS_ONE_ITEM ? (dim3){1, 1, 1} : launch->block;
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

static cudaError_t enqueue(cs_stream *stream, const cs_launch *launch, const cs_hidden *memory) {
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
        cs_argument_present(&kernel->arguments[i], &device->can, NULL))
      return true;
  return false;
}

cudaError_t cs_launch_run(cs_stream *stream, const cs_launch *launch) {
  const cs_kernel *kernel = launch->kernel;
  cs_device *device = stream->device;
  cs_hidden memory = {0};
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
