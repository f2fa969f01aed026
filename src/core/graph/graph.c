/* Building graphs. A node lists what it depends on; what depends on it is found by search. */
#include "graph.h"

#include "conditional.h"

#include "src/core/memory/handles.h"

#include <stdlib.h>

enum { LIVE_GRAPH = 0x47525048, LIVE_NODE = 0x4e4f4445 };

cudaError_t cs_graph_check(const cs_graph *graph) {
  return cs_handle_is_readable(graph) && graph->magic == LIVE_GRAPH
             ? cudaSuccess
             : cs_refuse(cudaErrorInvalidValue, "that is not a graph");
}

cudaError_t cs_node_check(const cs_node *node) {
  return cs_handle_is_readable(node) && node->magic == LIVE_NODE
             ? cudaSuccess
             : cs_refuse(cudaErrorInvalidValue, "that is not a graph node");
}

cudaError_t cs_nodes_check(const cs_graph *graph, cs_node *const *nodes, size_t count) {
  if (count && !nodes)
    return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++) {
    if (cs_node_check(nodes[i]) || nodes[i]->graph != graph)
      return cs_refuse(cudaErrorInvalidValue, "a node is not in this graph");
    for (size_t j = 0; j < i; j++)
      if (nodes[j] == nodes[i])
        return cs_refuse(cudaErrorInvalidValue, "a node is listed twice");
  }
  return cudaSuccess;
}

cudaError_t cs_graph_create(cs_graph **graph) {
  *graph = malloc(sizeof **graph);
  if (!*graph)
    return cudaErrorMemoryAllocation;
  **graph = (cs_graph){.magic = LIVE_GRAPH, .owned = true};
  return cudaSuccess;
}

static void destroy_node(cs_node *node) {
  cs_operation_drop(&node->operation);
  explicit_bzero(&node->magic, sizeof node->magic);
  free(node->dependencies);
  free(node);
}

void cs_graph_destroy(cs_graph *graph) {
  for (size_t i = 0; i < graph->count; i++)
    destroy_node(graph->nodes[i]);
  cs_conditions_destroy(graph->conditions);
  explicit_bzero(&graph->magic, sizeof graph->magic);
  free(graph->nodes);
  free(graph->order);
  free(graph);
}

cs_graph *cs_inner_graph(const cs_node *node, unsigned index) {
  const cs_operation *operation = &node->operation;
  if (operation->type == cudaGraphNodeTypeConditional)
    return index < operation->conditional.count ? operation->conditional.bodies[index] : NULL;
  return operation->type == cudaGraphNodeTypeGraph && !index ? operation->child : NULL;
}

cudaError_t cs_graph_add(cs_graph *graph, cs_node *const *dependencies, size_t count,
                         const cs_operation *operation, cs_node **result) {
  static _Atomic uint64_t last_id;
  if (graph->count == graph->capacity) {
    size_t capacity = 2 * graph->capacity + 16;
    cs_node **grown = realloc(graph->nodes, capacity * sizeof(cs_node *));
    if (!grown)
      return cudaErrorMemoryAllocation;
    graph->nodes = grown;
    graph->capacity = capacity;
  }
  cs_node *node = malloc(sizeof *node), **list = malloc((count + 1) * sizeof(cs_node *));
  cudaError_t error = cudaErrorMemoryAllocation;
  if (node && list) {
    *node = (cs_node){.magic = LIVE_NODE,
                      .id = ++last_id,
                      .graph = graph,
                      .index = graph->count,
                      .dependencies = list,
                      .dependency_count = count};
    error = cs_operation_keep(&node->operation, operation);
  }
  if (error) {
    free(node);
    free(list);
    return error;
  }
  for (size_t i = 0; i < count; i++)
    list[i] = dependencies[i];
  for (unsigned i = 0; cs_inner_graph(node, i); i++)
    cs_inner_graph(node, i)->parent = graph;
  *result = graph->nodes[graph->count++] = node;
  return cudaSuccess;
}

cudaError_t cs_graph_clone(const cs_graph *graph, cs_graph **result) {
  cs_graph *clone;
  cudaError_t error = cs_graph_create(&clone);
  if (error)
    return error;
  error = cs_conditions_copy(graph->conditions, &clone->conditions);
  for (size_t i = 0; i < graph->count && !error; i++) {
    const cs_node *original = graph->nodes[i];
    cs_node *node;
    error = cs_graph_add(clone, original->dependencies, original->dependency_count,
                         &original->operation, &node);
    if (!error) {
      node->origin = original->id;
      node->disabled = original->disabled;
      node->hints = original->hints;
    }
  }
  if (error) {
    cs_graph_destroy(clone);
    return error;
  }
  for (size_t i = 0; i < clone->count; i++)
    for (size_t d = 0; d < clone->nodes[i]->dependency_count; d++)
      clone->nodes[i]->dependencies[d] = clone->nodes[clone->nodes[i]->dependencies[d]->index];
  *result = clone;
  return cudaSuccess;
}

