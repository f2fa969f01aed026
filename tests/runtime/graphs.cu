// Checks graphs built node by node, their updates and memory, and the rules of capture.
#include "../support/check.cuh"

#include <atomic>
#include <thread>

#define REFUSED(call, code) (EQ(call, code), EQ(cudaGetLastError(), code))

__global__ void append(int *p, int digit) { *p = 10 * *p + digit; }

static int *value;
static cudaStream_t stream;

struct Append {
  int digit;
  int *target = value;
  void *arguments[2] = {&target, &digit};
  cudaKernelNodeParams parameters = {(void *)append, 1, 1, 0, arguments, nullptr};
  explicit Append(int digit) : digit(digit) {}
};

static cudaGraphNode_t add_append(cudaGraph_t graph, cudaGraphNode_t after, int digit) {
  cudaGraphNode_t node;
  Append launch(digit);
  CK(cudaGraphAddKernelNode(&node, graph, &after, after != nullptr, &launch.parameters));
  return node;
}

static int run(cudaGraphExec_t exec) {
  CK(cudaMemsetAsync(value, 0, sizeof(int), stream));
  CK(cudaGraphLaunch(exec, stream));
  CK(cudaStreamSynchronize(stream));
  return download(value, 1)[0];
}

static void nodes_and_updates() {
  cudaGraph_t graph, child, clone;
  cudaGraphNode_t inner, empty, found;
  cudaGraphExec_t exec;
  CK(cudaGraphCreate(&graph, 0));
  CK(cudaGraphCreate(&child, 0));
  add_append(child, add_append(child, nullptr, 2), 3);
  // Added in the opposite order to that in which they must run.
  cudaGraphNode_t last = add_append(graph, nullptr, 4);
  CK(cudaGraphAddChildGraphNode(&inner, graph, nullptr, 0, child));
  cudaGraphNode_t first = add_append(graph, nullptr, 1);
  CK(cudaGraphAddEmptyNode(&empty, graph, &first, 1));
  const cudaGraphNode_t from[] = {empty, inner}, to[] = {inner, last};
  CK(cudaGraphAddDependencies(graph, from, to, nullptr, 2));
  REFUSED(cudaGraphAddDependencies(graph, from, to, nullptr, 1), cudaErrorInvalidValue);
  add_append(child, nullptr, 9); // The node has its own copy.
  size_t count = 1;
  CK(cudaGraphGetRootNodes(graph, &found, &count));
  EQ(found, first);
  CK(cudaGraphNodeGetDependentNodes(inner, &found, nullptr, &count));
  EQ(found, last);
  CK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EQ(count, 3);
  CK(cudaGraphInstantiate(&exec, graph, 0));
  EQ(run(exec), 1234);

  Append five(5), six(6);
  CK(cudaGraphKernelNodeSetParams(first, &five.parameters));
  EQ(run(exec), 1234);
  CK(cudaGraphExecKernelNodeSetParams(exec, last, &six.parameters));
  EQ(run(exec), 1236);
  cudaKernelNodeParams read;
  CK(cudaGraphKernelNodeGetParams(first, &read));
  cudaKernelNodeAttrValue given = {}, kept = {};
  given.priority = -1;
  CK(cudaGraphKernelNodeSetAttribute(first, cudaKernelNodeAttributePriority, &given));
  CK(cudaGraphKernelNodeGetAttribute(first, cudaKernelNodeAttributePriority, &kept));
  EQ(kept.priority, -1);
  CK(cudaGraphKernelNodeGetAttribute(first, cudaKernelNodeAttributeClusterDimension, &kept));
  EQ(kept.clusterDim.x <= 1, true);
  EQ(*(int *)read.kernelParams[1], 5);
  cudaGraphExecUpdateResultInfo info;
  CK(cudaGraphExecUpdate(exec, graph, &info));
  EQ(run(exec), 5234);
  CK(cudaGraphNodeSetEnabled(exec, first, 0));
  EQ(run(exec), 234);

  CK(cudaGraphClone(&clone, graph));
  CK(cudaGraphNodeFindInClone(&found, last, clone));
  CK(cudaGraphDestroyNode(found));
  REFUSED(cudaGraphExecUpdate(exec, clone, &info), cudaErrorGraphExecUpdateFailure);
  EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
  EQ(run(exec), 234);
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphInstantiate(&exec, clone, 0));
  EQ(run(exec), 523);
  CK(cudaGraphExecDestroy(exec));

  CK(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  REFUSED(cudaGraphInstantiate(&exec, graph, 0), cudaErrorInvalidValue);
  for (cudaGraph_t each : {graph, child, clone})
    CK(cudaGraphDestroy(each));
}

