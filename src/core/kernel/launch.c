/* A launch: check it, find the memory that its hidden arguments name, choose a build, and enqueue.
 */
#include "arguments.h"
#include "coherence.h"
#include "module.h"
#include "reach.h"
#include "src/core/build/late_links.h"
#include "src/core/build/registers.h"
#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/stream/carry.h"
#include "src/core/stream/report.h"
#include "src/core/stream/trace.h"

#include <stdlib.h>

/* The work-groups of one launch that have slots at once. */
enum { SLOTS = 256 };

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

/* The queue is in order, so one block of each kind serves all of a stream's launches. */
static cudaError_t make_room(cs_stream *stream, cs_allocation **block, size_t size) {
  if (*block && (*block)->size < size) {
    cs_stream_retire(stream, *block);
    *block = NULL;
  }
  return *block ? cudaSuccess : cs_memory_take(stream->device, CS_MEMORY_DEVICE, size, block);
}

/* Parameters that do not fit among OpenCL's arguments go through the stream's spill block. */
static cudaError_t spill(cs_stream *stream, const cs_launch *launch, void **block) {
  const cs_kernel *kernel = launch->kernel;
  size_t size = 1;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == CS_ARG_SPILL_BLOCK)
      size = kernel->arguments[i].size;
  cs_allocation *aside;
  cudaError_t error = make_room(stream, &stream->spill, size);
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

/* The program's own memory that an argument names, or null. */
static const void *pointer_of(const cs_launch *launch, const cs_hidden *memory, uint32_t index) {
  const cs_module_argument *argument = &launch->kernel->arguments[index];
  return argument->kind == CS_ARG_VARIABLES ? memory->variables
                                            : cs_launch_pointer(launch, argument);
}

/* A launch that is only being prepared may have no arguments yet. */
static bool reaches_host_memory(const cs_launch *launch, const cs_hidden *memory) {
  const cs_kernel *kernel = launch->kernel;
  bool reaches = kernel->record.flags & CS_KERNEL_INDIRECT;
  for (uint32_t i = 0; launch->arguments && i < kernel->record.arguments.count && !reaches; i++) {
    const void *pointer = pointer_of(launch, memory, i);
    const cs_buffer *buffer = cs_memory_find_buffer(pointer);
    reaches = pointer && (!buffer || buffer->host_visible);
  }
  return reaches;
}

static bool is_given_host_memory(const cs_launch *launch, const cs_hidden *memory) {
  for (uint32_t i = 0; i < launch->kernel->record.arguments.count; i++) {
    const cs_allocation *allocation = cs_memory_find(pointer_of(launch, memory, i));
    if (allocation && allocation->kind != CS_MEMORY_DEVICE)
      return true;
  }
  return false;
}

