/* The inverses of the error function and of the normal distribution. Away from the tails,
 * erfinv(x) / x is a polynomial in w = -ln(1 - x^2). */
#ifndef CUDASHIM_PROBIT_CL
#define CUDASHIM_PROBIT_CL

#include <cudashim/erf.cl>
#include <cudashim/log.cl>

/* For w < 5. */
CS_MATH float cs_probit_centref(float x, float w) {
  return fma(CS_POLY10(w, -0.11377308f, 0.23201375f, 0.011549031f, -0.0023350597f, -0.00012670795f,
                       4.4123983e-05f, 4.1313224e-06f, -2.0054729e-06f, 2.2409951e-07f,
                       -8.926436e-09f),
             x, x);
}
#if CS_FP64
CS_MATH double cs_probit_centre(double x, double w) {
  double t = w - 2.5;
  return x *
         CS_POLY10(t, 1.501409351110792, 0.2466402767441667, -0.0041773177243834905,
                   -0.0012527079078074653, 0.00021825026434034252, -4.996079611172445e-06,
                   -3.4166195849459257e-06, 4.787252380907319e-07, 1.3416787786986433e-08,
                   CS_POLY10(t, -1.0861186028961881e-08, 9.073158175133624e-10,
                             1.1961596262155006e-10, -3.1108441412967415e-11, 9.086125504411826e-13,
                             5.373038513674885e-13, -7.551304705026018e-14, -3.195995465920569e-15,
                             1.818574940441806e-15,
                             CS_POLY3(t, -9.984930854525876e-17, -2.1258799547887418e-17,
                                      2.48642454657494e-18)));
}
#endif

#define CS_PROBIT_FUNCTIONS(T, f, steps, root_two)                                                 \
  /* erfcinv(y) for a small y, by Newton's method on ln erfc, which is nearly a parabola. */       \
  CS_FUNCTION T cs_probit_tail##f(T y) {                                                           \
    T w = -cs_log_log##f(y), x = sqrt(w - 0.5f * cs_log_log##f(3.1415927f * w));                   \
    for (int step = 0; step < steps; step++) {                                                     \
      T scaled = cs_erf_scaled##f(x);                                                              \
      x = fma(fma(-x, x, w) + cs_log_log##f(scaled), scaled * 0.88622695f, x);                     \
    }                                                                                              \
    return y == 0 ? INFINITY : x;                                                                  \
  }                                                                                                \
  /* erfinv(x), given 1 - x^2 and 1 - |x| as precisely as the caller knows them. */                \
  CS_MATH T cs_probit_inverse##f(T x, T product, T distance) {                                     \
    T w = -cs_log_log##f(product);                                                                 \
    return copysign(w >= 5 ? cs_probit_tail##f(distance) : cs_probit_centre##f(x, w), x);          \
  }                                                                                                \
  CS_MATH T cs_probit_erfinv##f(T x) {                                                             \
    return cs_probit_inverse##f(x, fma(-x, x, (T)1), 1 - fabs(x));                                 \
  }                                                                                                \
  CS_MATH T cs_probit_erfcinv##f(T y) {                                                            \
    return cs_probit_inverse##f(1 - y, y * (2 - y), y > 1 ? 2 - y : y);                            \
  }                                                                                                \
  CS_MATH T cs_probit_normcdfinv##f(T p) {                                                         \
    return fma(cs_probit_erfcinv##f(p + p), -root_two, (T)0);                                      \
  }

CS_PROBIT_FUNCTIONS(float, f, 2, 1.4142135f)
#if CS_FP64
CS_PROBIT_FUNCTIONS(double, , 3, 1.4142135623730951)
#endif

#endif
