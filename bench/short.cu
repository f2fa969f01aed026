// Kernels of a few microseconds, launched back to back: 16-bit conversions and sorting networks.
// An empty kernel, and each with eight times the work, tell the launch's cost from the code's.
// Usage: short [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <class From, class To> __global__ void convert(const From *in, To *out, unsigned n) {
  for (unsigned i = INDEX; i < n; i += gridDim.x * blockDim.x)
    out[i] = To(in[i]);
}

__global__ void nothing() {}

__global__ void scale_pairs(const __half2 *in, __half2 *out, float factor) {
  const float2 pair = __half22float2(__hmax2(in[INDEX], __float2half2_rn(0)));
  out[INDEX] = __floats2half2_rn(pair.x * factor, pair.y * factor);
}

__device__ void order(float &a, float &b, bool rising) {
  if ((a > b) == rising) {
    const float kept = a;
    a = b, b = kept;
  }
}

// One step of a bitonic sort, in global memory.
__global__ void bitonic_step(float *keys, unsigned size, unsigned stride) {
  const unsigned i = 2 * INDEX - (INDEX & (stride - 1));
  order(keys[i], keys[i + stride], !(i & size));
}

constexpr unsigned RUN = 512;

// Sorts each run in shared memory, by Batcher's bitonic or odd-even network.
template <bool Bitonic> __global__ void sort_runs(const float *in, float *out) {
  __shared__ float keys[RUN];
  const unsigned me = threadIdx.x, first = blockIdx.x * RUN + me;
  keys[me] = in[first], keys[me + RUN / 2] = in[first + RUN / 2];
  for (unsigned size = 2; size <= RUN; size *= 2)
    for (unsigned stride = size / 2; stride; stride /= 2) {
      __syncthreads();
      const unsigned i = 2 * me - (me & (stride - 1));
      if (Bitonic || stride == size / 2)
        order(keys[i], keys[i + stride], !Bitonic || !(i & size));
      else if ((me & (size / 2 - 1)) >= stride)
        order(keys[i - stride], keys[i], true);
    }
  __syncthreads();
  out[first] = keys[me], out[first + RUN / 2] = keys[me + RUN / 2];
}

template <class T> static bool match(const std::vector<T> &got, const std::vector<float> &want) {
  return std::equal(got.begin(), got.end(), want.begin(),
                    [](T x, float y) { return near(float(x), y, 4e-3); });
}

static void run(unsigned n, int calls, const std::string &suffix) {
  const unsigned sorted = n / 8;
  auto line = [&](const char *name, double us, bool ok) {
    report((name + suffix).c_str(), us, ok);
  };
  const auto values = random_floats(n, 1);
  DeviceArray<float> in(values), out(n);
  DeviceArray<__half> halves(n), scaled(n);
  DeviceArray<__nv_bfloat16> bfloats(n);
  double us = median_us(calls, [&] { nothing<<<n / 1024, 256>>>(); });
  line("empty", us, true);
  us = median_us(calls, [&] { convert<<<n / 1024, 256>>>(in.ptr, halves.ptr, n); });
  line("float_to_half", us, match(halves.read(), values));
  us = median_us(calls, [&] { convert<<<n / 1024, 256>>>(halves.ptr, out.ptr, n); });
  line("half_to_float", us, match(out.read(), values));
  us = median_us(calls, [&] { convert<<<n / 1024, 256>>>(in.ptr, bfloats.ptr, n); });
  line("float_to_bfloat", us, match(bfloats.read(), values));
  us = median_us(calls, [&] {
    scale_pairs<<<n / 512, 256>>>((const __half2 *)halves.ptr, (__half2 *)scaled.ptr, 1);
  });
  line("half_pairs", us, match(scaled.read(), values));

  auto runs_sorted = [&](unsigned length) {
    auto want = values, got = out.read();
    for (unsigned first = 0; first < sorted; first += length)
      std::sort(want.begin() + first, want.begin() + first + length);
    return std::equal(got.begin(), got.begin() + sorted, want.begin());
  };
  us = median_us(calls, [&] { sort_runs<false><<<sorted / RUN, RUN / 2>>>(in.ptr, out.ptr); });
  line("odd_even_runs", us, runs_sorted(RUN));
  out.spoil();
  us = median_us(calls, [&] { sort_runs<true><<<sorted / RUN, RUN / 2>>>(in.ptr, out.ptr); });
  line("bitonic_runs", us, runs_sorted(RUN));
  us = median_us(2, [&] {
    for (unsigned size = 2; size <= sorted; size *= 2)
      for (unsigned stride = size / 2; stride; stride /= 2)
        bitonic_step<<<sorted / 512, 256>>>(out.ptr, size, stride);
  });
  line("bitonic_by_steps", us, runs_sorted(sorted));
}

int main(int argc, char **argv) {
  const unsigned n = wants_small_sizes(argc, argv) ? 1 << 16 : 1 << 21;
  run(n, 200, "");
  run(8 * n, 20, "_x8");
  return wrong_results != 0;
}
