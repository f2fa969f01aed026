// Habits that nvcc accepts, and that need a flag or a repair here. Each must keep nvcc's meaning.
// clang-format off
#include "../support/check.cuh"

#include <cuda.h>
#include <inttypes.h>

#if !defined(__CUDACC__) || !defined(__NVCC__) || !defined(__DRIVER_TYPES_H__) || \
    __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 != CUDART_VERSION
#error "a macro that programs test is missing"
#endif

class texture {};
static inline uint64_t __rdtsc() { return 7; }

__device__ inline const char *never_called() { return cudaGetErrorString(cudaGetLastError()); }
auto *describe_error = cudaGetErrorString;

template <class T> struct Pair {
  T first, second;
  __host__ __device__ Pair();
  __host__ __device__ T &larger();
  T sum() const;
};
template <class T> Pair<T>::Pair() : first(-1), second(-1) {}
template <class T> T &Pair<T>::larger() { return first > second ? first : second; }
template <class T> __host__ __device__ T Pair<T>::sum() const { return first + second; }

template <class T> struct Traits {
  template <int N> static __device__ T times(T x) { return N * x; }
};

namespace outer { namespace inner { template <class T> __device__ T scaled(T x); } }
template <class T> __device__ T outer::inner::scaled(T x, T by) { return x * by; }
__global__ void scale(int *out) {
  int by;
  asm("add.s32 %0, %1, %2;" : "=r"(by) : "r"(1) "r"(2));
  *out = outer::inner::scaled(*out, by);
}

__device__ int without_return(int *out) { *out += 1000; }

template <class T> __global__ void mirror(T *out) {
  __device__ __shared__ int offset;
  static __shared__ Pair<T> pairs[4], spare;
  __shared__ alignas(16) int aligned[2];
  register int i;
  asm("mov.u32 %0, %laneid;" : "=r"(i));
  if (i == 0)
    offset = (unsigned)(out + 1) - (unsigned)out + (size_t)aligned % 16, spare.first = 100;
  auto fill = [=] { pairs[i].first = i, pairs[i].second = Traits<T>::times<10>(i); };
  fill();
  __syncthreads();
#pragma unroll
  int k;
#pragma unroll
#pragma unroll 2
  for (k = 0; k < 2; k++)
    out[i] = pairs[3 - i].larger() + pairs[3 - i].sum() + offset + spare.first;
  without_return(out + i);
}

__constant__ alignas(32) int table[4] = {1, 2, 3, 4};
#define NODISCARD [[nodiscard]]
struct Box {
  int n;
  __host__ __device__ NODISCARD int size() const { return n; }
};

template <class T> struct Lanes {
  T v[4];
  template <int I> __device__ T times(T k) const { return v[I] * k; }
  template <int N> __device__ void add(T x) { for (int i = 0; i < N; ++i) v[i] += x; }
};
template <class T> __device__ T ends(Lanes<T> &lanes) {
  lanes.add<2>(T(10));
  Lanes<T> *pointer = &lanes;
  T first = lanes.times<0>(1);
  T last = pointer->times<3>(2);
  return first + last;
}

struct Wide { using Sum = long long; struct Step { int by = 3; }; };
template <class S> __device__ int stride(S step) { return step.by; }
template <class Kind> __device__ int total(int n) {
  auto sum = Kind::Sum(0);
  for (int i = 0; i < n; ++i) sum += stride(Kind::Step());
  return (sum << 33) >> 32;
}

struct Queue;
template <int Step> __device__ int advance(Queue *queue) { return atomicAdd(&queue->head, Step); }
template <class T> struct Reader {
  __device__ T peek(Queue &queue, int i) { return T(queue.items[i]); }
};
struct Queue { int head, items[4]; };
__device__ Queue queue = {1, {10, 11, 12, 13}};

template <class T> struct Image {
  T *pixels;
  void never_used() { misspelt << <1, 1 >> > (pixels); }
};

struct Pool {
  int *data;
  __device__ Pool(int *given) : data{given} {}
  __device__ Pool(size_t count) : data{} { cudaMalloc((void **)&data, count); }
  __device__ void drop() { cudaFree(data); }
};

template <class T> __host__ __device__ T twice(T x) { return 2 * x; }
template int twice<int>(int);

__host__ __device__ int low_bits(int *pointer) {
#ifdef __CUDA_ARCH__
  return (int)pointer & 3;
#else
  return 0;
#endif
}

__global__ void others(int *out, int choice) {
  if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y)
    return;
  out[0] = gridDim.x * 100 + gridDim.y * 10 + gridDim.z;
  out[1] = blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
  out[2] = Box{table[1]}.size() + (size_t)table % 32;
  Lanes<int> lanes{{1, 2, 3, 4}};
  out[3] = ends(lanes);
  out[4] = total<Wide>(choice);
  advance<1>(&queue);
  out[5] = Reader<int>().peek(queue, queue.head);
  switch (choice) {
  case 2:
    const int doubled = twice(choice);
    Pool{out}.data[6] = doubled + (out > 0) + low_bits(out);
    break;
  case 3:
    out[6] = -1;
  }
}

static void check_others(unsigned three) {
  int *out = upload(std::vector<int>(7));
  others<<<{three, 2}, {three + 1, 2}, 0, 0>>>(out, 2);
  const int want[] = {321, 421, 2, 19, 12, 12, 5};
  std::vector<int> seen = download(out, 7);
  for (int i = 0; i < 7; i++)
    expect("others", i, seen[i], want[i]);
  others<<<dim3(2), {4, 3, 2}>>>(out, 3);
  EQ(download(out, 2)[1], 432);
}

// It overflows, but clang would reason that the result cannot be negative.
static int next_random(int seed) { return (1103515245 * (seed & 0xffff) + 12345) % 2147483647; }

// The same, where the overflow goes on to make an index.
static int pick(const int *table, int seed) {
  const int next = 1103515245 * (seed & 0xffff) + 12345;
  return table[next - next / 4 * 4 + 3];
}

main(int count, char **) {
  EQ(next_random(count + 1) < 0, true);
  const int table[] = {0, 1, 2, 3, 4, 5, 6};
  EQ(pick(table, count + 1), 2);
  EQ(__rdtsc(), 7);
  size_t threads = 4, available = 0, total = 0;
  EQ(cuInit(0), CUDA_SUCCESS);
  CK(cudaFree(0));
  EQ(cuMemGetInfo(&available, &total), CUDA_SUCCESS);
  EQ(available > 0 && available <= total, true);
  dim3 block{threads};
  int zeros[count + 3] = {0};
  char *name = "%"PRId64;
  int *out = upload(std::vector<int>(4));
  mirror<int> << <1, block >> > (out);
  std::vector<int> seen = download(out, 4);
  for (int i = 0; i < 4; i++)
    expect(name, i, seen[i] + zeros[i], 21 * (3 - i) + 1104);
  mirror<<<1, 4>> >(out);
  EQ(download(out, 1)[0], 1167);
  scale<<<1, 1>>>(out);
  EQ(download(out, 1)[0], 3501);
  check_others(count + 2);
  return verdict();
}
