/* OpenCL 1.2 has no command that branches. So the launching thread waits for the work before a
 * conditional node, reads the condition, and enqueues the body that it names. */
#include "conditional.h"

#include "graph.h"
#include "src/core/memory/service.h"

#include <stdlib.h>
#include <utlist.h>

static char *address_of(const cs_graph_memory *word) { return word->parameters.dptr; }

cudaError_t cs_condition_create(cs_graph *graph, cs_device *device, unsigned initial, bool resets,
                                cudaGraphConditionalHandle *handle) {
  cs_condition *condition = malloc(sizeof *condition);
  if (!condition)
    return cudaErrorMemoryAllocation;
  *condition = (cs_condition){.initial = initial, .resets = resets};
  cudaError_t error = cs_graph_memory_create(device, sizeof initial, &condition->word);
  if (error) {
    free(condition);
    return error;
  }
  condition->word->allocation->internal = true;
  cs_memory_leave_pool(condition->word->allocation);
  error = cs_service_zero(condition->word->allocation);
  if (error) {
    cs_conditions_destroy(condition);
    return error;
  }
  LL_PREPEND(graph->conditions, condition);
  *handle = (uintptr_t)address_of(condition->word);
  return cudaSuccess;
}

cudaError_t cs_conditions_copy(const cs_condition *list, cs_condition **result) {
  for (; list; list = list->next) {
    cs_condition *copy = malloc(sizeof *copy);
    if (!copy)
      return cudaErrorMemoryAllocation;
    *copy = *list;
    copy->word->holds++;
    LL_PREPEND(*result, copy);
  }
  return cudaSuccess;
}

void cs_conditions_destroy(cs_condition *list) {
  for (cs_condition *next; list; list = next) {
    next = list->next;
    cs_graph_memory_release(list->word);
    free(list);
  }
}

static cudaExtent one_word(void) { return (cudaExtent){sizeof(unsigned), 1, 1}; }

cudaError_t cs_conditions_reset(const cs_graph *graph, cs_stream *stream) {
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < graph->count; i++)
    for (unsigned g = 0; !error && cs_inner_graph(graph->nodes[i], g); g++)
      error = cs_conditions_reset(cs_inner_graph(graph->nodes[i], g), stream);
  for (const cs_condition *list = graph->conditions; list && !error; list = list->next)
    if (list->resets) {
      cs_fill fill = {{.start = address_of(list->word)}, one_word(), list->initial};
      error = cs_fill_run(stream, &fill, CS_DEFERRED);
    }
  return error;
}

static cs_condition *find_condition(const cs_graph *graph, cudaGraphConditionalHandle handle) {
  for (; graph; graph = graph->parent)
    for (cs_condition *condition = graph->conditions; condition; condition = condition->next)
      if ((uintptr_t)address_of(condition->word) == handle)
        return condition;
  return NULL;
}

static bool has_valid_size(const cudaConditionalNodeParams *parameters) {
  switch (parameters->type) {
  case cudaGraphCondTypeIf:
    return parameters->size == 1 || parameters->size == 2;
  case cudaGraphCondTypeWhile:
    return parameters->size == 1;
  case cudaGraphCondTypeSwitch:
    return parameters->size > 0;
  default:
    return false;
  }
}

cudaError_t cs_conditional_add(cs_graph *graph, cudaGraphNode_t const *dependencies, size_t count,
                               cudaConditionalNodeParams *parameters, cudaGraphNode_t *result) {
  if (!has_valid_size(parameters))
    return cs_refuse(cudaErrorInvalidValue, "no conditional node has that type and size");
  cs_condition *condition = find_condition(graph, parameters->handle);
  if (!condition)
    return cs_refuse(cudaErrorInvalidValue, "the handle is not of this graph or of one round it");
  if (condition->taken)
    return cs_refuse(cudaErrorInvalidValue, "another conditional node has that handle");
  cs_operation operation = {.type = cudaGraphNodeTypeConditional,
                            .conditional = {.word = condition->word,
                                            .type = parameters->type,
                                            .count = parameters->size}};
  cudaError_t error = cs_graph_add(graph, dependencies, count, &operation, result);
  if (!error) {
    condition->taken = true;
    parameters->phGraph_out = (*result)->operation.conditional.bodies;
  }
  return error;
}

cudaError_t cs_conditional_keep(cs_conditional *node) {
  const cs_conditional original = *node;
  node->bodies = malloc(original.count * sizeof(cs_graph *));
  if (!node->bodies)
    return cudaErrorMemoryAllocation;
  node->word->holds++;
  for (node->count = 0; node->count < original.count; node->count++) {
    cs_graph **body = &node->bodies[node->count];
    cudaError_t error = original.bodies ? cs_graph_clone(original.bodies[node->count], body)
                                        : cs_graph_create(body);
    if (error) {
      cs_conditional_drop(node);
      return error;
    }
  }
  return cudaSuccess;
}

void cs_conditional_drop(cs_conditional *node) {
  for (unsigned i = 0; i < node->count; i++)
    cs_graph_destroy(node->bodies[i]);
  free(node->bodies);
  cs_graph_memory_release(node->word);
}

cudaError_t cs_conditional_run(const cs_conditional *node, cs_stream *stream) {
  cudaError_t error;
  do {
    unsigned value = 0;
    cs_copy read = {{.start = (char *)&value},
                    {.start = address_of(node->word)},
                    one_word(),
                    cudaMemcpyDeviceToHost};
    error = cs_copy_run(stream, &read, CS_BLOCKING);
    unsigned chosen = node->type == cudaGraphCondTypeSwitch ? value : !value;
    if (error || chosen >= node->count)
      return error;
    error = cs_graph_run_nodes(node->bodies[chosen], stream);
  } while (!error && node->type == cudaGraphCondTypeWhile);
  return error;
}
