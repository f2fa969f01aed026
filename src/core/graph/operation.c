/* Running, checking and copying each type of operation. */
#include "operation.h"

#include "capture.h"
#include "conditional.h"
#include "graph.h"
#include "src/check_format.h"
#include "src/core/grids/grids.h"
#include "src/core/stream/trace.h"

#include <stdalign.h>
#include <stdlib.h>

typedef struct {
  cudaHostNodeParams host;
  const cs_stream *stream;
  size_t size;
  alignas(max_align_t) char copy[CUDASHIM_HOST_WORK_BYTES];
} host_call;

static void call_host(void *data, cudaError_t status) {
  host_call *call = data;
  if (status)
    return;
  uint64_t start = cs_trace_clock();
  call->host.fn(call->size ? call->copy : call->host.userData);
  cs_trace_work(call->stream, "host", "host function", 0, start);
}

static cudaError_t run_host(cs_stream *stream, const cs_operation *operation) {
  host_call call = {.host = operation->host, .stream = stream, .size = operation->host_size};
  if (call.size)
    memcpy(call.copy, call.host.userData, call.size);
  /* Waking the stream's thread costs more than much of this work. */
  if (call.size && cs_stream_idle(stream)) {
    call_host(&call, cudaSuccess);
    return cudaSuccess;
  }
  return cs_stream_call(stream, call_host, &call, offsetof(host_call, copy) + call.size);
}

cudaError_t cs_note_refusal(const cs_launch *launch, cudaError_t error) {
  if (error)
    cs_tell_checker("the launch of %s failed with error %d, so it was not checked",
                    launch->kernel->display, error);
  return error;
}

static cudaError_t run_kernel(cs_stream *stream, const cs_launch *launch) {
  cudaError_t error = cs_note_refusal(launch, cs_grid_run(stream, launch));
  if (!error && stream->device->can.checker)
    cs_tell_checker(CS_CHECK_RAN "%s %s", launch->kernel->entry, launch->kernel->display);
  return error;
}

cudaError_t cs_operation_run(cs_stream *stream, const cs_operation *operation, cs_timing timing) {
  cudaError_t error;
  switch (operation->type) {
  case cudaGraphNodeTypeKernel:
    return run_kernel(stream, &operation->launch);
  case cudaGraphNodeTypeMemcpy:
    return cs_copy_run(stream, &operation->copy, timing);
  case cudaGraphNodeTypeMemset:
    return cs_fill_run(stream, &operation->fill, timing);
  case cudaGraphNodeTypeHost:
    return run_host(stream, operation);
  case cudaGraphNodeTypeGraph:
    return cs_graph_run(operation->child, stream);
  case cudaGraphNodeTypeConditional:
    return cs_conditional_run(&operation->conditional, stream);
  case cudaGraphNodeTypeEventRecord:
    error = cs_event_check(operation->event);
    return error ? error : cs_event_record(operation->event, stream);
  case cudaGraphNodeTypeWaitEvent:
    error = cs_event_check(operation->event);
    return error ? error : cs_event_enqueue_wait(operation->event, stream);
  case cudaGraphNodeTypeMemAlloc:
    if (!atomic_exchange(&operation->memory->allocated, true))
      operation->memory->holds++;
    return cudaSuccess;
  case cudaGraphNodeTypeMemFree:
    return cs_graph_memory_free(operation->memory);
  default:
    return cudaSuccess;
  }
}

cudaError_t cs_operation_check(const cs_operation *operation, cs_device *device) {
  switch (operation->type) {
  case cudaGraphNodeTypeKernel:
    return cs_note_refusal(&operation->launch, cs_grid_check(&operation->launch, device));
  case cudaGraphNodeTypeMemcpy:
    return cs_copy_check(&operation->copy);
  case cudaGraphNodeTypeMemset:
    return cs_fill_check(&operation->fill);
  case cudaGraphNodeTypeHost:
    return operation->host.fn ? cudaSuccess : cudaErrorInvalidValue;
  case cudaGraphNodeTypeGraph:
    return cs_graph_check(operation->child);
  case cudaGraphNodeTypeEventRecord:
  case cudaGraphNodeTypeWaitEvent:
    return cs_event_check(operation->event);
  default:
    return cudaSuccess;
  }
}

cudaError_t cs_submit(cudaStream_t handle, const cs_operation *operation, cs_timing timing) {
  cs_stream *stream;
  cudaError_t error = cs_stream_get(handle, &stream);
  if (error)
    return error;
  if (cs_open_captures) {
    if (stream->capture && timing != CS_BLOCKING)
      return cs_capture_operation(stream, operation);
    error = cs_capture_forbid_stream(stream);
  }
  return error ? error : cs_operation_run(stream, operation, timing);
}

static size_t parameter_size(const cs_module_argument *argument) {
  return argument->kind == CS_ARG_POINTER ? sizeof(void *) : argument->size;
}

static bool names_parameter(const cs_module_argument *argument) {
  return argument->kind == CS_ARG_VALUE || argument->kind == CS_ARG_POINTER ||
         argument->kind == CS_ARG_SPILLED;
}

static size_t padded(size_t size) { return (size + 15) / 16 * 16; }

/* One block holds the addresses and then the values. */
static cudaError_t keep_arguments(cs_launch *launch) {
  cs_kernel *kernel = launch->kernel;
  size_t start = padded((kernel->record.parameters.count + 1) * sizeof(void *)), size = start;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++)
    if (names_parameter(&kernel->arguments[i]))
      size += padded(parameter_size(&kernel->arguments[i]));
  void **addresses = malloc(size);
  if (!addresses)
    return cudaErrorMemoryAllocation;
  char *value = (char *)addresses + start;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if (!names_parameter(argument))
      continue;
    addresses[argument->parameter] =
        memcpy(value, launch->arguments[argument->parameter], parameter_size(argument));
    value += padded(parameter_size(argument));
  }
  launch->arguments = addresses;
  kernel->holds++;
  return cudaSuccess;
}

static bool holds_memory(const cs_operation *operation) {
  return operation->type == cudaGraphNodeTypeMemAlloc ||
         operation->type == cudaGraphNodeTypeMemFree;
}

cudaError_t cs_operation_keep(cs_operation *kept, const cs_operation *operation) {
  *kept = *operation;
  if (operation->type == cudaGraphNodeTypeKernel)
    return keep_arguments(&kept->launch);
  if (operation->type == cudaGraphNodeTypeGraph)
    return cs_graph_clone(operation->child, &kept->child);
  if (operation->type == cudaGraphNodeTypeConditional)
    return cs_conditional_keep(&kept->conditional);
  if (operation->type == cudaGraphNodeTypeHost && operation->host_size) {
    kept->host.userData = malloc(operation->host_size);
    if (!kept->host.userData)
      return cudaErrorMemoryAllocation;
    memcpy(kept->host.userData, operation->host.userData, operation->host_size);
  }
  if (holds_memory(operation))
    kept->memory->holds++;
  return cudaSuccess;
}

void cs_operation_drop(cs_operation *kept) {
  if (kept->type == cudaGraphNodeTypeKernel) {
    free(kept->launch.arguments);
    cs_kernel_release(kept->launch.kernel);
  } else if (kept->type == cudaGraphNodeTypeGraph) {
    cs_graph_destroy(kept->child);
  } else if (kept->type == cudaGraphNodeTypeConditional) {
    cs_conditional_drop(&kept->conditional);
  } else if (kept->type == cudaGraphNodeTypeHost && kept->host_size) {
    free(kept->host.userData);
  } else if (holds_memory(kept)) {
    cs_graph_memory_release(kept->memory);
  }
}
