// The host reads const variables by their symbols, whether or not a kernel uses them, and a kernel
// puts shared addresses in initialisers. It is built with and without relocatable device code.
#include "../support/check.cuh"

__device__ const int primes[4] = {2, 3, 5, 7};
__constant__ const float gain = 1.5f;
static __device__ const long long unused_by_kernels = 1234567890123LL;
namespace tables {
__device__ constexpr short steps[3] = {10, 20, 30};
}
__device__ const int listed[2] = {11, 13};
static const void *const symbols[] = {listed};

__global__ void use_constants(int *out, const int *p) {
  out[threadIdx.x] = primes[threadIdx.x] * (int)(2 * gain) + (p == primes);
}

template <class T> struct Reader {
  static T last_step() {
    T step = 0;
    CK(cudaMemcpyFromSymbol(&step, tables::steps, sizeof step, 2 * sizeof step));
    return step;
  }
};

static void the_host_reads_constants() {
  int p[4] = {};
  float g = 0;
  long long u = 0;
  size_t size = 0;
  void *address = nullptr;
  CK(cudaMemcpyFromSymbol(p, symbols[0], 2 * sizeof *p));
  EQ(p[1], 13);
  CK(cudaMemcpyFromSymbol(p, primes, sizeof p));
  CK(cudaMemcpyFromSymbol(&g, gain, sizeof g));
  CK(cudaMemcpyFromSymbol(&u, unused_by_kernels, sizeof u));
  CK(cudaGetSymbolSize(&size, primes));
  CK(cudaGetSymbolAddress(&address, primes));
  EQ(p[3] == 7 && g == 1.5f && u == 1234567890123LL && size == sizeof p, true);
  EQ(Reader<short>::last_step(), 30);
  int *out = upload(std::vector<int>(4));
  use_constants<<<1, 4>>>(out, (const int *)address);
  EQ(download(out, 4) == std::vector<int>({7, 10, 16, 22}), true);
}

inline __device__ int bias = 1;
#ifdef __CUDACC_RDC__
extern __constant__ int factor;
#else
__constant__ int factor = 2;
#endif

struct Views {
  int *dynamic, *fixed;
};

template <class F> __device__ __noinline__ int call(F f, int i) { return f(i); }

__global__ void use_shared(int *out) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[16];
  const Views v = {dynamic, fixed};
  int *const table[2] = {dynamic + 1, fixed + 1};
  const int t = threadIdx.x;
  v.dynamic[t] = t, v.fixed[t] = 100 * t;
  __syncthreads();
  out[t] = call([p = dynamic, v](int i) { return p[i] + v.fixed[i]; }, 15 - t) * factor + bias +
           *table[t & 1];
}

#ifdef __CUDACC_RDC__
__constant__ int factor = 2;
#endif

static void initialisers_hold_shared_addresses() {
  const int seven = 7;
  CK(cudaMemcpyToSymbol(bias, &seven, sizeof seven));
  int *out = upload(std::vector<int>(16));
  use_shared<<<1, 16, 64>>>(out);
  const auto got = download(out, 16);
  for (int t = 0; t < 16; ++t)
    expect("sum", t, got[t], 202 * (15 - t) + 7 + (t & 1 ? 100 : 1));
}

int main() {
  the_host_reads_constants();
  initialisers_hold_shared_addresses();
  return verdict();
}
