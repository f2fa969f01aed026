// A graph's branches run side by side, keep every edge, and stay in their stream's order.
#include "../support/check.cuh"

#include <atomic>
#include <chrono>
#include <thread>

enum { NODES = 60, WIDTH = 32 };

// Each node's row is a hash of its own old value and of those of the nodes that it depends on.
__host__ __device__ unsigned hash(unsigned value, int steps) {
  for (int step = 0; step < steps; step++)
    value = (value ^ value >> 15) * 2654435761U + step;
  return value;
}

__global__ void mix(unsigned *rows, int own, int first, int second, int steps) {
  unsigned *column = rows + threadIdx.x;
  column[own * WIDTH] =
      hash(column[own * WIDTH] + column[first * WIDTH] + 3 * column[second * WIDTH], steps);
}

static void keeps_edges(cudaStream_t stream, unsigned seed) {
  std::vector<unsigned> want(size_t(NODES) * WIDTH);
  unsigned *rows = upload(want);
  cudaGraph_t graph, parent;
  cudaGraphNode_t nodes[NODES];
  int inputs[NODES][3];
  CK(cudaGraphCreate(&graph, 0));
  for (int own = 0; own < NODES; own++) {
    // A node that names itself has no such edge.
    auto draw = [&](unsigned below) { return int((seed = hash(seed, 3)) % below); };
    int *input = inputs[own];
    input[0] = draw(2) && own ? own - 1 : draw(own + 1), input[1] = draw(3) ? own : draw(own + 1);
    input[2] = draw(4) ? 2 : 20000;
    std::vector<cudaGraphNode_t> before;
    for (int i = 0; i < 2; i++)
      if (input[i] != own && (!i || input[1] != input[0]))
        before.push_back(nodes[input[i]]);
    void *arguments[] = {&rows, &own, input, input + 1, input + 2};
    const cudaKernelNodeParams kernel = {(void *)mix, 1, WIDTH, 0, arguments, nullptr};
    CK(cudaGraphAddKernelNode(&nodes[own], graph, before.data(), before.size(), &kernel));
  }
  cudaGraphExec_t plain, nested;
  CK(cudaGraphCreate(&parent, 0));
  CK(cudaGraphAddChildGraphNode(nodes, parent, nullptr, 0, graph));
  CK(cudaGraphInstantiate(&plain, graph, 0));
  CK(cudaGraphInstantiate(&nested, parent, 0));

  auto on_host = [&](int own, int first, int second, int steps) {
    for (unsigned *column = want.data(); column < &want[WIDTH]; column++)
      column[own * WIDTH] =
          hash(column[own * WIDTH] + column[first * WIDTH] + 3 * column[second * WIDTH], steps);
  };
  for (int round = 0; round < 3; round++) {
    for (int own = 0; own < NODES; own++) {
      mix<<<1, WIDTH, 0, stream>>>(rows, own, NODES - 1 - own, own, 500);
      on_host(own, NODES - 1 - own, own, 500);
    }
    CK(cudaGraphLaunch(round % 2 ? nested : plain, stream));
    for (int own = 0; own < NODES; own++)
      on_host(own, inputs[own][0], inputs[own][1], inputs[own][2]);
  }
  CK(cudaGraphExecDestroy(plain));
  CK(cudaGraphExecDestroy(nested));
  std::vector<unsigned> got(want.size());
  CK(cudaMemcpyAsync(got.data(), rows, got.size() * sizeof got[0], cudaMemcpyDeviceToHost, stream));
  CK(cudaStreamSynchronize(stream));
  for (size_t i = 0; i < want.size(); i++)
    AT(i, got[i], want[i]);
  CK(cudaGraphDestroy(graph));
  CK(cudaGraphDestroy(parent));
}

__global__ void raise_flag(unsigned *flag, int steps) { *flag = hash(1, steps) | 1; }

// A host function in the first branch sees what a kernel in the second writes.
static void overlaps(cudaStream_t stream) {
  static std::atomic<bool> seen;
  unsigned *flag;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  CK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0, seen = false;
  auto watch = [](void *data) {
    for (int tries = 0; tries < 20000 && !(seen = *(volatile unsigned *)data); tries++)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  unsigned *word = upload(std::vector<unsigned>(1));
  int steps = 10;
  void *arguments[] = {&word, &steps};
  const cudaHostNodeParams host = {watch, flag};
  const cudaKernelNodeParams kernel = {(void *)raise_flag, 1, 1, 0, arguments, nullptr};
  CK(cudaGraphCreate(&graph, 0));
  CK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  CK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  CK(cudaGraphAddMemcpyNode1D(&node, graph, &node, 1, flag, word, sizeof *flag,
                              cudaMemcpyDeviceToHost));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaGraphLaunch(exec, stream));
  CK(cudaStreamSynchronize(stream));
  EQ(seen.load(), true);
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
  CK(cudaFreeHost(flag));
}

int main() {
  for (unsigned seed = 1; seed <= 3; seed++) {
    cudaStream_t stream = nullptr;
    if (seed > 1)
      CK(cudaStreamCreateWithFlags(&stream, seed - 2));
    keeps_edges(stream, seed);
    overlaps(stream);
    if (seed == 2)
      CK(cudaDeviceReset());
  }
  return verdict();
}
