/* Making graphs, and examining and linking their nodes. */
#include "api.h"
#include "src/core/graph/graph.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  cudaError_t error = graph && !flags ? cs_graph_create(graph) : cudaErrorInvalidValue;
  if (!error)
    (*graph)->owned = false;
  return CS_RESULT(error);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  cudaError_t error = cs_graph_check(graph);
  if (!error && (graph->owned || graph->capturing))
    error = cs_refuse(cudaErrorInvalidValue, "the graph belongs to a node or a capture");
  if (!error)
    cs_graph_destroy(graph);
  return CS_RESULT(error);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  cudaError_t error = clone ? cs_graph_check(graph) : cudaErrorInvalidValue;
  if (!error)
    error = cs_graph_clone(graph, clone);
  if (!error)
    (*clone)->owned = false;
  return CS_RESULT(error);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  if (!found || cs_node_check(node) || cs_graph_check(clone))
    return CS_RESULT(cudaErrorInvalidValue);
  *found = cs_graph_find_clone(clone, node);
  return CS_RESULT(*found ? cudaSuccess : cudaErrorInvalidValue);
}

/* CUDA's way to return a list: without an array, the count; with one, as many as fit, then nulls.
 */
typedef struct {
  cudaGraphNode_t *nodes;
  size_t room, found;
} listing;

static void list(listing *into, cs_node *node) {
  if (into->nodes && into->found < into->room)
    into->nodes[into->found] = node;
  into->found++;
}

static size_t finish_list(const listing *from) {
  for (size_t i = from->found; from->nodes && i < from->room; i++)
    from->nodes[i] = NULL;
  return from->nodes && from->room < from->found ? from->room : from->found;
}

typedef bool node_filter(const cs_node *candidate, const cs_node *subject);

static cudaError_t list_where(const cs_graph *graph, node_filter *wanted, const cs_node *subject,
                              cudaGraphNode_t *nodes, size_t *count) {
  if (!count || cs_graph_check(graph))
    return cudaErrorInvalidValue;
  listing result = {nodes, nodes ? *count : 0, 0};
  for (size_t i = 0; i < graph->count; i++)
    if (!wanted || wanted(graph->nodes[i], subject))
      list(&result, graph->nodes[i]);
  *count = finish_list(&result);
  return cudaSuccess;
}

static bool is_root(const cs_node *candidate, const cs_node *unused) {
  (void)unused;
  return !candidate->dependency_count;
}

static bool is_dependency(const cs_node *candidate, const cs_node *subject) {
  return cs_node_depends(subject, candidate);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return CS_RESULT(list_where(graph, NULL, NULL, nodes, count));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return CS_RESULT(list_where(graph, is_root, NULL, nodes, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count) {
  cudaError_t error = cs_node_check(node);
  return CS_RESULT(error ? error : list_where(node->graph, is_dependency, node, nodes, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count) {
  cudaError_t error = cs_node_check(node);
  return CS_RESULT(error ? error : list_where(node->graph, cs_node_depends, node, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count) {
  if (!count || !from != !to || cs_graph_check(graph))
    return CS_RESULT(cudaErrorInvalidValue);
  listing sources = {from, from ? *count : 0, 0}, targets = {to, sources.room, 0};
  for (size_t i = 0; i < graph->count; i++)
    for (size_t d = 0; d < graph->nodes[i]->dependency_count; d++) {
      list(&sources, graph->nodes[i]->dependencies[d]);
      list(&targets, graph->nodes[i]);
    }
  finish_list(&sources);
  *count = finish_list(&targets);
  return CS_RESULT(cudaSuccess);
}

static cudaError_t check_edges(const cs_graph *graph, const cudaGraphNode_t *from,
                               const cudaGraphNode_t *to, size_t count) {
  if (cs_graph_check(graph) || (count && (!from || !to)))
    return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++)
    if (cs_nodes_check(graph, &from[i], 1) || cs_nodes_check(graph, &to[i], 1))
      return cudaErrorInvalidValue;
  return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
  cudaError_t error = check_edges(graph, from, to, count);
  for (size_t i = 0; i < count && !error; i++) {
    error = cs_node_link(from[i], to[i]);
    for (size_t undo = 0; error && undo < i; undo++)
      cs_node_unlink(from[undo], to[undo]);
  }
  return CS_RESULT(error);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count) {
  cudaError_t error = check_edges(graph, from, to, count);
  for (size_t i = 0; i < count && !error; i++)
    if (!cs_node_depends(to[i], from[i]))
      error = cudaErrorInvalidValue;
  for (size_t i = 0; i < count && !error; i++)
    cs_node_unlink(from[i], to[i]);
  return CS_RESULT(error);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  cudaError_t error = type ? cs_node_check(node) : cudaErrorInvalidValue;
  if (!error)
    *type = node->operation.type;
  return CS_RESULT(error);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  cudaError_t error = cs_node_check(node);
  if (!error && node->graph->capturing)
    error = cs_refuse(cudaErrorInvalidValue, "the node's graph is still being captured");
  if (!error)
    cs_graph_remove(node);
  return CS_RESULT(error);
}
