// Checks half2 and bfloat16 arithmetic and conversions exactly, with ties, subnormals and overflow.
#include "../support/check.cuh"

#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int N = 128, K = 13;
__device__ float2 widen(__half2 v) { return __half22float2(v); }
__device__ float2 widen(__nv_bfloat162 v) { return __bfloat1622float2(v); }
__device__ void narrow(float2 v, __half2 &out) { out = __float22half2_rn(v); }
__device__ void narrow(float2 v, __nv_bfloat162 &out) { out = __float22bfloat162_rn(v); }
__device__ __half2 directed(float2 v, __half2) {
  return __halves2half2(__float2half_rd(v.x), __float2half_rz(v.y));
}
__device__ __nv_bfloat162 directed(float2 v, __nv_bfloat162) {
  return __halves2bfloat162(__float2bfloat16_rd(v.x), __float2bfloat16_rz(v.y));
}

template <class Pair> __global__ void run(const float2 *in, float2 *out) {
  int i = int(threadIdx.x);
  Pair a, b, c, scalar;
  narrow(in[i], a), narrow(in[N + i], b), narrow(in[2 * N + i], c);
  scalar.x = a.y * b.x;
  scalar.y = i * 37 - 2300;
  Pair results[K] = {
      a,          __hadd2(b, c), __hsub2(a, b),     __hmul2(a, c), __hfma2(a, b, c),
      __hneg2(a), __habs2(a),    __hmax2(a, b),     __hgt2(a, b),  __lowhigh2highlow(a),
      b * c,      scalar,        directed(in[i], a)};
  for (int k = 0; k < K; ++k)
    out[i * K + k] = widen(results[k]);
}

template <class Pair> void test(const char *name, int bits, int minExponent, double largest) {
  auto quantise = [=](double v, double (*mode)(double) = std::nearbyint) {
    int exponent;
    std::frexp(v, &exponent);
    double unit = std::ldexp(1.0, std::max(exponent, minExponent) - bits);
    double r = mode(v / unit) * unit;
    return std::fabs(r) > largest ? std::copysign(HUGE_VAL, v) : r;
  };
  std::vector<float> in(6 * N);
  for (int i = 0; i < 6 * N; ++i)
    in[i] = float(9 * std::sin(1.7 * i + 0.3));
  const float tie = std::ldexp(1.f, -bits);
  const float special[] = {1 + tie, 1 + 3 * tie, -1 - tie, 3.1e-6f, -4.4e-7f, 60000, -65000, 0};
  std::copy(special, special + 8, in.begin());
  float2 *out = upload(std::vector<float2>(N * K));
  run<Pair><<<1, N>>>(reinterpret_cast<float2 *>(upload(in)), out);
  auto got = download(out, N * K);
  for (int i = 0; i < 2 * N; ++i) {
    double a = quantise(in[i]), b = quantise(in[2 * N + i]), c = quantise(in[4 * N + i]);
    int whole = i / 2 * 37 - 2300;
    double other = quantise(in[i ^ 1]), scalar = i % 2 ? whole : other * b;
    double towards = i % 2 ? quantise(in[i], std::trunc) : quantise(in[i], std::floor);
    double exact[K] = {a,     b + c,        a - b,          a * c,         a * b + c,
                       -a,    std::fabs(a), std::max(a, b), double(a > b), other,
                       b * c, scalar,       towards};
    for (int k = 0; k < K; ++k) {
      double g = i % 2 ? got[i / 2 * K + k].y : got[i / 2 * K + k].x, want = quantise(exact[k]);
      if (g != want)
        fail("%s element %d, operation %d: got %a, want %a", name, i, k, g, want);
    }
  }
}

int main() {
  test<__half2>("half2", 11, -13, 65504);
  test<__nv_bfloat162>("bfloat162", 8, -125, 0x1.fep127);
  return verdict();
}
