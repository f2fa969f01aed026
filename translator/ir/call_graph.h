#ifndef CUDASHIM_TRANSLATOR_CALL_GRAPH_H
#define CUDASHIM_TRANSLATOR_CALL_GRAPH_H

#include "graph.h"
#include "ir.h"

/* Who calls whom, among functions with a body. */
typedef struct {
  Node node;
  LLVMValueRef function;
  const List *cycle; /* the functions that it is recursive with, or NULL */
} CallNode;

typedef struct {
  Map nodes;      /* function to CallNode */
  List bottom_up; /* CallNodes, callees first */
} CallGraph;

CallGraph call_graph(LLVMModuleRef module);

#endif
