// Sums, products and comparisons keep subnormal floats, as operands and as results.
#include "../support/check.cuh"

#include <cfloat>

enum { RESULTS = 5 };

__host__ __device__ void combine(float a, float b, float *out) {
  out[0] = a + b;
  out[1] = a - b;
  out[2] = a * b;
  out[3] = b - 4 * a; // The product is exact, so it is the same whether or not it is fused.
  out[4] = float((a < b) | (a == b) << 1);
}

__global__ void combine_all(const float *values, float *out) {
  combine(values[blockIdx.x], values[threadIdx.x],
          out + RESULTS * size_t(blockIdx.x * blockDim.x + threadIdx.x));
}

int main() {
  std::vector<float> values;
  for (float size : {0.0F, 0x1p-149F, 0x3p-149F, 0x1.234p-135F, 0x1.fffffcp-127F, FLT_MIN,
                     0x1.000002p-126F, 0x1p-110F, 0x1.555556p-70F, 0.5F, 0.3F, 3.0F, 0x1.8p100F})
    values.insert(values.end(), {size, -size});
  const size_t count = values.size();
  float *out = upload(std::vector<float>(RESULTS * count * count));
  combine_all<<<count, count>>>(upload(values), out);
  const auto got = download((unsigned *)out, RESULTS * count * count);
  for (size_t pair = 0; pair < count * count; pair++) {
    float want[RESULTS];
    unsigned bits[RESULTS];
    combine(values[pair / count], values[pair % count], want);
    memcpy(bits, want, sizeof bits);
    for (size_t i = 0; i < RESULTS; i++)
      expect("combine", RESULTS * pair + i, got[RESULTS * pair + i], bits[i]);
  }
  return verdict();
}
