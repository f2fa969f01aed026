// Arguments, pointers and arrays lie where CUDA programs count on finding them.
#include "../support/check.cuh"

using u64 = unsigned long long;

struct Two {
  long long a, b;
};
struct One {
  char c;
};
struct alignas(16) Aligned {
  long long a, b;
};

__global__ void receive(char x, Two first, One one, Two second, char y, Aligned last,
                        long long *out) {
  long long all[] = {x, first.a, first.b, one.c, second.a, second.b, y, last.a, last.b};
  for (int i = 0; i < 9; i++)
    out[i] = all[i];
}

static void structs_in_a_row() {
  long long *out = upload(std::vector<long long>(9));
  receive<<<1, 1>>>(1, Two{2, 3}, One{4}, Two{5, 6}, 7, Aligned{8, 9}, out);
  auto got = download(out, 9);
  for (int i = 0; i < 9; i++)
    expect("argument", i, got[i], i + 1);
}

// Every thread reads the parameter through the first one's address for it.
// NOLINTBEGIN(clang-analyzer-core.*): it knows nothing of threads, or of how long shared memory
// lives.
__global__ void share_parameter(const __grid_constant__ Two two, long long *out) {
  __shared__ const Two *volatile first;
  if (!threadIdx.x)
    first = &two;
  __syncthreads();
  out[threadIdx.x] = first->b + (first == &two);
}
// NOLINTEND(clang-analyzer-core.*)

static void a_grid_constant_has_one_address() {
  long long *out = upload(std::vector<long long>(64));
  share_parameter<<<1, 64>>>(Two{1, 20}, out);
  expect("last thread", 63, download(out, 64)[63], 21);
}

struct Node {
  Node *next;
};

// A lock-free stack in shared memory, with a counter in the top 16 bits of its head.
__global__ void push_all(int *out) {
  __shared__ Node node[32];
  __shared__ u64 head;
  if (!threadIdx.x)
    head = 0;
  __syncthreads();
  u64 old = 0, expected;
  do {
    expected = old;
    node[threadIdx.x].next = (Node *)(expected & 0xffffffffffff);
    old = atomicCAS(&head, expected, (u64)&node[threadIdx.x] | ((expected >> 48) + 1) << 48);
  } while (old != expected);
  __syncthreads();
  if (threadIdx.x)
    return;
  out[0] = head >> 48;
  for (Node *at = (Node *)(head & 0xffffffffffff); at; at = at->next)
    out[1]++;
}

// Pointers into all three spaces carry a tag, and lose it by a mask or by a signed shift.
__global__ void untag(int *out, unsigned tag) {
  __shared__ int near[4];
  int own[4] = {};
  near[1] = 10, own[tag % 4] = 20, out[2] = 30;
  volatile u64 tagged[] = {(u64)(near + 1), (u64)(own + tag % 4), (u64)(out + 2)};
  for (int i = 0; i < 3; i++) {
    tagged[i] = tagged[i] | (u64)tag << 48;
    out[0] += *(int *)(tagged[i] & 0xffffffffffff) + (tagged[i] >> 48 == tag);
    out[1] += *(int *)((long long)(tagged[i] << 16) >> 16);
  }
  int *volatile marked = (int *)((u64)near | 1ULL << 63);
  out[3] = ((u64)marked >> 63) + ((int *)((u64)marked << 1 >> 1))[1];
}

static void tags_in_the_top_bits() {
  int *out = upload(std::vector<int>(4));
  untag<<<1, 1>>>(out, 0xc001);
  auto got = download(out, 4);
  expect("masked", 0, got[0], 63);
  expect("shifted", 0, got[1], 60);
  expect("marked", 0, got[3], 11);
  CK(cudaMemset(out, 0, 8));
  push_all<<<1, 32>>>(out);
  const cudaError_t error = cudaGetLastError();
  if (error == cudaErrorNoKernelImageForDevice) // The device has no 64-bit atomics.
    return;
  CK(error);
  got = download(out, 2);
  expect("pushes", 0, got[0], 32);
  expect("nodes", 0, got[1], 32);
}

__device__ int misalignment(const void *pointer, unsigned alignment) {
  volatile size_t address = (size_t)pointer;
  return address % alignment;
}

__device__ __noinline__ int recurse(int depth) {
  __align__(64) char own[64];
  return depth ? recurse(depth - 1) + misalignment(own, 64) + recurse(depth - 1) : 0;
}

__global__ void align(int *out, int zero, int bytes) {
  extern __shared__ __align__(1024) char tile[];
  __shared__ char before[3];
  __shared__ __align__(512) char fixed[512];
  __align__(1024) char own[256];
  own[zero] = 3;
  before[zero] = 1, fixed[511 + zero] = 2;
  for (int i = 0; i < bytes; i++)
    tile[i] = 4;
  __syncthreads();
  out[0] = misalignment(tile, 1024);
  out[1] = misalignment(fixed, 512);
  atomicOr(&out[2], misalignment(own, 1024) + own[bytes - 2048] - 3);
  out[3] = recurse(zero + 2);
  out[4] = before[0] + fixed[511] + tile[bytes - 1] - 7;
}

static void large_alignments() {
  int *out = upload(std::vector<int>{-1, -1, 0, -1, -1});
  align<<<1, 40, 2048>>>(out, 0, 2048);
  auto got = download(out, 5);
  for (int i = 0; i < 5; i++)
    expect("misalignment", i, got[i], 0);
}

__device__ void fill(int *array, int value, int n) {
  for (int i = 0; i < n; i++)
    array[i] = value + i;
}

__device__ __noinline__ int last_of(int value, int n) {
  int array[256];
  fill(array, value, n);
  return array[n - 1];
}

// `outer` is in use during each call, and the arrays of the calls are never in use together.
__global__ void share_arrays(int *out, int n) {
  int outer[256];
  fill(outer, 1000, n);
  for (int i = 0; i < n; i++) {
    int inner[200];
    fill(inner, last_of(i, n), n);
    *out += last_of(100, n) + last_of(200, n) + inner[i] + outer[i];
  }
}

static void arrays_share_space() {
  int *out = upload(std::vector<int>(1));
  share_arrays<<<1, 1>>>(out, 3);
  expect("sum", 0, download(out, 1)[0], 3 * (102 + 202 + 2 + 1000) + 3 * 3);
  cudaFuncAttributes attributes;
  CK(cudaFuncGetAttributes(&attributes, share_arrays));
  expect("at most three arrays", 0, attributes.localSizeBytes <= 3 * 1024, true);
}

__device__ void *volatile kept;

// Small blocks that stay, between large ones that go, must not cut the heap to pieces.
__global__ void scatter(int *out) {
  for (int i = 0; i < 64; i++) {
    kept = malloc(16);
    free(kept = malloc(256 << 10));
    if (i % 2)
      kept = malloc(3000);
  }
  for (int i = 0; i < 3; i++)
    *out += (kept = malloc(1 << 20)) != nullptr;
}

static void heap_stays_whole() {
  int *out = upload(std::vector<int>(1));
  scatter<<<1, 1>>>(out);
  expect("large blocks", 0, download(out, 1)[0], 3);
}

int main() {
  structs_in_a_row();
  a_grid_constant_has_one_address();
  tags_in_the_top_bits();
  large_alignments();
  arrays_share_space();
  heap_stays_whole();
  return verdict();
}
