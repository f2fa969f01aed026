/* Graphs. Only the parameters of kernel and copy nodes are laid out unlike the runtime's. */
#include "driver.h"

#include <stdlib.h>

#define NEW_NODE CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count
#define PLACE node, graph, dependencies, count

/* Functions whose runtime twin takes the same arguments, or layouts that are the same. */
#define SAME(name, parameters, ...)                                                                \
  CUresult cu##name parameters { return CS_DRIVER(cuda##name(__VA_ARGS__)); }
/* clang-format off */
SAME(GraphCreate, (CUgraph *graph, unsigned flags), graph, flags)
SAME(GraphDestroy, (CUgraph graph), graph)
SAME(GraphClone, (CUgraph *clone, CUgraph graph), clone, graph)
SAME(GraphNodeFindInClone, (CUgraphNode *found, CUgraphNode node, CUgraph clone), found, node, clone)
SAME(GraphGetNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count), graph, nodes, count)
SAME(GraphGetRootNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count), graph, nodes, count)
SAME(GraphGetEdges, (CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count),
     graph, from, to, count)
SAME(GraphAddDependencies,
     (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
     graph, from, to, count)
SAME(GraphRemoveDependencies,
     (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
     graph, from, to, count)
SAME(GraphNodeGetType, (CUgraphNode node, CUgraphNodeType *type), node, (void *)type)
SAME(GraphNodeGetDependencies, (CUgraphNode node, CUgraphNode *nodes, size_t *count),
     node, nodes, count)
SAME(GraphNodeGetDependentNodes, (CUgraphNode node, CUgraphNode *nodes, size_t *count),
     node, nodes, count)
SAME(GraphDestroyNode, (CUgraphNode node), node)
SAME(GraphDebugDotPrint, (CUgraph graph, const char *path, unsigned flags), graph, path, flags)
SAME(GraphAddEmptyNode, (NEW_NODE), PLACE)
SAME(GraphAddHostNode, (NEW_NODE, const CUDA_HOST_NODE_PARAMS *parameters),
     PLACE, (void *)parameters)
SAME(GraphAddChildGraphNode, (NEW_NODE, CUgraph child), PLACE, child)
SAME(GraphAddEventRecordNode, (NEW_NODE, CUevent event), PLACE, event)
SAME(GraphAddEventWaitNode, (NEW_NODE, CUevent event), PLACE, event)
SAME(GraphAddMemAllocNode, (NEW_NODE, CUDA_MEM_ALLOC_NODE_PARAMS *parameters),
     PLACE, (void *)parameters)
SAME(GraphAddMemFreeNode, (NEW_NODE, CUdeviceptr pointer), PLACE, (void *)pointer)
SAME(GraphMemsetNodeGetParams, (CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *parameters),
     node, (void *)parameters)
SAME(GraphMemsetNodeSetParams, (CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *parameters),
     node, (void *)parameters)
SAME(GraphHostNodeGetParams, (CUgraphNode node, CUDA_HOST_NODE_PARAMS *parameters),
     node, (void *)parameters)
SAME(GraphHostNodeSetParams, (CUgraphNode node, const CUDA_HOST_NODE_PARAMS *parameters),
     node, (void *)parameters)
SAME(GraphChildGraphNodeGetGraph, (CUgraphNode node, CUgraph *child), node, child)
SAME(GraphEventRecordNodeGetEvent, (CUgraphNode node, CUevent *event), node, event)
SAME(GraphEventRecordNodeSetEvent, (CUgraphNode node, CUevent event), node, event)
SAME(GraphEventWaitNodeGetEvent, (CUgraphNode node, CUevent *event), node, event)
SAME(GraphEventWaitNodeSetEvent, (CUgraphNode node, CUevent event), node, event)
SAME(GraphMemAllocNodeGetParams, (CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *parameters),
     node, (void *)parameters)
SAME(GraphMemFreeNodeGetParams, (CUgraphNode node, CUdeviceptr *pointer), node, pointer)
SAME(GraphInstantiateWithFlags, (CUgraphExec *exec, CUgraph graph, unsigned long long flags),
     exec, graph, flags)
SAME(GraphExecDestroy, (CUgraphExec exec), exec)
SAME(GraphExecGetFlags, (CUgraphExec exec, cuuint64_t *flags), exec, (void *)flags)
SAME(GraphExecHostNodeSetParams,
     (CUgraphExec exec, CUgraphNode node, const CUDA_HOST_NODE_PARAMS *parameters),
     exec, node, (void *)parameters)
SAME(GraphExecChildGraphNodeSetParams, (CUgraphExec exec, CUgraphNode node, CUgraph child),
     exec, node, child)
SAME(GraphExecEventRecordNodeSetEvent, (CUgraphExec exec, CUgraphNode node, CUevent event),
     exec, node, event)
SAME(GraphExecEventWaitNodeSetEvent, (CUgraphExec exec, CUgraphNode node, CUevent event),
     exec, node, event)
SAME(GraphNodeSetEnabled, (CUgraphExec exec, CUgraphNode node, unsigned enabled),
     exec, node, enabled)
SAME(GraphNodeGetEnabled, (CUgraphExec exec, CUgraphNode node, unsigned *enabled),
     exec, node, enabled)
SAME(DeviceGraphMemTrim, (CUdevice device), device)
/* clang-format on */

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
  return CS_ON_STREAM(stream, cudaGraphUpload(exec, stream));
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return CS_ON_STREAM(stream, cs_references_bind() ?: cudaGraphLaunch(exec, stream));
}

CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info) {
  return CS_DRIVER(cudaGraphExecUpdate(exec, graph, (cudaGraphExecUpdateResultInfo *)info));
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  if (!parameters)
    return CUDA_ERROR_INVALID_VALUE;
  cuuint64_t upload = parameters->flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  CUresult result = cuGraphInstantiateWithFlags(exec, graph, parameters->flags - upload);
  parameters->hErrNode_out = NULL;
  parameters->result_out = result ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
  return result || !upload ? result : cuGraphUpload(*exec, parameters->hUploadStream);
}

