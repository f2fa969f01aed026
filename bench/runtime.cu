// Runtime speed: graphs, copies, fills and allocations, each checked.
// Usage: runtime [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#include <string>

__global__ void count(unsigned *counter) { counter[blockIdx.x * blockDim.x + threadIdx.x]++; }

__global__ void churn(unsigned *counter, int steps) {
  unsigned value = *counter;
  for (int step = 0; step < steps; step++)
    value = (value ^ value >> 15) * 2654435761U;
  *counter += value != 7 ? 1 : 2;
}

// Four chains of five kernels that each leave most of the device idle.
static void run_branches() {
  DeviceArray<unsigned> counters{std::vector<unsigned>(4)};
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t node = nullptr;
  unsigned launches = 0;
  int steps = 10000;
  CHECK(cudaGraphCreate(&graph, 0));
  for (int i = 0; i < 20; i++) {
    unsigned *counter = counters.ptr + i / 5;
    void *arguments[] = {&counter, &steps};
    const cudaKernelNodeParams kernel = {(void *)churn, 1, 1, 0, arguments, nullptr};
    const cudaGraphNode_t before = node;
    CHECK(cudaGraphAddKernelNode(&node, graph, &before, i % 5 != 0, &kernel));
  }
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  const double us =
      median_us(5, [&] { CHECK(cudaGraphLaunch(executable, nullptr)), launches += 5; });
  report("graph_of_4_branches", us, counters.read() == std::vector<unsigned>(4, launches));
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
}

static void run_graph(int blocks, int threads, const std::string &suffix) {
  DeviceArray<unsigned> counter{std::vector<unsigned>(size_t(blocks) * threads)};
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  unsigned launches = 0;
  auto hundred = [&] {
    for (int i = 0; i < 100; i++)
      count<<<blocks, threads, 0, stream>>>(counter.ptr);
  };
  CHECK(cudaStreamCreate(&stream));
  double us = median_us(20, [&] { hundred(), launches += 100; });
  report(("100_launches" + suffix).c_str(), us, counter.read().back() == launches);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  hundred();
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  us = median_us(20, [&] { CHECK(cudaGraphLaunch(executable, stream)), launches += 100; });
  report(("graph_of_100" + suffix).c_str(), us, counter.read().back() == launches);
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaStreamDestroy(stream));
}

static void run_copies(const char *to_name, const char *from_name, char *host, size_t bytes,
                       int calls) {
  DeviceArray<char> device(bytes);
  for (size_t i = 0; i < bytes; i++)
    host[i] = i * 31 + (i >> 13);
  std::vector<char> want(host, host + bytes);
  double us =
      median_us(calls, [&] { CHECK(cudaMemcpy(device.ptr, host, bytes, cudaMemcpyHostToDevice)); });
  report(to_name, us, device.read() == want);
  memset(host, 0, bytes);
  us =
      median_us(calls, [&] { CHECK(cudaMemcpy(host, device.ptr, bytes, cudaMemcpyDeviceToHost)); });
  report(from_name, us, !memcmp(host, want.data(), bytes));
}

__global__ void increment(int *data) { data[blockIdx.x * 256 + threadIdx.x]++; }

// Upload, compute and download in 16 chunks over 4 streams: all three should overlap.
static void run_pipeline(int *pinned, size_t n) {
  DeviceArray<int> device(n);
  cudaStream_t streams[4];
  for (auto &s : streams)
    CHECK(cudaStreamCreate(&s));
  for (size_t i = 0; i < n; i++)
    pinned[i] = i;
  size_t chunk = n / 16, passes = 0;
  double us = median_us(1, [&] {
    for (size_t at = 0; at < n; at += chunk) {
      cudaStream_t s = streams[at / chunk % 4];
      CHECK(cudaMemcpyAsync(device.ptr + at, pinned + at, chunk * sizeof(int),
                            cudaMemcpyHostToDevice, s));
      increment<<<chunk / 256, 256, 0, s>>>(device.ptr + at);
      CHECK(cudaMemcpyAsync(pinned + at, device.ptr + at, chunk * sizeof(int),
                            cudaMemcpyDeviceToHost, s));
    }
    passes++;
  });
  bool ok = true;
  for (size_t i = 0; i < n; i++)
    ok &= pinned[i] == (int)(i + passes);
  report("stream_pipeline", us, ok);
  for (auto s : streams)
    CHECK(cudaStreamDestroy(s));
}

static void run_device_memory(size_t bytes) {
  DeviceArray<char> a(bytes), b(bytes);
  double us = median_us(4, [&] { CHECK(cudaMemset(a.ptr, 0x5a, bytes)); });
  report("memset", us, a.read() == std::vector<char>(bytes, 0x5a));
  us = median_us(4, [&] { CHECK(cudaMemcpy(b.ptr, a.ptr, bytes, cudaMemcpyDeviceToDevice)); });
  report("device_to_device", us, b.read() == std::vector<char>(bytes, 0x5a));
  bool aligned = true;
  us = median_us(50, [&] {
    DeviceArray<char> scratch(4 << 20);
    aligned &= (size_t)scratch.ptr % 256 == 0;
  });
  report("malloc_and_free", us, aligned);
}

int main(int argc, char **argv) {
  size_t bytes = (wants_small_sizes(argc, argv) ? 32 : 256) << 20;
  run_graph(1, 1, "");
  run_graph(16, 256, "_x16");
  run_graph(512, 256, "_x512");
  run_branches();
  std::vector<char> pageable(bytes);
  char *pinned;
  CHECK(cudaMallocHost((void **)&pinned, bytes));
  run_copies("pageable_to_device", "device_to_pageable", pageable.data(), bytes, 1);
  run_copies("pinned_to_device", "device_to_pinned", pinned, bytes, 1);
  run_copies("4k_to_device", "device_to_4k", pageable.data(), 4096, 500);
  run_pipeline((int *)pinned, bytes / sizeof(int));
  CHECK(cudaFreeHost(pinned));
  run_device_memory(bytes);
  return wrong_results != 0;
}
