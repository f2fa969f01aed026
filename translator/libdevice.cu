/* NVIDIA's libdevice, whose functions other compilers call by name. Each is the function that CUDA
 * C++ has for the same job. The translator links those that a module needs. */
#include <cuda_fp16.h>

#define DEFINE(Result, name, parameters, value)                                                    \
  extern "C" __attribute__((weak, nodebug)) __device__ Result __nv_##name parameters {             \
    return value;                                                                                  \
  }
#define ONE(name, function, A) DEFINE(auto, name, (A x), function(x))
#define TWO(name, function, A, B) DEFINE(auto, name, (A x, B y), function(x, y))
#define THREE(name, function, A, B, C) DEFINE(auto, name, (A x, B y, C z), function(x, y, z))

/* A function of doubles, and its twin for floats. The types may use T. */
#define REALS(form, name, ...)                                                                     \
  namespace wide {                                                                                 \
  typedef double T;                                                                                \
  form(name, name, __VA_ARGS__)                                                                    \
  }                                                                                                \
  namespace single {                                                                               \
  typedef float T;                                                                                 \
  form(name##f, name##f, __VA_ARGS__)                                                              \
  }
#define R1(name) REALS(ONE, name, T)
#define R2(name) REALS(TWO, name, T, T)
#define I1(name, A) ONE(name, __##name, A)
#define I2(name, A) TWO(name, __##name, A, A)
#define I3(name, A, C) THREE(name, __##name, A, A, C)
#define FAST(name) ONE(fast_##name, __##name, float)
#define MODES(form, name, ...)                                                                     \
  form(name##_rn, __VA_ARGS__) form(name##_rz, __VA_ARGS__) form(name##_ru, __VA_ARGS__)           \
      form(name##_rd, __VA_ARGS__)

typedef long long ll;
typedef unsigned long long ull;

/* clang-format off */
R1(acos) R1(acosh) R1(asin) R1(asinh) R1(atan) R1(atanh) R1(cbrt) R1(ceil) R1(cos) R1(cosh)
R1(cospi) R1(cyl_bessel_i0) R1(cyl_bessel_i1) R1(erf) R1(erfc) R1(erfcinv) R1(erfcx) R1(erfinv)
R1(exp) R1(exp10) R1(exp2) R1(expm1) R1(fabs) R1(floor) R1(ilogb) R1(j0) R1(j1) R1(lgamma)
R1(llrint) R1(llround) R1(log) R1(log10) R1(log1p) R1(log2) R1(logb) R1(nearbyint) R1(normcdf)
R1(normcdfinv) R1(rcbrt) R1(rint) R1(round) R1(rsqrt) R1(sin) R1(sinh) R1(sinpi) R1(sqrt) R1(tan)
R1(tanh) R1(tgamma) R1(trunc) R1(y0) R1(y1)
R2(atan2) R2(copysign) R2(fdim) R2(fmax) R2(fmin) R2(fmod) R2(hypot) R2(nextafter) R2(pow)
R2(remainder) R2(rhypot)
REALS(ONE, nan, const char *)
REALS(TWO, frexp, T, int *) REALS(TWO, modf, T, T *) REALS(TWO, ldexp, T, int)
REALS(TWO, scalbn, T, int) REALS(TWO, jn, int, T) REALS(TWO, yn, int, T)
REALS(THREE, fma, T, T, T) REALS(THREE, remquo, T, T, int *) REALS(THREE, norm3d, T, T, T)
REALS(THREE, rnorm3d, T, T, T) REALS(THREE, sincos, T, T *, T *) REALS(THREE, sincospi, T, T *, T *)

FAST(cosf) FAST(exp10f) FAST(expf) FAST(log10f) FAST(log2f) FAST(logf) FAST(sinf) FAST(tanf)
FAST(tanhf)
TWO(fast_fdividef, __fdividef, float, float) TWO(fast_powf, __powf, float, float)
THREE(fast_sincosf, __sincosf, float, float *, float *)

MODES(I2, dadd, double) MODES(I2, dsub, double) MODES(I2, dmul, double) MODES(I2, ddiv, double)
MODES(I2, fadd, float) MODES(I2, fsub, float) MODES(I2, fmul, float) MODES(I2, fdiv, float)
MODES(I1, drcp, double) MODES(I1, dsqrt, double) MODES(I1, frcp, float) MODES(I1, fsqrt, float)
MODES(I3, fma, double, double) MODES(I3, fmaf, float, float)
MODES(I1, double2float, double) MODES(I1, double2int, double) MODES(I1, double2uint, double)
MODES(I1, double2ll, double) MODES(I1, double2ull, double)
MODES(I1, float2int, float) MODES(I1, float2uint, float)
MODES(I1, float2ll, float) MODES(I1, float2ull, float)
MODES(I1, int2float, int) MODES(I1, uint2float, unsigned)
MODES(I1, ll2float, ll) MODES(I1, ull2float, ull) MODES(I1, ll2double, ll) MODES(I1, ull2double, ull)
I1(int2double_rn, int) I1(uint2double_rn, unsigned) I1(frsqrt_rn, float) I1(saturatef, float)
I1(float_as_int, float) I1(float_as_uint, float) I1(int_as_float, int) I1(uint_as_float, unsigned)
I1(double_as_longlong, double) I1(longlong_as_double, ll)
I1(double2hiint, double) I1(double2loint, double) I2(hiloint2double, int)

I1(brev, unsigned) I1(brevll, ull) I1(clz, int) I1(clzll, ll) I1(ffs, int) I1(ffsll, ll)
I1(popc, unsigned) I1(popcll, ull) I3(byte_perm, unsigned, unsigned)
I2(hadd, int) I2(rhadd, int) I2(uhadd, unsigned) I2(urhadd, unsigned)
I2(mul24, int) I2(umul24, unsigned) I2(mulhi, int) I2(umulhi, unsigned)
I2(mul64hi, ll) I2(umul64hi, ull) I3(sad, int, unsigned) I3(usad, unsigned, unsigned)
ONE(abs, abs, int) ONE(llabs, llabs, ll)
TWO(min, min, int, int) TWO(umin, umin, unsigned, unsigned)
TWO(max, max, int, int) TWO(umax, umax, unsigned, unsigned)
TWO(llmin, llmin, ll, ll) TWO(ullmin, ullmin, ull, ull)
TWO(llmax, llmax, ll, ll) TWO(ullmax, ullmax, ull, ull)

ONE(finitef, __finitef, float) ONE(isfinited, __finite, double)
ONE(isinff, __isinff, float) ONE(isinfd, __isinf, double)
ONE(isnanf, __isnanf, float) ONE(isnand, __isnan, double)
ONE(signbitf, __signbitf, float) ONE(signbitd, __signbit, double)
TWO(powif, pow, float, int) TWO(powi, pow, double, int)
DEFINE(short, float2half_rn, (float x), __half_as_short(__float2half_rn(x)))
DEFINE(float, half2float, (short x), __half2float(__short_as_half(x)))
/* clang-format on */

/* NVIDIA's device runtime has these, by which Numba synchronises a grid. */
__CUDASHIM_HELPER void __cs_grid_sync(void);
extern "C" __attribute__((weak, nodebug)) __device__ ull cudaCGGetIntrinsicHandle(int) { return 0; }
extern "C" __attribute__((weak, nodebug)) __device__ int cudaCGSynchronize(ull, unsigned) {
  __cs_grid_sync();
  return 0;
}
