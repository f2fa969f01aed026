/* The error function and its kin. Most rest on erfcx, which is smooth: (1 + 2x) erfcx(x) lies near
 * 1 for every x >= 0, and is a short polynomial in (x - k) / (x + k). */
#ifndef CUDASHIM_ERF_CL
#define CUDASHIM_ERF_CL

#include <cudashim/exp.cl>

CS_MATH float cs_erf_excessf(float q) {
  return CS_POLY10(q, 0.2769784f, -0.09276376f, -0.16603133f, 0.1640494f, -0.054210655f,
                   -0.008018734f, 0.008686192f, 0.0012169525f, -0.0013927498f,
                   CS_POLY3(q, -0.00035750397f, 0.00015973074f, 6.32285e-05f));
}
#if CS_FP64
CS_MATH double cs_erf_excess(double q) {
  return CS_POLY10(
      q, 0.23299511862555256, -0.1396211168405623, 0.015379652102609307, 0.06809705425466979,
      -0.101039066035835, 0.09373283499908047, -0.06633036582067521, 0.037167515526695005,
      -0.01619773397903097,
      CS_POLY10(q, 0.005031970066846826, -0.0007577737169365852, -0.00019925714364263784,
                0.00015062312302039984, -2.4397753546294408e-05, -1.1225146137765985e-05,
                5.706615789123216e-06, 2.980630064587114e-07, -8.211058771275471e-07,
                CS_POLY6(q, 7.111866387888386e-08, 1.0634653810057854e-07, -1.6357894297701898e-08,
                         -1.2349919993884191e-08, 1.5714135408057108e-09, 9.316853403980805e-10)));
}
#endif

/* `k` goes with the polynomial; e^(-x^2) is 0 beyond `far`. */
#define CS_ERF_FUNCTIONS(T, f, k, far, root_half)                                                  \
  /* erfcx(x), for x >= 0. */                                                                      \
  CS_MATH T cs_erf_scaled##f(T x) {                                                                \
    T limited = x > 0x1p60f ? 0x1p60f : x, r = CS_ROUGH_RECIPROCAL##f(limited + k),                \
      q = (limited - k) * r;                                                                       \
    q = fma(fma(q, -limited, fma(q + 1, (T) - k, limited)), r, q);                                 \
    T excess = cs_erf_excess##f(q);                                                                \
    r = 0.5f * CS_ROUGH_RECIPROCAL##f(limited + 0.5f);                                             \
    T y = fma(excess, r, r);                                                                       \
    return fma((excess - y) + fma(y + y, -limited, (T)1), r, y);                                   \
  }                                                                                                \
  /* e^(scale * x^2) * 2^extra, where `scale` is a power of two. */                                \
  CS_MATH T cs_erf_gauss##f(T x, T scale, T extra) {                                               \
    T square = scale * x * x, limited = cs_exp_limit##f(square, far);                              \
    return cs_exp_split##f(limited, limited == square ? fma(scale * x, x, -square) : 0, extra);    \
  }                                                                                                \
  CS_MATH T cs_erf_erfcx##f(T x) {                                                                 \
    T scaled = cs_erf_scaled##f(fabs(x));                                                          \
    return x < 0         ? cs_erf_gauss##f(x, 1, 1) - scaled                                       \
           : x > 0x1p60f ? scaled * 0x1p60f / x                                                    \
                         : scaled;                                                                 \
  }                                                                                                \
  CS_MATH T cs_erf_normcdf##f(T x) {                                                               \
    T tail = 0.5f * cs_erf_scaled##f(fabs(x) * root_half) * cs_erf_gauss##f(x, -0.5f, 0);          \
    return x > 0 ? 1 - tail : tail;                                                                \
  }                                                                                                \
  CS_MATH T cs_erf_erfc##f(T x) {                                                                  \
    T tail = cs_erf_scaled##f(fabs(x)) * cs_erf_gauss##f(x, -1, 0);                                \
    return x < 0 ? 2 - tail : tail;                                                                \
  }

CS_ERF_FUNCTIONS(float, f, 2, 110, 0.70710677f)
#if CS_FP64
CS_ERF_FUNCTIONS(double, , 4, 800, 0.7071067811865476)
#endif

#if CS_PTX
CS_BUILT_IN(erf, erf, float, f)
#else
CS_MATH float cs_erf_erff(float x) {
  float size = fabs(x), z = x * x, t = (size > 4 ? 4 : size) - 1;
  float near = fma(CS_POLY7(z, 0.12837917f, -0.3761263f, 0.11283618f, -0.026855124f, 0.0051907245f,
                            -0.0008030636f, 7.919821e-05f),
                   size, size);
  float logarithm = CS_POLY8(t, -1.8496056f, -2.6389656f, -0.84312636f, -0.041483507f, 0.009886505f,
                             -0.0018501246f, 0.0002103511f, -6.9156295e-06f);
  return cs_with_sign(size < 1 ? near : 1 - cs_exp_expf(logarithm), x);
}
#endif
CS_DOUBLE_BUILT_IN(erf, erf)

#endif
