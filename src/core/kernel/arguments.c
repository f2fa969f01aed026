/* A variant remembers its arguments, so a launch sets only those that have changed. */
#include "arguments.h"

#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"

#include <stdlib.h>

enum { MAX_BUFFERS = 96 };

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

static void bind_words(binder *to, size_t size, const char *bytes) {
  for (size_t at = 0; at < size; at += sizeof(cl_ulong)) {
    cl_ulong word = 0;
    memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
    bind(to, sizeof word, &word);
  }
}

size_t cs_arguments_most(const cs_kernel *kernel, unsigned buffers) {
  size_t count = buffers + 2; /* CS_ARG_SLOTS is four */
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    count +=
        2 + (argument->kind == CS_ARG_VALUE && argument->offset ? argument->size / argument->offset
                                                                : 0);
  }
  return count;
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
  return cs_buffer_mem(buffer) && (!buffer->for_host || buffer->device->can.maps_host);
}

unsigned cs_count_reachable(const cs_buffer *buffers) {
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
      unsigned at = count++;
      for (; at && ranges[at - 1].first > buffers->base; at--)
        ranges[at] = ranges[at - 1], mems[at] = mems[at - 1];
      ranges[at] = (cs_handle_range){buffers->base, buffers->size};
      mems[at] = cs_buffer_mem(buffers);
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

cudaError_t cs_arguments_set(cs_device *device, cs_variant *variant, const cs_launch *launch,
                             const cs_hidden *memory, const cs_buffer *buffers) {
  const cs_kernel *kernel = launch->kernel;
  bool handles = !device->can.addresses && (kernel->record.flags & CS_KERNEL_INDIRECT);
  binder to = {.device = device, .variant = variant};
  size_t slot_used = cs_round_up(kernel->record.shared_bytes, CS_SLOT_ALIGNMENT);
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if (!cs_argument_present(argument, &device->can, variant->key.route))
      continue;
    void *pointer;
    switch (argument->kind) {
    case CS_ARG_VALUE:
      if (argument->offset)
        bind_words(&to, argument->size, launch->arguments[argument->parameter]);
      else
        bind(&to, argument->size, launch->arguments[argument->parameter]);
      break;
    case CS_ARG_POINTER:
    case CS_ARG_MEMBER:
      pointer = cs_launch_pointer(launch, argument);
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
      if (variant->key.slots)
        bind(&to, sizeof(cl_uint), &(cl_uint){slot_used});
      else
        bind(&to,
             variant->key.large_shared && argument->kind == CS_ARG_DYNAMIC_SHARED
                 ? 1
                 : cs_launch_local_bytes(launch, argument),
             NULL);
      slot_used += cs_round_up(cs_launch_local_bytes(launch, argument), CS_SLOT_ALIGNMENT);
      break;
    case CS_ARG_SLOTS:
      if (!variant->key.slots)
        break;
      bind_pointer(&to, memory->slots, false);
      bind(&to, sizeof memory->groups, &memory->groups);
      bind(&to, sizeof memory->slot_bytes, &memory->slot_bytes);
      break;
    case CS_ARG_LOCKS:
      if (!device->can.atomics64)
        bind(&to, sizeof(cl_mem), &device->locks);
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
  void **pointers = malloc((cs_count_reachable(buffers) + 1) * sizeof *pointers);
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
cudaError_t cs_arguments_refresh(const cs_kernel *kernel, const cs_device *device,
                                 cs_variant *variant, const cs_buffer *buffers,
                                 uint64_t generation) {
  if (variant->generation == generation)
    return cudaSuccess;
  memset(variant->memos, 0,
         cs_arguments_most(kernel, variant->key.buffers) * sizeof *variant->memos);
  if (variant->handle_table)
    clReleaseMemObject(variant->handle_table);
  variant->handle_table = NULL;
  /* ROCm reads a kernel's list again when a queued launch of it starts. */
  cudaError_t error = device->can.svm && variant->generation
                          ? cs_variant_renew(variant, kernel, device)
                          : cudaSuccess;
  if (!error && device->can.svm)
    error = declare_svm(variant, buffers);
  if (!error)
    variant->generation = generation;
  return error;
}
