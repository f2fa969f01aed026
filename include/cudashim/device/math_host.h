/* The host side of the math functions that CUDA adds. They work in long double, whose spare bits
 * make the textbook formulas accurate enough. */
#ifndef CUDASHIM_DEVICE_MATH_HOST_H
#define CUDASHIM_DEVICE_MATH_HOST_H
#pragma clang system_header

#include <math.h>

#ifndef __CUDA_ARCH__
#define __CUDASHIM_PI 3.14159265358979323846264L
#define __CUDASHIM_ROOT_PI 1.77245385090551602729817L
#define __CUDASHIM_ROOT_2 1.41421356237309504880169L

/* Host code calls this one in its inner loops, so it stays in double. */
static inline double __cudashim_host_rsqrt(double __x) { return 1 / sqrt(__x); }

static inline long double __cudashim_host_rcbrt(long double __x) { return 1 / cbrtl(__x); }

static inline long double __cudashim_host_sinpi(long double __x) {
  long double __turn = remainderl(__x, 2);
  if (fabsl(__turn) > 0.5L)
    __turn = copysignl(1, __turn) - __turn;
  return __turn == 0 ? copysignl(0, __x) : sinl(__turn * __CUDASHIM_PI);
}

static inline long double __cudashim_host_cospi(long double __x) {
  return sinl((0.5L - fabsl(remainderl(__x, 2))) * __CUDASHIM_PI);
}

static inline long double __cudashim_host_erfcx(long double __x) {
  if (__x > 100) {
    long double __t = 0.5L / (__x * __x);
    return (1 - __t * (1 - 3 * __t * (1 - 5 * __t * (1 - 7 * __t)))) / (__x * __CUDASHIM_ROOT_PI);
  }
  return expl(__x * __x) * erfcl(__x);
}

static inline long double __cudashim_host_normcdf(long double __x) {
  return erfcl(-__x / __CUDASHIM_ROOT_2) / 2;
}

/* The x where erf is `value` and erfc is `complement`, for 0 <= value <= 1, by Newton's method on
 * whichever of the two is known more precisely. */
static inline long double __cudashim_host_invert_erf(long double __value,
                                                     long double __complement) {
  if (!(__complement > 0))
    return __complement == 0 ? HUGE_VALL : NAN;
  long double __x = __value < 0.5L ? __value : sqrtl(-logl(__complement));
  for (int __step = 0; __step < 6; __step++) {
    long double __slope = 2 / __CUDASHIM_ROOT_PI * expl(-__x * __x);
    if (__value < 0.5L)
      __x -= (erfl(__x) - __value) / __slope;
    else
      __x += logl(erfcl(__x) / __complement) * erfcl(__x) / __slope;
  }
  return __x;
}

static inline long double __cudashim_host_erfinv(long double __x) {
  return copysignl(__cudashim_host_invert_erf(fabsl(__x), 1 - fabsl(__x)), __x);
}

static inline long double __cudashim_host_erfcinv(long double __x) {
  return __x > 1 ? -__cudashim_host_invert_erf(__x - 1, 2 - __x)
                 : __cudashim_host_invert_erf(1 - __x, __x);
}

static inline long double __cudashim_host_normcdfinv(long double __x) {
  return 0 - __CUDASHIM_ROOT_2 * __cudashim_host_erfcinv(2 * __x);
}
#endif

#endif
