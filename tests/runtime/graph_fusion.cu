// A graph's rows of small kernels, which may run as one launch, give what the same launches give:
// with every kind of argument, threads that leave early, and nodes that are changed or disabled.
#include "../support/check.cuh"

enum { N = 96, ROUNDS = 30 };

struct Step {
  const unsigned *from;
  short shift;
  double factor;
};

__device__ unsigned total;

// Each thread reads what another wrote in the launch before.
__global__ void mix(const unsigned *__restrict__ in, unsigned *__restrict__ out, float factor,
                    signed char shift, bool twice) {
  out[threadIdx.x] = in[N - 1 - threadIdx.x] * unsigned(factor) * (twice ? 2 : 1) + shift;
}

__global__ void turn(Step step, unsigned *out, double more, int count) {
  if (threadIdx.x >= count)
    return;
  out[threadIdx.x] += step.from[(threadIdx.x + step.shift) % N] * unsigned(step.factor + more);
  atomicAdd(&total, out[threadIdx.x]);
}

__global__ void nothing() {}

__global__ void reverse(unsigned *data) {
  const unsigned other = data[N - 1 - threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = other;
}

// The same across blocks, in a grid of two dimensions.
__global__ void spread(const unsigned *__restrict__ in, unsigned *__restrict__ out) {
  const unsigned i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  out[i] = in[(i + 37) % N] * 3 + in[N - 1 - i] + i;
}

static unsigned *a, *b;
static cudaStream_t stream;

static void launch_all(float factor, bool with_first) {
  for (int round = 0; round < ROUNDS; round++) {
    if (round || with_first)
      mix<<<1, N, 0, stream>>>(a, b, factor + float(round), -3, round % 7 == 0);
    turn<<<1, N, 0, stream>>>({b, short(round), 1.5}, a, 1.5, N - round);
    nothing<<<1, N, 0, stream>>>();
    if (round == 20)
      reverse<<<1, N, 0, stream>>>(a);
    if (round == 25)
      turn<<<1, 32, 0, stream>>>({b, 40, 5}, a, 0, N);
  }
  for (int round = 0; round < 5; round++)
    nothing<<<1, 1, 0, stream>>>();
  for (int round = 0; round < 2 * ROUNDS; round++)
    spread<<<dim3(4, 3), N / 12, 0, stream>>>(round % 2 ? b : a, round % 2 ? a : b);
}

template <class Work> static std::vector<unsigned> result_of(Work work) {
  CK(cudaMemset(a, 1, N * sizeof *a));
  CK(cudaMemset(b, 2, N * sizeof *b));
  CK(cudaMemcpyToSymbol(total, a, sizeof total, 0, cudaMemcpyDeviceToDevice));
  work();
  auto values = download(a, N);
  CK(cudaMemcpyFromSymbol(&values.emplace_back(), total, sizeof total));
  return values;
}

static cudaGraph_t captured(float factor) {
  cudaGraph_t graph;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_all(factor, true);
  CK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

int main() {
  a = upload(std::vector<unsigned>(N)), b = upload(std::vector<unsigned>(N));
  CK(cudaStreamCreate(&stream));
  cudaGraph_t graph = captured(3);
  cudaGraphExec_t executable;
  CK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  auto compare = [&](const char *what, float factor, bool with_first) {
    const auto got = result_of([&] { CK(cudaGraphLaunch(executable, stream)); });
    const auto want = result_of([&] { launch_all(factor, with_first); });
    for (size_t i = 0; i < want.size(); i++)
      expect(what, i, got[i], want[i]);
  };
  compare("as captured", 3, true);

  cudaGraphExecUpdateResultInfo info;
  CK(cudaGraphExecUpdate(executable, captured(8), &info));
  compare("updated", 8, true);

  cudaGraphNode_t root;
  size_t count = 1;
  CK(cudaGraphGetRootNodes(graph, &root, &count));
  CK(cudaGraphNodeSetEnabled(executable, root, 0));
  compare("without its first node", 8, false);
  return verdict();
}
