// Kernels reach pinned, managed and registered memory on every device, by any pointer into it, and
// memory may be freed while kernels that do not use it are queued.
#include "../support/check.cuh"

#include <atomic>

__global__ void add(int *values, int first, int amount) {
  values[first + int(threadIdx.x)] += amount;
}

struct Node {
  Node *next;
  int *value;
};
__global__ void walk(const Node *node) {
  for (; node; node = node->next)
    *node->value *= 2;
}

__managed__ int counter = 5;
__global__ void count() { atomicAdd(&counter, 1); }

static void host_memory() {
  int *pinned, *large, *plain = new int[2]{8, 9}, *alias, *on_device = upload(std::vector<int>{3});
  Node *nodes;
  CK(cudaMallocHost(&pinned, sizeof(int)));
  CK(cudaMallocHost(&large, 20 << 20));
  CK(cudaMallocManaged(&nodes, 4 * sizeof *nodes));
  CK(cudaHostRegister(plain, 2 * sizeof(int), cudaHostRegisterMapped));
  CK(cudaHostGetDevicePointer(&alias, plain, 0));
  *pinned = 1, large[1 << 22] = 2;
  add<<<1, 1>>>(pinned, 0, 6);
  add<<<1, 1>>>(large, 1 << 22, 10);
  nodes[0] = {nodes + 1, pinned}, nodes[1] = {nodes + 2, on_device};
  nodes[2] = {nodes + 3, alias + 1}, nodes[3] = {nullptr, large + (1 << 22)};
  walk<<<1, 1>>>(nodes);
  count<<<1, 3>>>();
  CK(cudaDeviceSynchronize());
  const int got[] = {*pinned, download(on_device, 1)[0], plain[0], plain[1], large[1 << 22],
                     counter};
  const int want[] = {14, 6, 8, 18, 24, 8};
  for (int i = 0; i < 6; i++)
    expect("host memory", i, got[i], want[i]);
}

// Two streams and the host each change their own words of one allocation. Copies keep their place
// among the kernels.
static void shared_allocation() {
  const int rounds = 50;
  int *words, *source = upload(std::vector<int>{100});
  CK(cudaMallocManaged(&words, 4 * sizeof(int)));
  CK(cudaMemset(words, 0, 4 * sizeof(int)));
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CK(cudaDeviceSynchronize());
  for (int round = 0; round < rounds; round++) {
    add<<<1, 1, 0, streams[0]>>>(words, 0, 1);
    add<<<1, 1, 0, streams[1]>>>(words, 2, 2);
    words[1] += 3;
  }
  CK(cudaMemcpyAsync(words + 3, source, sizeof(int), cudaMemcpyDefault, streams[0]));
  add<<<1, 1, 0, streams[0]>>>(words, 3, 1);
  CK(cudaMemcpyAsync(source, words + 3, sizeof(int), cudaMemcpyDefault, streams[0]));
  CK(cudaDeviceSynchronize());
  const int want[] = {rounds, 3 * rounds, 2 * rounds, 101};
  for (int i = 0; i < 4; i++)
    expect("words", i, words[i], want[i]);
  expect("copied back", 0, download(source, 1)[0], 101);
}

// A slab of a large domain is indexed by its global index.
static void shifted_base() {
  const int first = 50 << 20;
  int *slab = upload(std::vector<int>(32, 1));
  add<<<1, 32>>>(slab - first, first, 4);
  expect("shifted", 5, download(slab, 32)[5], 5);
}

static void free_beside_queued_kernel() {
  static std::atomic<bool> go;
  cudaStream_t held, other;
  cudaEvent_t freed;
  CK(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  CK(cudaEventCreate(&freed));
  int *flag = upload(std::vector<int>(1));
  void *blocks[20];
  add<<<1, 1, 0, held>>>(flag, 0, 1);
  for (void *&block : blocks)
    CK(cudaMallocAsync(&block, 20 << 20, other));
  CK(cudaDeviceSynchronize());
  CK(cudaLaunchHostFunc(
      held,
      [](void *) {
        while (!go)
          continue;
      },
      nullptr));
  add<<<1, 1, 0, held>>>(flag, 0, 1);
  for (void *block : blocks)
    CK(cudaFreeAsync(block, other));
  CK(cudaEventRecord(freed, other));
  CK(cudaEventSynchronize(freed));
  go = true;
  CK(cudaDeviceSynchronize());
  expect("flag", 0, download(flag, 1)[0], 2);
}

int main() {
  host_memory();
  shared_allocation();
  shifted_base();
  free_beside_queued_kernel();
  return verdict();
}
