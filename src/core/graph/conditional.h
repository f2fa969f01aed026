/* Conditional nodes, and the conditions that kernels set for them. */
#ifndef CUDASHIM_CORE_CONDITIONAL_H
#define CUDASHIM_CORE_CONDITIONAL_H

#include "operation.h"

/* A word of device memory, whose address is the program's handle. */
typedef struct cs_condition {
  cs_graph_memory *word;
  unsigned initial;
  bool resets; /* to `initial`, at each launch. Otherwise it starts as 0 and is kept */
  bool taken;  /* by a node */
  struct cs_condition *next;
} cs_condition;

cudaError_t cs_condition_create(cs_graph *graph, cs_device *device, unsigned initial, bool resets,
                                cudaGraphConditionalHandle *handle);
/* For a graph's list of conditions. A copy shares the words. */
cudaError_t cs_conditions_copy(const cs_condition *list, cs_condition **result);
void cs_conditions_destroy(cs_condition *list);
/* As in CUDA, those of bodies too are reset once for a launch, not each time that the body runs. */
cudaError_t cs_conditions_reset(const cs_graph *graph, cs_stream *stream);

/* Adds a node with empty bodies, and points `parameters` at them. */
cudaError_t cs_conditional_add(cs_graph *graph, cudaGraphNode_t const *dependencies, size_t count,
                               cudaConditionalNodeParams *parameters, cudaGraphNode_t *result);
/* Gives a shallow copy bodies of its own: clones, or empty ones if it has none yet. */
cudaError_t cs_conditional_keep(cs_conditional *node);
void cs_conditional_drop(cs_conditional *node);
/* Blocks until the last choice is made. */
cudaError_t cs_conditional_run(const cs_conditional *node, cs_stream *stream);

#endif
