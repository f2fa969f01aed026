// Operations on halves, one after another. Each must round, and a NaN that can be seen at any step
// has CUDA's bits, whatever NaN it began as.
#include "../support/check.cuh"

#include <cstring>
#include <cuda_fp16.h>

constexpr int VALUES = 8, N = VALUES * VALUES * VALUES;

struct Results {
  unsigned chain, product, widened;
};

__device__ unsigned bits_of(half2 pair) {
  return unsigned(__half_as_ushort(pair.y)) << 16 | __half_as_ushort(pair.x);
}

__global__ void chains(Results *out, const float *a, const float *b, const float *c) {
  int i = threadIdx.x;
  half2 x = __floats2half2_rn(a[i], b[i]), y = __floats2half2_rn(b[i], c[i]);
  half2 z = __floats2half2_rn(c[i], a[i]), product = __hmul2_rn(x, y);
  out[i] = {bits_of(__hsub2_rn(__hadd2_rn(product, z), x)), bits_of(product),
            __float_as_uint(__low2float(product))};
}

static float rounded(float x) { return __half2float(__float2half_rn(x)); }

static unsigned bits_of(float x) { return x != x ? 0x7fff : __half_raw(__float2half_rn(x)).x; }

static unsigned chain(float x, float y, float z) {
  return bits_of(rounded(rounded(x * y) + z) - x);
}

int main() {
  const float values[VALUES] = {1.0007f, -3.3337f, 300.1f, 3e-6f, 0, INFINITY, -70000, -NAN};
  std::vector<float> a(N), b(N), c(N);
  for (int i = 0; i < N; i++) {
    a[i] = values[i % VALUES];
    b[i] = values[i / VALUES % VALUES];
    c[i] = values[i / VALUES / VALUES];
  }
  Results *out = upload(std::vector<Results>(N));
  chains<<<1, N>>>(out, upload(a), upload(b), upload(c));
  auto got = download(out, N);
  for (int i = 0; i < N; i++) {
    float x = rounded(a[i]), y = rounded(b[i]), z = rounded(c[i]), product = rounded(x * y);
    expect("chain", i, got[i].chain, chain(y, z, x) << 16 | chain(x, y, z));
    expect("product", i, got[i].product, bits_of(y * z) << 16 | bits_of(x * y));
    unsigned widened;
    memcpy(&widened, &product, sizeof widened);
    // Devices differ in the low bits of a widened NaN, but its sign has been cleared.
    if (product != product)
      expect("widened NaN", i, got[i].widened >> 13, 0x7fffffff >> 13);
    else
      expect("widened", i, got[i].widened, widened);
  }
  return verdict();
}
