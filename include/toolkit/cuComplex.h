/* Complex numbers as float2 and double2, for C and C++, on the host and the device. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __CUDASHIM_COMPLEX_FUNCTION static __inline__ __host__ __device__

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names. */
#define __CUDASHIM_COMPLEX(Complex, Real, f)                                                       \
  __CUDASHIM_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) {                  \
    Complex z = {real, imaginary};                                                                 \
    return z;                                                                                      \
  }                                                                                                \
  __CUDASHIM_COMPLEX_FUNCTION Real cuCreal##f(Complex z) { return z.x; }                           \
  __CUDASHIM_COMPLEX_FUNCTION Real cuCimag##f(Complex z) { return z.y; }                           \
  __CUDASHIM_COMPLEX_FUNCTION Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }             \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }   \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) {                            \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                   \
  }                                                                                                \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) {                            \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                   \
  }                                                                                                \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                            \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
  }                                                                                                \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                 \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);               \
  }                                                                                                \
  /* Scaled so that the divisor's square cannot overflow or vanish. */                             \
  __CUDASHIM_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                            \
    Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                \
    Complex unit = {b.x * scale, -b.y * scale};                                                    \
    Complex top = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), unit);                       \
    scale = 1 / (unit.x * unit.x + unit.y * unit.y);                                               \
    return make_##Complex(top.x * scale, top.y * scale);                                           \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
__CUDASHIM_COMPLEX(cuFloatComplex, float, f)
__CUDASHIM_COMPLEX(cuDoubleComplex, double, )

__CUDASHIM_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
__CUDASHIM_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
__CUDASHIM_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef __CUDASHIM_COMPLEX
#undef __CUDASHIM_COMPLEX_FUNCTION

#endif