cs_node *cs_graph_find_clone(const cs_graph *clone, const cs_node *original) {
  /* It is at the same index unless nodes have been removed. */
  for (size_t i = 0; i < clone->count; i++) {
    cs_node *node = clone->nodes[(original->index + i) % clone->count];
    if (node->origin == original->id)
      return node;
  }
  for (size_t i = 0; i < clone->count; i++) {
    const cs_operation *operation = &clone->nodes[i]->operation;
    if (operation->type != cudaGraphNodeTypeConditional)
      continue;
    for (unsigned body = 0; body < operation->conditional.count; body++) {
      cs_node *node = cs_graph_find_clone(operation->conditional.bodies[body], original);
      if (node)
        return node;
    }
  }
  return NULL;
}

void cs_graph_remove(cs_node *node) {
  cs_graph *graph = node->graph;
  graph->count--;
  for (size_t i = 0; i < graph->count; i++) {
    if (i >= node->index) {
      graph->nodes[i] = graph->nodes[i + 1];
      graph->nodes[i]->index = i;
    }
    cs_node_unlink(node, graph->nodes[i]);
  }
  destroy_node(node);
}

cudaError_t cs_node_replace(cs_node *node, const cs_operation *operation) {
  if (node->operation.type != operation->type)
    return cs_refuse(cudaErrorInvalidValue, "the node is of another type");
  cs_operation kept;
  cudaError_t error = cs_operation_keep(&kept, operation);
  if (error)
    return error;
  if (kept.type == cudaGraphNodeTypeGraph) {
    kept.child->parent = node->graph;
    error = cs_graph_sort(kept.child);
  }
  cs_operation_drop(error ? &kept : &node->operation);
  if (!error)
    node->operation = kept;
  return error;
}

bool cs_node_depends(const cs_node *node, const cs_node *dependency) {
  for (size_t i = 0; i < node->dependency_count; i++)
    if (node->dependencies[i] == dependency)
      return true;
  return false;
}

cudaError_t cs_node_link(cs_node *from, cs_node *to) {
  if (from == to || cs_node_depends(to, from))
    return cs_refuse(cudaErrorInvalidValue, "that edge exists already, or joins a node to itself");
  cs_node **grown = realloc(to->dependencies, (to->dependency_count + 1) * sizeof(cs_node *));
  if (!grown)
    return cudaErrorMemoryAllocation;
  to->dependencies = grown;
  to->dependencies[to->dependency_count++] = from;
  return cudaSuccess;
}

bool cs_node_unlink(const cs_node *from, cs_node *to) {
  size_t kept = 0, count = to->dependency_count;
  for (size_t i = 0; i < count; i++)
    if (to->dependencies[i] != from)
      to->dependencies[kept++] = to->dependencies[i];
  to->dependency_count = kept;
  return kept != count;
}

typedef struct {
  enum { UNSEEN, OPEN, PLACED } state;
  size_t next_dependency;
  cs_node *caller;
} visit;

/* Depth first, with no recursion: a captured chain may be a million nodes long. */
static bool place(cs_node *node, visit *visits, cs_node **order, size_t *placed) {
  while (node && visits[node->index].state != PLACED) {
    visit *here = &visits[node->index];
    here->state = OPEN;
    if (here->next_dependency == node->dependency_count) {
      here->state = PLACED;
      order[(*placed)++] = node;
      node = here->caller;
      continue;
    }
    cs_node *dependency = node->dependencies[here->next_dependency++];
    visit *there = &visits[dependency->index];
    if (there->state == OPEN)
      return false;
    if (there->state == UNSEEN) {
      there->caller = node;
      node = dependency;
    }
  }
  return true;
}

cudaError_t cs_graph_sort(cs_graph *graph) {
  free(graph->order);
  graph->order = malloc((graph->count + 1) * sizeof(cs_node *));
  visit *visits = calloc(graph->count + 1, sizeof *visits);
  cudaError_t error = graph->order && visits ? cudaSuccess : cudaErrorMemoryAllocation;
  size_t placed = 0;
  for (size_t i = 0; i < graph->count && !error; i++) {
    cs_node *node = graph->nodes[i];
    if (!place(node, visits, graph->order, &placed))
      error = cs_refuse(cudaErrorInvalidValue, "the graph has a cycle");
    for (unsigned g = 0; !error && cs_inner_graph(node, g); g++)
      error = cs_graph_sort(cs_inner_graph(node, g));
  }
  free(visits);
  if (!error)
    cs_graph_find_branches(graph);
  return error;
}
