// Built with --use_fast_math. Checks the approximate intrinsics, and the functions that become
// them, against CUDA's documented bounds.
#include "inputs.cuh"

static double ulp(double x) { return std::ldexp(1.0, std::ilogb(x) - 23); }

// The call, the exact value `e`, the largest error, and the range of x. y is between 0.5 and 4.
#define FUNCTIONS(F)                                                                               \
  F(__expf(x), exp(x), (2.5 + 1.173 * fabs(x)) * ulp(e), -80, 80)                                  \
  F(expf(x) == __expf(x), 1, 0, -80, 80)                                                           \
  F(__exp10f(x), pow(10, x), (2.5 + 2.97 * fabs(x)) * ulp(e), -30, 30)                             \
  F(__logf(x), log(x), exp2(-21.41), 0.5, 2)                                                       \
  F(logf(x), log(x), 3.5 * ulp(e), 2, 1e6)                                                         \
  F(__log2f(x), log2(x), exp2(-22), 0.5, 2)                                                        \
  F(__log10f(x), log10(x), 3.5 * ulp(e), 2, 1e6)                                                   \
  F(__sinf(x), sin(x), exp2(-21.41), -M_PI, M_PI)                                                  \
  F(__cosf(x), cos(x), exp2(-21.19), -M_PI, M_PI)                                                  \
  F(sinf(x), sin(x), 1e-4, -300, 300)                                                              \
  F((sincosf(x, &x, &y), y), cos(x), 1e-4, -300, 300)                                              \
  F(__tanf(x), tan(x), 3e-6, -1, 1)                                                                \
  F(tanhf(x), tanh(x), exp2(-11) * fabs(e), -9, 9)                                                 \
  F(powf(x, y), pow(x, y), 4e-6 * e, 0.1, 9)                                                       \
  F(__fdividef(x, y), x / y, 2.5 * ulp(e), -1e9, 1e9)                                              \
  F(__fdividef(y, x), 0, 0, 1e38, 3e38)                                                            \
  F(x / y, x / y, 2.5 * ulp(e), -1e9, 1e9)                                                         \
  F(sqrtf(x), sqrt(x), 1.5 * ulp(e), 0, 1e9)                                                       \
  F(rsqrtf(x), 1 / sqrt(x), 2.5 * ulp(e), 0, 1e9)                                                  \
  F(__fdiv_rn(x, y), float(x / y), 0, -1e9, 1e9)                                                   \
  F(__fsqrt_rn(x), float(sqrt(x)), 0, 0, 1e9)

// NOLINTBEGIN(bugprone-macro-parentheses,clang-analyzer-deadcode.DeadStores)
#define CALL(call, ...)                                                                            \
  if (function-- == 0)                                                                             \
    return call;
__device__ float approximate(int function, float x, float y) {
  FUNCTIONS(CALL)
  return 0;
}

__global__ void evaluate(int function, float2 *values) {
  float2 &v = values[blockIdx.x * blockDim.x + threadIdx.x];
  v.x = approximate(function, v.x, v.y);
}

template <class Check> static void run(int function, double low, double high, Check check) {
  std::vector<float2> in(16384);
  for (float2 &v : in)
    v = {float(uniform(low, high)), float(uniform(0.5, 4))};
  float2 *values = upload(in);
  evaluate<<<256, 64>>>(function, values);
  std::vector<float2> out = download(values, in.size());
  for (size_t i = 0; i < in.size(); i++)
    check(i, in[i].x, in[i].y, out[i].x);
}

#define CHECK(call, exact, error, low, high)                                                       \
  run(function++, low, high,                                                                       \
      [](size_t i, [[maybe_unused]] double x, [[maybe_unused]] double y, double got) {             \
        double e = exact;                                                                          \
        expect(#call, i, got, e, error);                                                           \
      });
int main() {
  int function = 0;
  FUNCTIONS(CHECK)
  return verdict();
}
// NOLINTEND(bugprone-macro-parentheses,clang-analyzer-deadcode.DeadStores)
