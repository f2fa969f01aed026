/* Which of a graph's nodes may overlap. Each chain of nodes is given a lane, which is a queue, and
 * an edge between two lanes becomes an event. An event costs more than a small kernel, so a graph
 * keeps to one lane unless two would each have work that may be long. */
#include "graph.h"

static uint32_t kernel_flags(const cs_node *node) {
  const cs_operation *operation = &node->operation;
  return operation->type == cudaGraphNodeTypeKernel ? operation->launch.kernel->record.flags : 0;
}

/* A kernel with no loop is only long if it fills the device, and then nothing overlaps it. */
static bool may_be_long(const cs_node *node) {
  switch (node->operation.type) {
  case cudaGraphNodeTypeEmpty:
  case cudaGraphNodeTypeEventRecord:
  case cudaGraphNodeTypeMemAlloc:
  case cudaGraphNodeTypeMemFree:
    return false;
  default:
    return !(kernel_flags(node) & CS_KERNEL_NO_LOOPS);
  }
}

/* A node goes on from one that it depends on, if that is the last in its lane. Otherwise it takes
 * the lane that has rested longest. `ends` has the place after each lane's last node. */
static unsigned choose_lane(const cs_node *node, const size_t ends[CS_LANES]) {
  for (size_t d = 0; d < node->dependency_count; d++) {
    const cs_node *before = node->dependencies[d];
    if (node->graph->order[ends[before->lane] - 1] == before)
      return before->lane;
  }
  unsigned lane = 0;
  for (unsigned other = 1; other < CS_LANES; other++)
    lane = ends[other] < ends[lane] ? other : lane;
  return lane;
}

void cs_graph_find_branches(cs_graph *graph) {
  size_t ends[CS_LANES] = {0};
  unsigned long_lanes = 0, lanes = 0;
  bool may_fail = false;
  for (size_t i = 0; i < graph->count; i++) {
    cs_node *node = graph->order[i];
    node->lane = choose_lane(node, ends);
    lanes += !ends[node->lane];
    ends[node->lane] = i + 1;
    long_lanes |= may_be_long(node) << node->lane;
    may_fail |= kernel_flags(node) & CS_KERNEL_MAY_FAIL;
    node->awaited = false;
    node->waits = !node->dependency_count && node->lane;
    for (size_t d = 0; d < node->dependency_count; d++)
      if (node->dependencies[d]->lane != node->lane)
        node->waits = node->dependencies[d]->awaited = true;
  }
  /* Work behind a failed assert is held back only within a stream. */
  graph->lanes = __builtin_popcount(long_lanes) > 1 && !may_fail ? lanes : 1;
}
