// Launches from device code: recursion, streams and events, tail launches, errors, the limit on
// pending launches, and the runtime's other calls.
#include "../support/check.cuh"

#include <cstring>

constexpr int N = 512;

__global__ void scale(int *v, int by) { v[threadIdx.x] *= by; }
template <class T> __global__ void add(T *v, T what) { v[threadIdx.x] += what; }

__global__ void split(int *v, int n, int depth) {
  if (n > 64) {
    split<<<1, 2, 0, cudaStreamFireAndForget>>>(v + threadIdx.x * n / 2, n / 2, depth + 1);
  } else {
    int *mine = v + threadIdx.x * n / 2;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    scale<<<1, n / 2, 0, stream>>>(mine, 5);
    add<<<1, n / 2, 0, stream>>>(mine, depth);
    cudaStreamDestroy(stream);
  }
}

__global__ void total(const int *v, int *sum) { atomicAdd(sum, v[threadIdx.x]); }

__global__ void root(int *v, int *sum) {
  total<<<1, N, 0, cudaStreamTailLaunch>>>(v, sum);
  scale<<<1, 1, 0, cudaStreamTailLaunch>>>(sum, 2);
  split<<<1, 2>>>(v, N, 0);
}

static void check_tree() {
  std::vector<int> values(N);
  for (int i = 0; i < N; i++)
    values[i] = i;
  int *v = upload(values), *sum = upload(std::vector<int>(1)), want = 0;
  root<<<1, 1>>>(v, sum);
  add<<<1, 1>>>(sum, 7);
  values = download(v, N);
  for (int i = 0; i < N; i++) {
    expect("tree", i, values[i], i * 5 + 3);
    want += i * 5 + 3;
  }
  expect("after the tree", 0, download(sum, 1)[0], 2 * want + 7);
}

struct alignas(16) Mixed {
  char tag;
  long long weight;
  int *out;
};

// Grids of many shapes share a launch, and each must still see its own.
__global__ void place(bool odd, Mixed mixed, short extra) {
  extern __shared__ int room[];
  room[threadIdx.x] = mixed.tag + extra + odd;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(mixed.out, (int)mixed.weight * (blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z) +
                             1000 * gridDim.y + room[1]);
}

__device__ __noinline__ int row_below(int depth) {
  return depth > 0 ? row_below(depth - 1) + row_below(depth - 2) : blockIdx.y;
}
__global__ void place_from_below(int *out, int depth) { atomicAdd(out, row_below(depth)); }

#define LAUNCH(kernel, grid, ...) kernel<<<grid, 1, 0, cudaStreamPerThread>>>(__VA_ARGS__)
__device__ void (*chosen)(int *, int) = place_from_below;

__global__ void shapes(int *out) {
  int me = threadIdx.x;
  place<<<dim3(2, me % 3 + 1, me / 3 + 1), 2, 8, cudaStreamFireAndForget>>>(
      me % 2, Mixed{3, me, out + me}, 4);
  LAUNCH(chosen, dim3(1, me + 1), out + 6 + me, 2);
}

static void check_shapes() {
  int *out = upload(std::vector<int>(12));
  shapes<<<1, 6>>>(out);
  auto got = download(out, 12);
  for (int me = 0; me < 6; me++) {
    int want = 0, rows = me % 3 + 1;
    for (int block = 0; block < 2 * rows * (me / 3 + 1); block++)
      want += me * (block % 2 + block / 2 % rows * 10 + block / 2 / rows * 100) + 1000 * rows + 7 +
              me % 2;
    expect("shapes", me, got[me], want);
    expect("a block's index in a call", me, got[6 + me], 3 * me * (me + 1) / 2);
  }
}

__global__ void slowly(int *v, int depth) {
  if (depth)
    slowly<<<1, 1>>>(v, depth - 1);
  else
    v[0] += 1;
}
__global__ void release(int *memory) { cudaFree(memory); }

// v[0] = 1 deep in one stream. The other waits, and moves it by way of the heap to v[1] and v[2].
__global__ void calls(int *v, int *facts) {
  cudaStream_t first, second;
  cudaEvent_t event;
  int *heap, device;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaMalloc(&heap, 8);
  heap[1] = 0;
  slowly<<<1, 1, 0, first>>>(v, 5);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  cudaMemsetAsync(heap, 2, 7, second);
  cudaMemcpyAsync(heap, v, 4, cudaMemcpyDeviceToDevice, second);
  cudaMemcpy2DAsync(v + 1, 4, heap, 4, 4, 2, cudaMemcpyDeviceToDevice, second);
  release<<<1, 1, 0, second>>>(heap);
  cudaEventDestroy(event);
  *facts++ = cudaGetLastError();

  size_t limit;
  cudaFuncAttributes attributes;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(facts++, cudaDevAttrWarpSize, device);
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  *facts++ = (int)limit;
  *facts++ = cudaFuncGetAttributes(&attributes, scale) ? -1 : attributes.maxThreadsPerBlock >= 256;
  scale<<<1, 2000>>>(v, 0);
  *facts++ = cudaPeekAtLastError();
  memcpy(facts + 1, cudaGetErrorString(cudaGetLastError()), 8);
  *facts = cudaGetLastError();
}

static void check_calls() {
  int *v = upload(std::vector<int>(3)), *facts = upload(std::vector<int>(8));
  calls<<<1, 1>>>(v, facts);
  auto got = download(facts, 8);
  const int want[] = {cudaSuccess, 32, 2048, 1, cudaErrorInvalidConfiguration, cudaSuccess};
  for (int i = 0; i < 6; i++)
    expect("facts", i, got[i], want[i]);
  expect("the error's text", 0, memcmp(&got[6], "invalid ", 8), 0);
  got = download(v, 3);
  expect("moved", 1, got[1], 1);
  // CUDA 13.0 on an H100 reports success for a fill from device code, and does not do it.
  expect("filled", 2, got[2], 0x020202);
}

// Tail launches cannot start before their parent ends, so all are pending at once.
__global__ void flood(int *counts) {
  total<<<1, 1, 0, cudaStreamTailLaunch>>>(counts, counts + 1);
  cudaError_t error = cudaGetLastError();
  atomicAdd(counts + (!error ? 2 : error == cudaErrorLaunchPendingCountExceeded ? 3 : 4), 1);
}

static void check_limit(int limit, bool passed) {
  CK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, limit));
  int *counts = upload(std::vector<int>{1, 0, 0, 0, 0});
  flood<<<3, 100>>>(counts);
  auto got = download(counts, 5);
  expect("each accepted launch ran", limit, got[1], got[2]);
  expect("the rest were told why", limit, got[2] + got[3], 300);
  expect("some were refused", limit, got[3] > 0, passed);
}

__global__ void loop(int *counts) {
  for (int i = 0; i < 3000; i++)
    total<<<1, 1>>>(counts, counts + 1);
  counts[2] = cudaGetLastError();
}

// One thread's launches are no flood, however many they are.
static void check_loop() {
  int *counts = upload(std::vector<int>{1, 0, -1});
  loop<<<1, 1>>>(counts);
  auto got = download(counts, 3);
  expect("launches in a loop", 0, got[1], 3000);
  expect("their error", 0, got[2], cudaSuccess);
}

int main() {
  check_tree();
  check_shapes();
  check_calls();
  check_loop();
  check_limit(64, true);
  check_limit(1024, false);
  return verdict();
}
