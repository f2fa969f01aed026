// Checks that static, overloaded, namespaced and template kernels sharing one name, or named like
// OpenCL words, each run their own body.
#include "../support/check.cuh"

namespace left {
static __device__ int seed = 1;
static __global__ void mark(int *o) { *o = seed; }
} // namespace left
namespace right {
static __device__ int seed = 2;
static __global__ void mark(int *o) { *o = seed; }
namespace {
__global__ void mark(int *o, int v) { *o = v + seed; }
} // namespace
namespace deep {
template <class A, int N> __global__ void mark(int *o) { *o = 100 * N + sizeof(A); }
template <> __global__ void mark<char, 9>(int *o) { *o = -9; }
} // namespace deep
} // namespace right
template <class T> struct a_wrapper_whose_long_name_pushes_the_difference_far_to_the_right {
  T v[3];
};

template <class T> using Long = a_wrapper_whose_long_name_pushes_the_difference_far_to_the_right<T>;
static __global__ void mark(int *o) { *o = 3; }
static __global__ void mark(int *o, float v) { *o = int(v * 8); }
extern "C" __global__ void kernel(int *global, int local) { *global = local; }

int main() {
  int got[11], *d;
  CK(cudaMalloc(&d, sizeof got));
  CK(cudaMemset(d, 0, sizeof got));
  left::mark<<<1, 1>>>(d);
  right::mark<<<1, 1>>>(d + 1);
  ::mark<<<1, 1>>>(d + 2);
  ::mark<<<1, 1>>>(d + 3, 0.5f);
  {
    using namespace right;
    mark<<<1, 1>>>(d + 4, 3);
  }
  right::deep::mark<char, 1><<<1, 1>>>(d + 5);
  right::deep::mark<char, 9><<<1, 1>>>(d + 6);
  right::deep::mark<Long<Long<short>>, 2><<<1, 1>>>(d + 7);
  right::deep::mark<Long<Long<float>>, 2><<<1, 1>>>(d + 8);
  void (*chosen)(int *) = right::deep::mark<double, 3>;
  chosen<<<1, 1>>>(d + 9);
  kernel<<<1, 1>>>(d + 10, 77);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, d, sizeof got, cudaMemcpyDeviceToHost));
  const int want[11] = {1, 2, 3, 4, 5, 101, -9, 218, 236, 308, 77};
  for (int i = 0; i < 11; i++)
    if (got[i] != want[i])
      fail("launch %d: got %d want %d", i, got[i], want[i]);
  return verdict();
}
