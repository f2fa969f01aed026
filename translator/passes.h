/* The passes over a whole module, in the order that main.c runs them. */
#ifndef CUDASHIM_TRANSLATOR_PASSES_H
#define CUDASHIM_TRANSLATOR_PASSES_H

#include "graph.h"
#include "ir.h"

LLVMModuleRef load_and_link(const List *paths);
void prepare(LLVMModuleRef module);
void lower_nvvm(LLVMModuleRef module);
void inline_calls(LLVMModuleRef module);
void resolve_indirect_calls(LLVMModuleRef module);
void optimise(LLVMModuleRef module);
void legalise(LLVMModuleRef module);
void copy_by_value_parameters(LLVMModuleRef module);

/* Runs a pipeline of LLVM's own passes, written as for `opt`. */
void run_llvm_passes(LLVMModuleRef module, const char *pipeline);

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

/* Attributes that `prepare` leaves on kernels. */
#define ATTRIBUTE_MAX_THREADS "nvvm.maxntid"
#define ATTRIBUTE_MIN_BLOCKS "nvvm.minctasm"
#define ATTRIBUTE_RESTRICT "cudashim.restrict"

#endif
