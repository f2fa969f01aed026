/* A graph in the language of Graphviz. */
#include "api.h"
#include "src/core/graph/graph.h"

#include <stdio.h>

static void print_dot(FILE *out, const cs_graph *graph) {
  static const char *const types[cudaGraphNodeTypeCount] = {
      "kernel",
      "copy",
      "fill",
      "host",
      "graph",
      "empty",
      "wait",
      "record",
      [cudaGraphNodeTypeMemAlloc] = "allocate",
      "free",
      [cudaGraphNodeTypeConditional] = "conditional"};
  for (size_t i = 0; i < graph->count; i++) {
    const cs_node *node = graph->nodes[i];
    const cs_operation *operation = &node->operation;
    fprintf(out, "  n%llu [label=\"", (unsigned long long)node->id);
    for (const char *at = operation->type == cudaGraphNodeTypeKernel
                              ? operation->launch.kernel->display
                              : types[operation->type];
         *at; at++)
      fprintf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    fputs("\"];\n", out);
    for (size_t d = 0; d < node->dependency_count; d++)
      fprintf(out, "  n%llu -> n%llu;\n", (unsigned long long)node->dependencies[d]->id,
              (unsigned long long)node->id);
    for (unsigned g = 0; cs_inner_graph(node, g); g++) {
      fprintf(out, "  subgraph cluster_n%llu_%u {\n", (unsigned long long)node->id, g);
      print_dot(out, cs_inner_graph(node, g));
      fputs("  }\n", out);
    }
  }
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
  (void)flags;
  if (!path || cs_graph_check(graph))
    return CS_RESULT(cudaErrorInvalidValue);
  FILE *out = fopen(path, "we");
  if (!out)
    return CS_RESULT(cudaErrorOperatingSystem);
  fputs("digraph dot {\n", out);
  print_dot(out, graph);
  fputs("}\n", out);
  bool failed = ferror(out);
  return CS_RESULT(fclose(out) != 0 || failed ? cudaErrorOperatingSystem : cudaSuccess);
}
