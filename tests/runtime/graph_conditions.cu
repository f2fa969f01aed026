// Conditional nodes of each type, nested and updated; capture into a graph; the tagged node calls.
#include "../support/check.cuh"

using Handle = cudaGraphConditionalHandle;
static cudaStream_t stream;
static int *counts;

__global__ void choose(Handle handle, const int *value) { cudaGraphSetConditional(handle, *value); }
__global__ void add(int *count, int amount) { *count += amount; }
__global__ void repeat(Handle handle, int *count, int times) {
  if (++*count % times == 0)
    cudaGraphSetConditional(handle, 0);
}

static cudaGraph_t newGraph() {
  cudaGraph_t graph;
  CK(cudaGraphCreate(&graph, 0));
  return graph;
}

static Handle newHandle(cudaGraph_t graph, unsigned value = 0, unsigned flags = 0) {
  Handle handle;
  CK(cudaGraphConditionalHandleCreate(&handle, graph, value, flags));
  return handle;
}

static cudaGraphNodeParams conditional(Handle handle, cudaGraphConditionalNodeType type,
                                       unsigned size) {
  cudaGraphNodeParams parameters = {};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional = {handle, type, size, nullptr};
  return parameters;
}

static cudaGraphNode_t lastNode(cudaGraph_t graph) {
  cudaGraphNode_t nodes[8];
  size_t count = 8;
  CK(cudaGraphGetNodes(graph, nodes, &count));
  return count ? nodes[count - 1] : nullptr;
}

// These two extend a graph that is a chain.
static cudaGraphNodeParams append(cudaGraph_t graph, cudaGraphNodeParams parameters) {
  cudaGraphNode_t node, last = lastNode(graph);
  CK(cudaGraphAddNode(&node, graph, &last, nullptr, last ? 1 : 0, &parameters));
  return parameters;
}

