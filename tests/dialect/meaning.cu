// Where the headers, the plugin and the translator give clang nvcc's meaning, with no repair.
#include "../support/check.cuh"

#include <complex>
#include <string>

#if defined(__NVCC__) == (defined(__clang__) && defined(__CUDA__))
#error "portable code expects exactly one CUDA compiler"
#endif

static void run(const char *what, void (*kernel)(int *), dim3 block, const std::vector<int> &want) {
  int *out = upload(std::vector<int>(want.size()));
  kernel<<<1, block, 256>>>(out);
  std::vector<int> seen = download(out, want.size());
  for (size_t i = 0; i < want.size(); i++)
    expect(what, i, seen[i], want[i]);
}

struct Index {
  int x, y;
  __device__ Index(uint3 v) : x(v.x), y(v.y) {}
};
__device__ int flat(Index i) { return i.y * 2 + i.x; }
template <class V> __device__ unsigned volume(V v) { return v.x * v.y * v.z; }
__device__ const uint3 &chosen(bool thread) { return thread ? threadIdx : blockIdx; }
static_assert(std::is_same<decltype(blockIdx), const uint3>::value, "");
static_assert(std::is_same<decltype(gridDim), const dim3>::value, "");

__global__ void indices(int *out) {
  auto copy = threadIdx;
  auto [x, y, z] = threadIdx;
  const unsigned *axes = &copy.x;
  out[flat(threadIdx)] = volume(blockDim) * 1000 + chosen(!out[4]).x * 100 + axes[1 + out[4]] * 10 +
                         (copy.x == x && copy.y == y && !z);
}

__global__ void builtin_math(int *out) {
  double x = 42 + out[0];
  out[0] = __builtin_logb(x) + __builtin_ilogbf(x);
  out[1] = __builtin_scalbn(x, 2);
  out[2] = __builtin_fmod(x, 5.0) + __builtin_copysign(x, -1.0);
  out[3] = __builtin_isnan(x) + 2 * !!__builtin_isfinite(x) + 4 * !!__builtin_signbit(-x);
  out[4] = lrint(std::ilogb(x) + std::hypot(3.0f, 4.0f) + std::cbrt(27) + std::lround(2.5));
  std::complex<double> z(x, -2);
  out[5] = z.real() + z.imag();
}

struct __builtin_align__(16) Weights {
  int w[40];
};
static_assert(alignof(Weights) == 16, "");
extern __device_builtin__ int never_defined;
__constant__ int fixed[2] = {1, 2};
__device__ __noinline__ int at(const Weights &weights, int i) { return weights.w[i]; }

__global__ void grid_constant(const __grid_constant__ Weights marked, const Weights plain,
                              int *out) {
  __shared__ int shared[2];
  out[0] = at(marked, 39 + out[0]);
  out[1] = __isGridConstant(&marked.w[39]) + 2 * __isGlobal(out) + 4 * __isShared(shared) +
           8 * __isConstant(fixed) + 16 * __isGridConstant(out) + 32 * __isShared(out) +
           64 * __isLocal(&marked);
  out[2] = plain.w[3];
}

struct Scratch {
  int count, slot[4];
};
extern __shared__ Scratch scratch;
__device__ void add_to_total(int value) {
  extern __shared__ int total;
  atomicAdd(&total, value);
}

__global__ void extern_shared(int *out) {
  extern __shared__ int total, dynamic[];
  int t = threadIdx.x;
  if (t == 0)
    scratch.count = 70, total = 0;
  scratch.slot[t] = t, dynamic[t] = 1000;
  __syncthreads();
  add_to_total(100);
  __syncthreads();
  out[t] = scratch.slot[3 - t] + scratch.count + total + dynamic[0];
}

template <class T> __host__ __device__ T scale(T v) { return v * 2; }
template <> __device__ float scale<float>(float v) { return v * 8; }
template <int N> __device__ int pick() { return N; }
template <> __host__ __device__ int pick<0>() { return 100; }
template <> int pick<1>() { return 200; }

class Secret {
  int value = 5;
  friend int reveal(Secret);

public:
  __device__ Secret() = default;
  __device__ int doubled();
};
__device__ int reveal(Secret secret) { return secret.value; }
int Secret::doubled() { return 2 * value; }

__global__ void spaces(int *out) {
  out[0] = scale(5), out[1] = scale(5.0f);
  out[2] = pick<7>(), out[3] = pick<0>(), out[4] = pick<1>();
  out[5] = reveal(Secret()) + Secret().doubled();
}

static int look_up(int i) {
  static std::vector<int> table{4, 5, 6};
  return table[i];
}
struct Shape {
  int sides;
  __host__ __device__ int from_table() const;
};
__host__ __device__ int Shape::from_table() const { return look_up(sides - 3); }
template <class C> __host__ __device__ int count(const C &c) { return (int)c.size(); }
template __host__ __device__ int count(const std::string &);

struct OnDevice {
  __device__ int operator()() const { return __popc(threadIdx.x + 7); }
  static __device__ int lanes() { return warpSize; }
};
template <class T> int by_pass() {
#ifdef __CUDA_ARCH__
  return T::lanes();
#else
  return 4;
#endif
}
struct OnHost {
  int operator()() const { return look_up(0) > 9 ? throw 1 : by_pass<OnDevice>(); }
};
template <class F> __host__ __device__ int call_if(bool wanted, F f) { return wanted ? f() : -1; }

__global__ void wrong_side(int *out) {
  out[0] = call_if(out[0], OnHost());
  out[1] = call_if(true, OnDevice());
}

extern "C" __device__ void __assertfail(const void *text, const void *file, unsigned line,
                                        const void *function, size_t character_size);
__global__ void stop_if_negative(int value) {
  if (value < 0)
    __assertfail("negative", "here.cu", 1, "stop", 1);
}

int main(int arguments, char **) {
  run("indices", indices, dim3(2, 2), {4001, 4101, 4011, 4111, 0});
  run("math", builtin_math, 1, {10, 168, -40, 6, 16, 40});
  run("extern shared", extern_shared, 4, {1473, 1472, 1471, 1470});
  run("spaces", spaces, 1, {10, 40, 7, 100, 200, 15});
  Secret on_host;
  EQ(scale(4), 8);

  run("wrong side", wrong_side, 1, {-1, 3});
  EQ(Shape{5}.from_table() + count(std::string("four")), 10);
  EQ(call_if(arguments > 9, OnDevice()) + call_if(true, OnHost()), 3);

  Weights weights;
  for (int i = 0; i < 40; i++)
    weights.w[i] = i * i;
  int *out = upload(std::vector<int>(3));
  grid_constant<<<1, 1>>>(weights, weights, out);
  EQ(download(out, 3) == (std::vector<int>{39 * 39, 15, 9}), true);

  stop_if_negative<<<1, 1>>>(7);
  CK(cudaDeviceSynchronize());
  stop_if_negative<<<1, 1>>>(-1);
  EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  return verdict();
}
