// Checks __int128 arithmetic, shifts, division and conversions, and the 64-bit high multiplies.
#include "../support/check.cuh"

#include <random>

using u64 = unsigned long long;
using u128 = unsigned __int128;
using i128 = __int128;
constexpr int N = 128, K = 14;
const char *const names[K] = {"add",          "subtract",      "multiply",      "divide",
                              "remainder",    "signed divide", "shift left",    "shift right",
                              "signed shift", "compare",       "modular power", "through double",
                              "umul64hi",     "mul64hi"};

__host__ __device__ u64 power(u64 base, u64 exponent, u64 modulus) {
  u64 result = 1;
  for (; exponent; exponent >>= 1, base = u128(base) * base % modulus)
    if (exponent & 1)
      result = u128(result) * base % modulus;
  return result;
}

__host__ __device__ void work(int i, u128 a, u128 b, u128 bias, u128 *out) {
  u128 divisor = b >> i | 2;
  out[0] = a + b + bias;
  out[1] = a - b;
  out[2] = a * b;
  out[3] = a / divisor;
  out[4] = a % divisor;
  out[5] = i128(a) / (i & 1 ? -i128(divisor) : i128(divisor));
  out[6] = a << i;
  out[7] = a >> i;
  out[8] = i128(a) >> i;
  out[9] = (a < b) + 2 * (i128(a) < i128(b)) + 4 * (a == b);
  out[10] = power(u64(a), u64(b) & 0xfff, 0xffffffffffffffc5ull);
  out[11] = i128(double(i128(a) >> 80) * 0x1p70) + i128(double(a >> 90 << 60) * 0x1p-50);
#ifdef __CUDA_ARCH__
  out[12] = __umul64hi(u64(a), u64(b));
  out[13] = i128(__mul64hi((long long)a, (long long)b));
#else
  out[12] = u128(u64(a)) * u64(b) >> 64;
  out[13] = i128((long long)a) * (long long)b >> 64;
#endif
}

__global__ void run(char tag, u128 bias, const u128 *in, u128 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  work(i, in[2 * i], in[2 * i + 1], bias + tag, out + i * K);
}

int main() {
  std::mt19937_64 rng(128);
  std::vector<u128> in(2 * N);
  for (u128 &v : in)
    v = u128(rng()) << 64, v |= rng();
  in[2] = in[3] = ~u128(0);
  in[4] = ~0ull, in[5] = 1, in[6] = 0, in[8] = in[9] = 1ull << 63;
  const u128 bias = u128(0x1234) << 100 | 99;
  u128 *out = upload(std::vector<u128>(N * K)), want[K];
  run<<<2, N / 2>>>(7, bias, upload(in), out);
  auto got = download(out, N * K);
  for (int i = 0; i < N; ++i) {
    work(i, in[2 * i], in[2 * i + 1], bias + 7, want);
    for (int k = 0; k < K; ++k)
      if (u128 g = got[i * K + k]; g != want[k])
        fail("%s[%d]: got %016llx%016llx, want %016llx%016llx", names[k], i, u64(g >> 64), u64(g),
             u64(want[k] >> 64), u64(want[k]));
  }
  return verdict();
}
