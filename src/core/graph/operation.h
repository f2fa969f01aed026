/* An operation is one piece of work. It is run in a stream at once, or kept in a graph's node. */
#ifndef CUDASHIM_CORE_OPERATION_H
#define CUDASHIM_CORE_OPERATION_H

#include "graph_memory.h"
#include "src/core/kernel/kernel.h"
#include "src/core/stream/event.h"
#include "src/core/transfer/copy.h"

typedef struct CUgraph_st cs_graph;

typedef struct {
  cs_graph_memory *word; /* holds the condition */
  cudaGraphConditionalNodeType type;
  unsigned count;
  cs_graph **bodies;
} cs_conditional;

typedef struct {
  cudaGraphNodeType type;
  union {
    cs_launch launch;
    struct {
      cs_copy copy;
      cudaMemcpy3DParms copy_parameters; /* if that is how it was given */
    };
    struct {
      cs_fill fill;
      unsigned fill_element;
    };
    struct {
      cudaHostNodeParams host;
      size_t host_size; /* if not 0, the function gets a copy of that much of its data */
    };
    cs_graph *child;
    cs_conditional conditional;
    cs_event *event;
    cs_graph_memory *memory;
  };
} cs_operation;

/* Runs the operation in the stream that `handle` names, or captures it. */
cudaError_t cs_submit(cudaStream_t handle, const cs_operation *operation, cs_timing timing);
cudaError_t cs_operation_run(cs_stream *stream, const cs_operation *operation, cs_timing timing);
cudaError_t cs_operation_check(const cs_operation *operation, cs_device *device);

/* A copy that owns its arguments and its graphs. */
cudaError_t cs_operation_keep(cs_operation *kept, const cs_operation *operation);
void cs_operation_drop(cs_operation *kept);
/* Tells `cudashim check` of a kernel that will not run, and returns the error. */
cudaError_t cs_note_refusal(const cs_launch *launch, cudaError_t error);

#endif