static cudaError_t choose_variant(const cs_launch *launch, cs_device *device,
                                  const cs_hidden *memory, bool exact, cs_plan *plan,
                                  cs_variant **variant) {
  cs_kernel *kernel = launch->kernel;
  cs_variant_key key = {.device_memory = kernel->record.flags & CS_KERNEL_REAL_ATOMICS &&
                                         !device->can.ptx && !device->can.cpu &&
                                         !reaches_host_memory(launch, memory)};
  if (kernel->record.flags & CS_KERNEL_STACK)
    key.stack_bytes = device->limits[cudaLimitStackSize];
  if (cs_kernel_passes(kernel, device, NULL, CS_ARG_BUFFERS)) {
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
  return cs_kernel_variant(launch, device, key, exact, plan, variant);
}

/* With slots, the work-groups run a row at a time. */
static cudaError_t enqueue_groups(cs_stream *stream, const cs_launch *launch, const cs_plan *plan,
                                  cs_variant *variant, cs_hidden *memory,
                                  const cs_buffer *buffers) {
  const size_t local[3] = {plan->group.x, plan->group.y, plan->group.z};
  cl_ulong4 *grid = &memory->groups;
  *grid = (cl_ulong4){{(cl_ulong)launch->grid.x * plan->parts, launch->grid.y, launch->grid.z, 0}};
  cudaError_t error = cudaSuccess;
  for (cl_ulong left = grid->x * grid->y * grid->z, row; left && !error;
       left -= row, grid->w += row) {
    row = plan->slot_bytes && left > SLOTS ? SLOTS : left;
    cl_ulong4 groups = plan->slot_bytes ? (cl_ulong4){{row, 1, 1}} : *grid;
    const size_t global[3] = {groups.x * local[0], groups.y * local[1], groups.z * local[2]};
    error = cs_arguments_set(stream->device, variant, launch, memory, buffers);
    if (!error)
      error = cs_enqueue_kernel(stream->device, stream->queue, variant->kernel, global, local,
                                row == left ? cs_trace_event() : NULL);
  }
  return error;
}

/* cudaErrorNotReady means that the variant was too small for the buffers by the time it was built.
 */
static cudaError_t enqueue_variant(cs_stream *stream, const cs_launch *launch, const cs_plan *plan,
                                   cs_variant *variant, cs_hidden *memory) {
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
    error = enqueue_groups(stream, launch, plan, variant, memory, buffers);
  if (locked)
    cs_buffers_unlock(device);
  return error;
}

static cudaError_t enqueue(cs_stream *stream, const cs_launch *launch, cs_hidden *memory) {
  cs_kernel_state *state = &launch->kernel->states[stream->device->index];
  cudaError_t error;
  pthread_mutex_lock(&state->lock);
  for (bool exact = false;;) {
    cs_variant *variant;
    cs_plan plan;
    error = choose_variant(launch, stream->device, memory, exact, &plan, &variant);
    if (!error && plan.slot_bytes)
      error = make_room(stream, &stream->slots, SLOTS * plan.slot_bytes);
    if (error)
      break;
    memory->slots = plan.slot_bytes ? cs_pointer(stream->slots) : NULL;
    memory->slot_bytes = plan.slot_bytes;
    error = enqueue_variant(stream, launch, &plan, variant, memory);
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
  for (uint32_t i = 0; i < kernel->record.arguments.count && !error; i++) {
    void *pointer = cs_launch_pointer(launch, &kernel->arguments[i]);
    error = pointer ? cs_mirror_reach(device, &pointer) : cudaSuccess;
  }
  cs_mirrors_reconcile();
  return error;
}

static cudaError_t submit(cs_stream *stream, const cs_launch *launch, cs_hidden *memory) {
  const cs_kernel *kernel = launch->kernel;
  cs_device *device = stream->device;
  cudaError_t error = cudaSuccess;
  if (cs_logging(CS_LOG_CALLS))
    cs_say("launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu, stream %llu>>>", kernel->display,
           launch->grid.x, launch->grid.y, launch->grid.z, launch->block.x, launch->block.y,
           launch->block.z, launch->shared_bytes, (unsigned long long)stream->id);

  bool reports = cs_kernel_passes(kernel, device, NULL, CS_ARG_STATUS),
       spills = cs_kernel_takes(kernel, CS_ARG_SPILL_BLOCK),
       locks = reports || spills || cs_kernel_takes(kernel, CS_ARG_SLOTS);
  if (device->can.names_all_buffers)
    device->launching++;
  if (locks)
    pthread_mutex_lock(&stream->launch_lock);
  if (reports)
    error = cs_report_block(stream, &memory->status);
  if (!error && spills)
    error = spill(stream, launch, &memory->spill);
  if (!error)
    error = enqueue(stream, launch, memory);
  if (!error) {
    if (reports)
      cs_report_expect(stream);
    uint64_t ticket = cs_stream_end(stream);
    if (reports)
      stream->status_ticket = ticket;
    if (kernel->record.flags & CS_KERNEL_MAY_FAIL)
      stream->may_fail = true;
    cs_trace_work(stream, "kernel", kernel->display, 0, 0);
  }
  if (locks)
    pthread_mutex_unlock(&stream->launch_lock);
  if (device->can.names_all_buffers)
    device->launching--;
  return error;
}

static cs_buffer *buffer_of(cs_device *device, const cs_launch *launch, const cs_hidden *memory,
                            uint32_t index) {
  return cs_memory_find_buffer(cs_mirror_existing(device, pointer_of(launch, memory, index)));
}

/* The buffers whose mirrors the kernel may use, up to a null. Null when memory runs out. */
static cs_buffer **list_mirrored(cs_device *device, const cs_launch *launch,
                                 const cs_hidden *memory) {
  const cs_module_kernel *record = &launch->kernel->record;
  uint64_t generation;
  cs_buffer *all = cs_buffers_lock(device, &generation);
  cs_buffer **list = calloc(cs_count_reachable(all) + 1, sizeof(cs_buffer *)), **end = list;
  for (cs_buffer *buffer = all; buffer && list; buffer = buffer->next) {
    bool used = record->flags & CS_KERNEL_INDIRECT;
    for (uint32_t i = 0; buffer->mirror && !used && i < record->arguments.count; i++)
      used = buffer_of(device, launch, memory, i) == buffer;
    if (buffer->mirror && used)
      *end++ = buffer;
  }
  cs_buffers_unlock(device);
  return list;
}

static cudaError_t submit_watched(cs_stream *stream, const cs_launch *launch, cs_hidden *memory,
                                  bool mirrored) {
  cudaError_t error = submit(stream, launch, memory);
  if (!error && launch->kernel->record.flags & CS_KERNEL_POLLS && (mirrored || cs_mirrors_exist()))
    error = cs_coherence_watch(stream, launch->kernel);
  return error;
}

static cudaError_t submit_with_mirrors(cs_stream *stream, const cs_launch *launch,
                                       cs_hidden *memory) {
  cs_device *device = stream->device;
  cudaError_t error = cudaSuccess;
  for (uint32_t i = 0; i < launch->kernel->record.arguments.count && !error; i++)
    error = cs_memory_expose(buffer_of(device, launch, memory, i));
  device->launching++;
  cs_buffer **buffers = error ? NULL : list_mirrored(device, launch, memory);
  error = error || buffers ? error : cudaErrorMemoryAllocation;
  size_t carried = 0;
  while (!error && buffers[carried]) {
    error = cs_carry_in(stream, buffers[carried]);
    carried += !error;
  }
  if (!error)
    error = submit_watched(stream, launch, memory, carried > 0);
  for (size_t i = 0; i < carried; i++) {
    cudaError_t last = cs_carry_out(stream, buffers[i]);
    error = error ? error : last;
  }
  device->launching--;
  free(buffers);
  return error;
}

cudaError_t cs_launch_run(cs_stream *stream, const cs_launch *launch) {
  const cs_kernel *kernel = launch->kernel;
  cs_device *device = stream->device;
  cs_hidden memory = {0};
  cudaError_t error = cs_launch_check(launch, device);
  if (!error && kernel->record.flags & CS_KERNEL_FP64 && !device->can.fp64 &&
      !atomic_exchange(&device->told_of_soft_doubles, true))
    cs_say("%s has no double precision, so the doubles of %s and other kernels are computed in "
           "software, which is slow",
           device->name, kernel->display);
  if (!error && device->can.flushes && !(kernel->record.flags & CS_KERNEL_FLUSH_DENORMALS) &&
      !atomic_exchange(&device->told_of_flushing, true))
    cs_say("the driver of %s flushes subnormal floats to 0. Math functions lose them, and so do "
           "kernels with much arithmetic unless CUDASHIM_DISABLE=flushing is set",
           device->name);
  if (!error && cs_kernel_takes(kernel, CS_ARG_VARIABLES))
    error = cs_module_variables(kernel->module, device, &memory.variables);
  if (!error && cs_kernel_passes(kernel, device, NULL, CS_ARG_HEAP))
    error = get_heap(device, &memory.heap);
  if (!error && cs_failure_may_be_ahead(stream) && is_given_host_memory(launch, &memory))
    error = cs_await_failure(stream);
  if (!error && cs_adopted_ranges)
    error = mirror_arguments(device, launch);
  if (!error)
    error = cs_stream_begin(stream);
  if (!error)
    error = device->can.mirrors_host ? submit_with_mirrors(stream, launch, &memory)
                                     : submit_watched(stream, launch, &memory, false);
  if (!error && (kernel->record.flags & CS_KERNEL_SYSTEM_ATOMICS))
    error = cs_coherence_hold_host(stream, kernel);
  return error;
}

cudaError_t cs_launch_prepare(const cs_launch *launch, cs_device *device) {
  cs_kernel_state *state = &launch->kernel->states[device->index];
  cs_variant *variant;
  pthread_mutex_lock(&state->lock);
  cudaError_t error =
      choose_variant(launch, device, &(cs_hidden){0}, false, &(cs_plan){0}, &variant);
  pthread_mutex_unlock(&state->lock);
  return error;
}

cudaError_t cs_launch_registers(const cs_launch *launch, cs_device *device, int *registers) {
  cs_kernel_state *state = &launch->kernel->states[device->index];
  cs_variant *variant, *asked = NULL;
  cudaError_t error = cudaSuccess;
  pthread_mutex_lock(&state->lock);
  for (variant = state->variants; variant; variant = variant->next) {
    const unsigned *block = variant->key.block;
    asked = variant->registers ? variant : asked;
    if ((size_t)block[0] * block[1] * block[2] == cs_threads_in(launch->block))
      break;
  }
  /* A program that asks of a second size is searching, and one build must answer for all. */
  if (!variant && asked)
    state->shapes = CS_MOST_SHAPES;
  if (!variant)
    error = choose_variant(launch, device, &(cs_hidden){0}, false, &(cs_plan){0}, &variant);
  if (!error && !variant->registers)
    variant->registers = cs_program_registers(device, variant->program);
  *registers = error ? 0 : variant->registers;
  pthread_mutex_unlock(&state->lock);
  return error;
}
