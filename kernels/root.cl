/* Roots and their reciprocals. One step of Newton's method takes a built-in's result to within an
 * ulp. */
#ifndef CUDASHIM_ROOT_CL
#define CUDASHIM_ROOT_CL

#include <cudashim/series.cl>

/* Multiplying or dividing by `step` brings any value past `far`, or below its reciprocal, to where
 * its square is normal. */
#define CS_ROOT_FUNCTIONS(T, f, far, step)                                                         \
  /* `refined`, unless `rough` is zero, infinite or NaN. */                                        \
  CS_MATH T cs_root_better##f(T rough, T refined) {                                                \
    return (rough != 0) && (fabs(rough) < INFINITY) ? refined : rough;                             \
  }                                                                                                \
  CS_MATH T cs_root_refined_rsqrt##f(T x) {                                                        \
    T r = rsqrt(x), root = x * r;                                                                  \
    return cs_root_better##f(r, fma(fma(fma(x, r, -root), -r, fma(root, -r, (T)1)), 0.5f * r, r)); \
  }                                                                                                \
  CS_MATH T cs_root_rcbrt##f(T x) {                                                                \
    T r = 1 / cbrt(x);                                                                             \
    return cs_root_better##f(r, fma(fma(x * r * r, -r, (T)1), r * 0.33333334f, r));                \
  }                                                                                                \
  CS_MATH T cs_root_scale##f(T x, T y) {                                                           \
    T larger = fmax(fabs(x), fabs(y));                                                             \
    return larger > far ? 1 / step : larger < 1 / far ? step : 1;                                  \
  }                                                                                                \
  /* Infinite even beside a NaN. */                                                                \
  CS_MATH T cs_root_squares##f(T x, T y) {                                                         \
    T a = fabs(x), b = fabs(y), large = a > b ? a : b, small = a > b ? b : a;                      \
    return (a == INFINITY) || (b == INFINITY) ? INFINITY : fma(large, large, small * small);       \
  }                                                                                                \
  CS_MATH T cs_root_hypot##f(T x, T y) {                                                           \
    T scale = cs_root_scale##f(x, y), back = scale > 1 ? 1 / step : scale < 1 ? step : 1;          \
    return CS_PTX ? hypot(x, y) : sqrt(cs_root_squares##f(x * scale, y * scale)) * back;           \
  }                                                                                                \
  CS_MATH T cs_root_rhypot##f(T x, T y) {                                                          \
    T scale = cs_root_scale##f(x, y);                                                              \
    return cs_root_refined_rsqrt##f(cs_root_squares##f(x * scale, y * scale)) * scale;             \
  }

CS_ROOT_FUNCTIONS(float, f, 0x1p50f, 0x1p90f)
CS_WIDENED(root, cbrt)

#if CS_FP64
CS_ROOT_FUNCTIONS(double, , 0x1p480, 0x1p600)
CS_MATH double cs_root_rsqrt(double x) { return CS_PTX ? rsqrt(x) : cs_root_refined_rsqrt(x); }
CS_MATH double cs_root_cbrt(double x) {
  double r = cbrt(x);
  return CS_PTX ? r : cs_root_better(r, fma(x / r / r - r, 1.0 / 3, r));
}
#endif

#endif