/* Every edge here is a plain one, whose data is zero. */
static CUresult plain_edges(CUresult result, CUgraphEdgeData *edges, const size_t *count) {
  if (!result && edges)
    memset(edges, 0, *count * sizeof *edges);
  return result;
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edges, size_t *count) {
  return plain_edges(cuGraphGetEdges(graph, from, to, count), edges, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count) {
  return plain_edges(cuGraphNodeGetDependencies(node, nodes, count), edges, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edges, size_t *count) {
  return plain_edges(cuGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}

/* Edge data can only loosen an edge, so a full dependency honours it. */
CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edges, size_t count) {
  (void)edges;
  return cuGraphAddDependencies(graph, from, to, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edges, size_t count) {
  (void)edges;
  return cuGraphRemoveDependencies(graph, from, to, count);
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                        CUcontext context, unsigned value, unsigned flags) {
  int device;
  return CS_DRIVER(cs_context_device(context, &device)
                       ?: cudaGraphConditionalHandleCreate((void *)handle, graph, value, flags));
}

/* What a node's parameters are for: a node to add, or one to set in a graph or an executable. */
typedef struct {
  CUgraphNode *added, node;
  CUgraph graph;
  const CUgraphNode *dependencies;
  size_t count;
  CUgraphExec exec;
  enum { ADD, SET, SET_IN_EXECUTABLE } action;
} target;
#define ADDING                                                                                     \
  (target) { node, NULL, graph, dependencies, count, .action = ADD }
#define SETTING                                                                                    \
  (target) { .node = node, .action = SET }
#define UPDATING                                                                                   \
  (target) { .node = node, .exec = exec, .action = SET_IN_EXECUTABLE }

static cudaError_t apply(target to, CUgraphNodeParams *given) {
  if (!given)
    return cudaErrorInvalidValue;
  cudaGraphNodeParams ours;
  memcpy(&ours, given, sizeof ours);
  void **unpacked = NULL;
  cudaError_t error = cudaSuccess;
  if (given->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    ours.kernel.func = given->kernel.func ? (void *)given->kernel.func : given->kernel.kern;
    ours.kernel.extra = NULL;
    error = cs_argument_list(ours.kernel.func, &ours.kernel.kernelParams, given->kernel.extra,
                             &unpacked);
  } else if (given->type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    error = cs_copy_from_driver(&given->memcpy.copyParams, &ours.memcpy.copyParams);
  }
  if (!error)
    error = to.action == ADD
                ? cudaGraphAddNode(to.added, to.graph, to.dependencies, to.count, &ours)
            : to.action == SET ? cudaGraphNodeSetParams(to.node, &ours)
                               : cudaGraphExecNodeSetParams(to.exec, to.node, &ours);
  if (!error && given->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
    given->alloc.dptr = (CUdeviceptr)ours.alloc.dptr;
  if (!error && given->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
    given->conditional.phGraph_out = ours.conditional.phGraph_out;
  free((void *)unpacked);
  return error;
}

#define TAGGED(kind, member)                                                                       \
  (parameters ? &(CUgraphNodeParams){CU_GRAPH_NODE_TYPE_##kind, .member = *parameters} : NULL)

CUresult cuGraphAddNode(NEW_NODE, CUgraphNodeParams *parameters) {
  return CS_DRIVER(apply(ADDING, parameters));
}

CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                           const CUgraphEdgeData *edges, size_t count,
                           CUgraphNodeParams *parameters) {
  (void)edges;
  return cuGraphAddNode(PLACE, parameters);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *parameters) {
  return CS_DRIVER(apply(SETTING, parameters));
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                  CUgraphNodeParams *parameters) {
  return CS_DRIVER(apply(UPDATING, parameters));
}

CUresult cuGraphAddKernelNode_v2(NEW_NODE, const CUDA_KERNEL_NODE_PARAMS *parameters) {
  return CS_DRIVER(apply(ADDING, TAGGED(KERNEL, kernel)));
}

CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
                                       const CUDA_KERNEL_NODE_PARAMS *parameters) {
  return CS_DRIVER(apply(SETTING, TAGGED(KERNEL, kernel)));
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *parameters) {
  return CS_DRIVER(apply(UPDATING, TAGGED(KERNEL, kernel)));
}

CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *parameters) {
  if (parameters)
    *parameters = (CUDA_KERNEL_NODE_PARAMS){0};
  return CS_DRIVER(cudaGraphKernelNodeGetParams(node, (cudaKernelNodeParams *)parameters));
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *parameters) {
  return CS_DRIVER(apply(SETTING, TAGGED(MEMCPY, memcpy.copyParams)));
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *parameters) {
  cudaMemcpy3DParms copy;
  return CS_DRIVER(cudaGraphMemcpyNodeGetParams(node, &copy)
                       ?: CS_GIVE(parameters, cs_copy_to_driver(&copy)));
}

/* The pointers themselves say which device these run on. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
CUresult cuGraphAddMemcpyNode(NEW_NODE, const CUDA_MEMCPY3D *parameters, CUcontext context) {
  return CS_DRIVER(apply(ADDING, TAGGED(MEMCPY, memcpy.copyParams)));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *parameters, CUcontext context) {
  return CS_DRIVER(apply(UPDATING, TAGGED(MEMCPY, memcpy.copyParams)));
}

SAME(GraphAddMemsetNode, (NEW_NODE, const CUDA_MEMSET_NODE_PARAMS *parameters, CUcontext context),
     PLACE, (void *)parameters)
SAME(GraphExecMemsetNodeSetParams,
     (CUgraphExec exec, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *parameters,
      CUcontext context),
     exec, node, (void *)parameters)
/* NOLINTEND(misc-unused-parameters) */