static void memory_nodes() {
  cudaGraph_t graph;
  cudaGraphNode_t node[6];
  cudaGraphExec_t exec;
  CK(cudaGraphCreate(&graph, 0));
  cudaMemAllocNodeParams memory = {};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location = {cudaMemLocationTypeDevice, 0};
  memory.bytesize = 128;
  CK(cudaGraphAddMemAllocNode(&node[0], graph, nullptr, 0, &memory));
  cudaMemsetParams words = {memory.dptr, 0, 0x01020304, 4, 32, 1};
  cudaMemsetParams shorts = {(char *)memory.dptr + 2, 64, 0xabcd, 2, 19, 2};
  CK(cudaGraphAddMemsetNode(&node[1], graph, &node[0], 1, &words));
  CK(cudaGraphAddMemsetNode(&node[2], graph, &node[1], 1, &shorts));
  static unsigned short seen[64];
  static int checks;
  CK(cudaGraphAddMemcpyNode1D(&node[3], graph, &node[2], 1, seen, memory.dptr, sizeof seen,
                              cudaMemcpyDeviceToHost));
  auto check = [](void *) {
    for (int i = 0; i < 64; i++) {
      AT(i, seen[i], i % 32 >= 1 && i % 32 <= 19 ? 0xabcd : i % 2 ? 0x0102 : 0x0304);
      seen[i] = 0;
    }
    checks++;
  };
  cudaHostNodeParams host = {check, nullptr};
  CK(cudaGraphAddHostNode(&node[4], graph, &node[3], 1, &host));
  CK(cudaGraphAddMemFreeNode(&node[5], graph, &node[3], 1, memory.dptr));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaGraphLaunch(exec, stream));
  CK(cudaGraphLaunch(exec, stream));
  CK(cudaGraphExecDestroy(exec));
  CK(cudaStreamSynchronize(stream));
  EQ(checks, 2);
  CK(cudaGraphDestroy(graph));
  unsigned long long bytes;
  CK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &bytes));
  EQ(bytes >= memory.bytesize, true);
  CK(cudaDeviceGraphMemTrim(0));
  CK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes));
  EQ(bytes, 0);
  CK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
  CK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
  EQ(bytes, 0);

  // Memory that a captured graph leaves allocated is the program's to free.
  int *result;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CK(cudaMallocAsync(&result, sizeof(int), stream));
  CK(cudaMemsetAsync(result, 0, sizeof(int), stream));
  append<<<1, 1, 0, stream>>>(result, 8);
  CK(cudaStreamEndCapture(stream, &graph));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaGraphLaunch(exec, stream));
  REFUSED(cudaGraphLaunch(exec, stream), cudaErrorInvalidValue);
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
  CK(cudaStreamSynchronize(stream));
  EQ(download(result, 1)[0], 8);
  CK(cudaFree(result));
}

__device__ int table[2];

static void symbol_and_event_nodes() {
  static int in[2] = {4, 9}, out;
  cudaGraph_t graph;
  cudaGraphNode_t wait, put, get, record;
  cudaGraphExec_t exec;
  cudaEvent_t first, second, found;
  CK(cudaEventCreate(&first));
  CK(cudaEventCreate(&second));
  CK(cudaGraphCreate(&graph, 0));
  CK(cudaGraphAddEventWaitNode(&wait, graph, nullptr, 0, first));
  CK(cudaGraphAddMemcpyNodeToSymbol(&put, graph, &wait, 1, table, in, sizeof in, 0,
                                    cudaMemcpyHostToDevice));
  CK(cudaGraphAddMemcpyNodeFromSymbol(&get, graph, &put, 1, &out, table, sizeof out, 0,
                                      cudaMemcpyDeviceToHost));
  CK(cudaGraphAddEventRecordNode(&record, graph, &get, 1, first));
  CK(cudaGraphEventRecordNodeSetEvent(record, second));
  CK(cudaGraphEventRecordNodeGetEvent(record, &found));
  EQ(found, second);
  CK(cudaGraphInstantiate(&exec, graph, 0));
  for (int round = 0; round < 2; round++) {
    CK(cudaGraphLaunch(exec, stream));
    CK(cudaEventSynchronize(second));
    EQ(out, in[round]);
    CK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, get, &out, table, sizeof out, sizeof out,
                                                  cudaMemcpyDeviceToHost));
  }
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
}

