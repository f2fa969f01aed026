// Checks the C++ face of the math library: std:: forms, result types, a program's own overloads
// of the same names, the host's extra functions, complex numbers, constants and vector layouts.
// nvcc needs --expt-relaxed-constexpr for the std:: forms with integer arguments.
#include "../support/check.cuh"

#include <algorithm>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>

using namespace std;

static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short3) == 2, "");
static_assert(alignof(short4) == 8 && alignof(int2) == 8 && alignof(float4) == 16, "");
static_assert(alignof(double2) == 16 && alignof(longlong3) == 8 && sizeof(ulong3) == 24, "");
static_assert(alignof(__half2) == 4 && sizeof(__half) == 2 && sizeof(dim3) == 12, "");
static_assert(dim3(5).z == 1 && uint3(dim3(1, 2, 3)).y == 2, "");

// Names that programs overload.
__host__ __device__ float2 fminf(float2 a, float2 b) { return {fminf(a.x, b.x), fminf(a.y, b.y)}; }
__host__ __device__ float norm(float2 a) { return hypotf(a.x, a.y); }
__host__ __device__ float saturate(float x) { return min(max(x, 0.0f), 1.0f); }

#define SAME_TYPE(call, Type) static_assert(is_same<decltype(call), Type>::value, #call)

constexpr int COUNT = 34;

__host__ __device__ void work(double *out, float f, double d, int i, long l) {
  SAME_TYPE(sin(f), float);
  SAME_TYPE(std::exp(i), double);
  SAME_TYPE(pow(f, i), double);
  SAME_TYPE(fmax(f, d), double);
  SAME_TYPE(rsqrt(f), float);
  SAME_TYPE(exp10(f), float);
  SAME_TYPE(min(i, 1u), unsigned);
  SAME_TYPE(max(f, d), double);
  SAME_TYPE(abs(l), long);
  SAME_TYPE(lround(f), long);
  float sine, cosine, whole;
  sincospif(f / 9, &sine, &cosine);
  cuDoubleComplex z = cuCdiv(make_cuDoubleComplex(d, 1e200), make_cuDoubleComplex(1e200, -2e200));
  cuComplex w = cuCfmaf(make_cuComplex(f, 2), cuConjf(make_cuComplex(3, f)), make_cuComplex(1, 1));
  const double results[COUNT] = {std::sin(f),
                                 std::cos(i),
                                 std::log(l),
                                 std::pow(f, 2),
                                 std::pow(i, f),
                                 std::atan2(i, d),
                                 std::fmod(l, f),
                                 std::floor(i),
                                 std::ldexp(i, 3),
                                 std::sqrt(f),
                                 std::fabs(-i),
                                 std::abs(-f),
                                 double(std::abs(-l)),
                                 double(abs(-i)),
                                 double(std::isnan(f) + 2 * isinf(INFINITY) + 4 * signbit(-d)),
                                 double(llround(-f)),
                                 double(lrintf(f)),
                                 modff(f, &whole),
                                 scalbnf(f, i),
                                 copysign(f, -d),
                                 min(f, NAN),
                                 double(umax(i, 2u) + ullmin(l, 9ull)),
                                 normcdf(d),
                                 norm(fminf({3, 9}, {5, 4})),
                                 saturate(f),
                                 rsqrtf(f),
                                 rcbrt(d),
                                 erfinvf(1 / f),
                                 normcdfinv(d),
                                 erfcx(d),
                                 sine + 2 * cosine,
                                 cuCreal(z) + cuCimag(z),
                                 cuCabsf(w),
                                 CUDART_PI_F * CUDART_L2E};
  for (int k = 0; k < COUNT; k++)
    out[k] = results[k];
}

// A math function can be passed around.
template <float (*Function)(float)> __device__ float apply(float x) { return Function(x); }

__global__ void run(double *out, float f, double d, int i, long l) {
  work(out, f, d, i, l);
  const float elements[] = {f, 6, 0};
  out[COUNT] = apply<expf>(f) + normf(3, elements) + fdividef(f, 2);
}

int main() {
  const double want[COUNT] = {
      0.598472144, -0.989992497, 1.945910149, 6.25, 15.58845727, 1.487655095, 2,
      3,           24,           1.58113883,  3,    2.5,         7,           3,
      6,           -3,           2,           0.5,  20,          -2.5,        2.5,
      10,          0.598706326,  5,           1,    0.632455532, 1.587401052, 0.370807159,
      -0.67448975, 0.770346548,  2.051619662, -0.2, 13.52081729, 4.532360142};
  double *out = upload(vector<double>(COUNT + 1)), host[COUNT];
  run<<<1, 1>>>(out, 2.5f, 0.25, 3, 7);
  work(host, 2.5f, 0.25, 3, 7);
  vector<double> device = download(out, COUNT + 1);
  for (int k = 0; k < COUNT; k++) {
    expect("device", k, device[k], want[k], 1e-6 * fabs(want[k]));
    expect("host", k, host[k], want[k], 1e-6 * fabs(want[k]));
  }
  expect("device", COUNT, device[COUNT], 12.18249396 + 6.5 + 1.25, 1e-5);
#ifndef __CUDA_ARCH__
  // The prelude has these logarithms ready.
  const long double ready[] = {std::log(2.0L), std::log(0x1p32L), std::log(0x1p64L),
                               std::log(2147483646.0L), std::log(3.0L)};
  const volatile long double arguments[] = {2, 0x1p32L, 0x1p64L, 2147483646, 3};
  for (int k = 0; k < 5; k++)
    expect("long double log", k, ready[k] == logl(arguments[k]), true);
#endif
  return verdict();
}
