/* Graphs of operations. An executable graph is a private clone whose nodes have been put in order.
 * As in CUDA, one graph must not be changed from two threads at once. */
#ifndef CUDASHIM_CORE_GRAPH_H
#define CUDASHIM_CORE_GRAPH_H

#include "operation.h"

typedef struct CUgraphNode_st {
  uint32_t magic;
  uint64_t id, origin; /* the second is the id of the node that this was cloned from */
  cs_graph *graph;
  size_t index; /* in its graph's nodes */
  cs_operation operation;
  bool disabled;
  unsigned lane;       /* once it is instantiated: see branches.c */
  bool waits, awaited; /* for another lane, and by one */
  /* A kernel's attributes. They are hints, kept only to be read back. */
  struct {
    cudaAccessPolicyWindow window;
    int priority;
  } hints;
  cudaGraphNode_t *dependencies;
  size_t dependency_count;
} cs_node;

struct CUgraph_st {
  uint32_t magic;
  bool owned; /* by a node, a capture or an executable graph, so the program cannot destroy it */
  bool capturing;
  cs_graph *parent; /* of the node that holds this graph */
  struct cs_condition *conditions;
  cs_node **nodes;
  size_t count, capacity;
  cs_node **order; /* once it is instantiated, as is the next */
  unsigned lanes;
};

typedef struct CUgraphExec_st {
  uint32_t magic;
  unsigned long long flags;
  cs_graph *graph;
} cs_executable;

cudaError_t cs_graph_check(const cs_graph *graph);
cudaError_t cs_node_check(const cs_node *node);
/* Whether these are distinct nodes of this graph. */
cudaError_t cs_nodes_check(const cs_graph *graph, cs_node *const *nodes, size_t count);

cudaError_t cs_graph_create(cs_graph **graph);
cudaError_t cs_graph_clone(const cs_graph *graph, cs_graph **result);
void cs_graph_destroy(cs_graph *graph);
/* A node's child graph, or its conditional bodies, by index. Null after the last. */
cs_graph *cs_inner_graph(const cs_node *node, unsigned index);
/* The node of a clone, or of a conditional body in it, that came from `original`, or null. */
cs_node *cs_graph_find_clone(const cs_graph *clone, const cs_node *original);

cudaError_t cs_graph_add(cs_graph *graph, cs_node *const *dependencies, size_t count,
                         const cs_operation *operation, cs_node **result);
void cs_graph_remove(cs_node *node);
/* Gives a node another operation of the same type. */
cudaError_t cs_node_replace(cs_node *node, const cs_operation *operation);
bool cs_node_depends(const cs_node *node, const cs_node *dependency);
cudaError_t cs_node_link(cs_node *from, cs_node *to);
bool cs_node_unlink(const cs_node *from, cs_node *to);

/* Orders a graph and its children. cudaErrorInvalidValue if there is a cycle. */
cudaError_t cs_graph_sort(cs_graph *graph);
/* The last step of that, which gives each node its lane. */
void cs_graph_find_branches(cs_graph *graph);
/* Builds what a sorted graph needs to run its rows of small kernels as one launch each. */
void cs_graph_fuse(const cs_graph *graph, cs_device *device);
cudaError_t cs_graph_run(const cs_graph *graph, cs_stream *stream);
/* The same, leaving its conditions as they are. */
cudaError_t cs_graph_run_nodes(const cs_graph *graph, cs_stream *stream);

cudaError_t cs_executable_check(const cs_executable *executable);
cudaError_t cs_executable_create(const cs_graph *graph, unsigned long long flags,
                                 cs_executable **result);
void cs_executable_destroy(cs_executable *executable);
cudaError_t cs_executable_launch(const cs_executable *executable, cudaStream_t stream);
cudaError_t cs_executable_update(cs_executable *executable, const cs_graph *graph,
                                 cudaGraphExecUpdateResultInfo *info);
/* Gives the clone of `original` another operation. */
cudaError_t cs_executable_replace(cs_executable *executable, const cs_node *original,
                                  const cs_operation *operation);

#endif
