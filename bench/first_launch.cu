// The time of a first launch, which builds the kernel, as two hard kinds of kernel grow. Run it
// with empty caches.
#include "workload.h"

template <int Steps> __global__ void many_barriers(unsigned *p) {
  __shared__ unsigned s[64];
  unsigned t = threadIdx.x, x = p[t];
#pragma unroll
  for (int i = 0; i < Steps; i++) {
    s[t] = x;
    __syncthreads();
    x = x * 3 + s[(t + i + 1) & 63];
    __syncthreads();
  }
  p[t] = x;
}

#define STEP(op, d, a, b) asm volatile(op " %0, %1, %2, %0;" : "+r"(d) : "r"(a), "r"(b))

// x = x * x + x, modulo 2^256, with carry instructions as big-number code has them.
__host__ __device__ __forceinline__ void square(unsigned *x) {
  unsigned r[8];
  memcpy(r, x, sizeof r);
#ifdef __CUDA_ARCH__
#pragma unroll
  for (int i = 0; i < 8; i++) {
    STEP("mad.lo.cc.u32", r[i], x[i], x[0]);
#pragma unroll
    for (int j = 1; i + j < 8; j++)
      STEP("madc.lo.cc.u32", r[i + j], x[i], x[j]);
    if (i < 7)
      STEP("mad.hi.cc.u32", r[i + 1], x[i], x[0]);
#pragma unroll
    for (int j = 1; i + j < 7; j++)
      STEP("madc.hi.cc.u32", r[i + j + 1], x[i], x[j]);
  }
#else
  for (int i = 0; i < 8; i++) {
    unsigned long long carry = 0;
    for (int j = 0; i + j < 8; j++, carry >>= 32)
      r[i + j] = unsigned(carry += 1ULL * x[i] * x[j] + r[i + j]);
  }
#endif
  memcpy(x, r, sizeof r);
}

template <int Rounds> __global__ void carry_chain(unsigned *p) {
  unsigned x[8];
  memcpy(x, p + threadIdx.x * 8, sizeof x);
#pragma unroll
  for (int n = 0; n < Rounds; n++)
    square(x);
  memcpy(p + threadIdx.x * 8, x, sizeof x);
}

template <class Step>
static void time_first(const char *name, void (*kernel)(unsigned *), int threads, int steps,
                       Step step) {
  std::vector<unsigned> want(256);
  for (unsigned i = 0; i < want.size(); i++)
    want[i] = 2654435761U * (i + 1);
  DeviceArray<unsigned> values(want);
  const auto start = std::chrono::steady_clock::now();
  kernel<<<1, threads>>>(values.ptr);
  finish();
  const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
  for (int i = 0; i < steps; i++)
    step(want, i);
  report(name, took.count(), values.read() == want);
}

int main() {
  const auto exchange = [](std::vector<unsigned> &v, int i) {
    const auto before = v;
    for (int t = 0; t < 64; t++)
      v[t] = v[t] * 3 + before[(t + i + 1) & 63];
  };
  const auto squares = [](std::vector<unsigned> &v, int) {
    for (size_t at = 0; at < v.size(); at += 8)
      square(&v[at]);
  };
  time_first("barriers_2", many_barriers<1>, 64, 1, exchange);
  time_first("barriers_64", many_barriers<32>, 64, 32, exchange);
  time_first("barriers_128", many_barriers<64>, 64, 64, exchange);
  time_first("barriers_256", many_barriers<128>, 64, 128, exchange);
  time_first("carries_6", carry_chain<6>, 32, 6, squares);
  time_first("carries_12", carry_chain<12>, 32, 12, squares);
  time_first("carries_24", carry_chain<24>, 32, 24, squares);
  return wrong_results != 0;
}