template <class... Parameters, class... Arguments>
static void append(cudaGraph_t graph, void (*kernel)(Parameters...), Arguments... arguments) {
  cudaGraphNode_t last = lastNode(graph);
  CK(cudaStreamBeginCaptureToGraph(stream, graph, &last, nullptr, last ? 1 : 0,
                                   cudaStreamCaptureModeGlobal));
  kernel<<<1, 1, 0, stream>>>(arguments...);
  cudaGraph_t ended;
  CK(cudaStreamEndCapture(stream, &ended));
  EQ(ended == graph, true);
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  CK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

// The first count is the graph's input, and the other two its outputs.
static void launch(const char *what, cudaGraphExec_t executable, int input, int first, int second) {
  const int start[] = {input, 0, 0};
  CK(cudaMemcpy(counts, start, sizeof start, cudaMemcpyHostToDevice));
  CK(cudaGraphLaunch(executable, stream));
  const auto got = download(counts, 3);
  expect(what, input, got[1], first);
  expect(what, input, got[2], second);
}

static void branches(const char *what, cudaGraphConditionalNodeType type, unsigned size,
                     const std::vector<int> &want) {
  cudaGraph_t graph = newGraph();
  Handle handle = newHandle(graph);
  append(graph, choose, handle, counts);
  cudaGraph_t *bodies = append(graph, conditional(handle, type, size)).conditional.phGraph_out;
  for (unsigned i = 0; i < size; i++)
    append(bodies[i], add, counts + 1, 10 << i);
  append(graph, add, counts + 2, 1);
  cudaGraphExec_t executable = instantiate(graph);
  CK(cudaGraphDestroy(graph));
  for (size_t input = 0; input < want.size(); input++)
    launch(what, executable, int(input), want[input], 1);
  CK(cudaGraphExecDestroy(executable));
}

// The inner loop's condition is set again in each round of the outer one.
static cudaGraph_t loops(int outerTimes, cudaGraph_t *innerBody) {
  cudaGraph_t graph = newGraph();
  Handle outer = newHandle(graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t body =
      *append(graph, conditional(outer, cudaGraphCondTypeWhile, 1)).conditional.phGraph_out;
  Handle inner = newHandle(body);
  append(body, choose, inner, counts);
  *innerBody = *append(body, conditional(inner, cudaGraphCondTypeWhile, 1)).conditional.phGraph_out;
  append(*innerBody, repeat, inner, counts + 2, 5);
  append(body, repeat, outer, counts + 1, outerTimes);
  return graph;
}

static void nestedLoops() {
  cudaGraph_t body, otherBody, graph = loops(3, &body), other = loops(4, &otherBody);
  cudaGraphExec_t executable = instantiate(graph);
  launch("loops", executable, 1, 3, 15);
  launch("loops", executable, 0, 3, 0);

  cudaKernelNodeParams old;
  CK(cudaGraphKernelNodeGetParams(lastNode(body), &old));
  int times = 2;
  void *arguments[] = {old.kernelParams[0], old.kernelParams[1], &times};
  cudaGraphNodeParams changed = {};
  changed.type = cudaGraphNodeTypeKernel;
  changed.kernel = {old.func, old.gridDim, old.blockDim, 0, arguments, nullptr};
  CK(cudaGraphExecNodeSetParams(executable, lastNode(body), &changed));
  launch("a body's node changed", executable, 1, 3, 6);

  cudaGraphExecUpdateResultInfo info;
  CK(cudaGraphExecUpdate(executable, other, &info));
  launch("updated", executable, 1, 4, 20);
  CK(cudaGraphExecDestroy(executable));
  CK(cudaGraphDestroy(graph));
  CK(cudaGraphDestroy(other));
}

// A default is given once for each launch, even to a body's handle, and only if the flag asks.
static void defaults() {
  cudaGraph_t graph = newGraph();
  Handle outer = newHandle(graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t body =
      *append(graph, conditional(outer, cudaGraphCondTypeWhile, 1)).conditional.phGraph_out;
  Handle inner = newHandle(body, 1, cudaGraphCondAssignDefault);
  append(*append(body, conditional(inner, cudaGraphCondTypeWhile, 1)).conditional.phGraph_out,
         repeat, inner, counts + 2, 5);
  append(body, repeat, outer, counts + 1, 3);
  Handle unflagged = newHandle(graph, 1);
  append(*append(graph, conditional(unflagged, cudaGraphCondTypeIf, 1)).conditional.phGraph_out,
         add, counts + 1, 100);
  cudaGraphExec_t executable = instantiate(graph);
  for (int round = 0; round < 2; round++)
    launch("defaults", executable, round, 3, 5);
  CK(cudaGraphExecDestroy(executable));
  CK(cudaGraphDestroy(graph));
}

static void taggedNodes() {
  cudaGraph_t graph = newGraph(), child = newGraph();
  cudaGraphNodeParams allocate = {}, fill = {}, copy = {}, call = {}, nested = {}, release = {};
  allocate.type = cudaGraphNodeTypeMemAlloc;
  allocate.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  allocate.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
  allocate.alloc.bytesize = sizeof(int);
  void *word = append(graph, allocate).alloc.dptr;

  fill.type = cudaGraphNodeTypeMemset;
  fill.memset = {word, 0, 6, sizeof(int), 1, 1};
  append(graph, fill);
  fill.memset.value = 7;
  CK(cudaGraphNodeSetParams(lastNode(graph), &fill));

  copy.type = cudaGraphNodeTypeMemcpy;
  copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(word, 4, 4, 1);
  copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(counts + 1, 4, 4, 1);
  copy.memcpy.copyParams.extent = make_cudaExtent(4, 1, 1);
  copy.memcpy.copyParams.kind = cudaMemcpyDeviceToDevice;
  append(graph, copy);

  static int calls;
  call.type = cudaGraphNodeTypeHost;
  call.host = {[](void *) { calls++; }, nullptr};
  append(graph, call);
  append(child, add, counts + 2, 8);
  nested.type = cudaGraphNodeTypeGraph;
  nested.graph.graph = child;
  append(graph, nested);
  release.type = cudaGraphNodeTypeMemFree;
  release.free.dptr = word;
  append(graph, release);

  cudaGraphExec_t executable = instantiate(graph);
  launch("tagged nodes", executable, 0, 7, 8);
  EQ(calls, 1);
  CK(cudaGraphExecDestroy(executable));
  CK(cudaGraphDestroy(graph));
  CK(cudaGraphDestroy(child));
}

static void refusals() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  Handle handle = newHandle(graph), unused;
  EQ(cudaGraphConditionalHandleCreate(&unused, graph, 0, 2), cudaErrorInvalidValue);
  for (auto bad :
       {conditional(handle, cudaGraphCondTypeIf, 3), conditional(handle, cudaGraphCondTypeWhile, 2),
        conditional(handle, cudaGraphCondTypeSwitch, 0)})
    EQ(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &bad), cudaErrorInvalidValue);
  auto taken = append(graph, conditional(handle, cudaGraphCondTypeIf, 1));
  EQ(cudaGraphDestroy(*taken.conditional.phGraph_out), cudaErrorInvalidValue);
  auto again = conditional(handle, cudaGraphCondTypeIf, 1);
  EQ(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &again), cudaErrorInvalidValue);
  CK(cudaGraphDestroy(graph));
}

int main() {
  CK(cudaStreamCreate(&stream));
  counts = upload(std::vector<int>(3));
  branches("if", cudaGraphCondTypeIf, 1, {0, 10, 10});
  branches("if and else", cudaGraphCondTypeIf, 2, {20, 10, 10});
  branches("switch", cudaGraphCondTypeSwitch, 3, {10, 20, 40, 0});
  nestedLoops();
  defaults();
  taggedNodes();
  refusals();
  CK(cudaFree(counts));
  CK(cudaStreamDestroy(stream));
  return verdict();
}