template <class Call>
static void in_capture(int line, cudaError_t code, cudaError_t end, Call call) {
  cudaGraph_t graph;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  same(line, "the call", -1, call(), code);
  same(line, "the end", -1, cudaStreamEndCapture(stream, &graph), end);
  same(line, "a graph", -1, graph != nullptr, end == cudaSuccess);
  if (graph)
    CK(cudaGraphDestroy(graph));
  cudaGetLastError();
}
#define IN_CAPTURE(code, end, ...) in_capture(__LINE__, code, end, [&] { return __VA_ARGS__; })

static void capture_rules() {
  constexpr auto SPOILED = cudaErrorStreamCaptureInvalidated,
                 UNSUPPORTED = cudaErrorStreamCaptureUnsupported;
  cudaStream_t other;
  cudaEvent_t event;
  cudaGraph_t graph;
  void *pointer;
  CK(cudaStreamCreate(&other));
  CK(cudaEventCreate(&event));
  CK(cudaEventRecord(event, other));
  REFUSED(cudaStreamEndCapture(stream, &graph), cudaErrorIllegalState);
  REFUSED(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal), UNSUPPORTED);
  IN_CAPTURE(UNSUPPORTED, SPOILED, cudaMalloc(&pointer, 4));
  IN_CAPTURE(UNSUPPORTED, SPOILED, cudaDeviceSynchronize());
  IN_CAPTURE(UNSUPPORTED, SPOILED, cudaStreamSynchronize(stream));
  IN_CAPTURE(UNSUPPORTED, SPOILED, cudaStreamSynchronize(other));
  IN_CAPTURE(cudaErrorStreamCaptureImplicit, SPOILED,
             cudaMemsetAsync(value, 0, 4, cudaStreamLegacy));
  IN_CAPTURE(cudaErrorIllegalState, cudaSuccess,
             cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  IN_CAPTURE(cudaErrorInvalidValue, cudaSuccess,
             cudaMemcpyAsync(value, &pointer, 8, cudaMemcpyHostToDevice, stream));
  IN_CAPTURE(cudaErrorStreamCaptureIsolation, SPOILED, cudaStreamWaitEvent(stream, event));
  IN_CAPTURE(cudaErrorCapturedEvent, SPOILED, cudaEventRecord(event, stream),
             cudaEventQuery(event));
  IN_CAPTURE(cudaSuccess, cudaErrorStreamCaptureUnjoined, cudaEventRecord(event, stream),
             cudaStreamWaitEvent(other, event), cudaMemsetAsync(value, 0, 4, other));
  REFUSED(cudaEventSynchronize(event), cudaErrorInvalidValue);
}

// This file is built with per-thread default streams, so the null stream can be captured.
static void null_stream() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeThreadLocal));
  append<<<1, 1>>>(value, 7);
  int digit = 3;
  void *arguments[] = {&value, &digit};
  CK(cudaLaunchKernel(append, 1, 1, arguments));
  CK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaMemset(value, 0, sizeof(int)));
  CK(cudaGraphLaunch(exec, nullptr));
  int seen;
  CK(cudaMemcpy(&seen, value, sizeof seen, cudaMemcpyDeviceToHost));
  EQ(seen, 73);
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
}

// A stream that is held up must not hold up another, nor the thread that fills it.
static void independence() {
  static std::atomic<bool> open;
  cudaStream_t held, unheld;
  CK(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&unheld, cudaStreamNonBlocking));
  int *pair = upload(std::vector<int>{0, 1}), four = 4, seen;
  CK(cudaDeviceSynchronize());
  CK(cudaLaunchHostFunc(
      held,
      [](void *) {
        while (!open)
          std::this_thread::yield();
      },
      nullptr));
  CK(cudaMemcpyAsync(pair, &four, sizeof four, cudaMemcpyHostToDevice, held));
  append<<<1, 1, 0, held>>>(pair, 5);
  append<<<1, 1, 0, unheld>>>(pair + 1, 2);
  CK(cudaMemcpyAsync(&seen, pair + 1, sizeof seen, cudaMemcpyDeviceToHost, unheld));
  CK(cudaStreamSynchronize(unheld));
  EQ(seen, 12);
  EQ(cudaStreamQuery(held), cudaErrorNotReady);
  open = true;
  CK(cudaStreamSynchronize(held));
  EQ(download(pair, 1)[0], 45);
}

int main() {
  value = upload(std::vector<int>(1));
  CK(cudaStreamCreate(&stream));
  nodes_and_updates();
  memory_nodes();
  symbol_and_event_nodes();
  capture_rules();
  null_stream();
  independence();
  return verdict();
}
