/* The hyperbolic functions and their inverses. */
#ifndef CUDASHIM_HYPERBOLIC_CL
#define CUDASHIM_HYPERBOLIC_CL

#include <cudashim/exp.cl>

#if CS_PTX
CS_BUILT_IN(hyperbolic, sinh, float, f)
CS_BUILT_IN(hyperbolic, cosh, float, f)
#else
/* e^|x| / 2, which is finite for longer than e^|x|. */
CS_MATH float cs_hyperbolic_halff(float x) {
  return cs_exp_splitf(cs_exp_limitf(fabs(x), 100), 0, -1);
}

CS_MATH float cs_hyperbolic_sinhf(float x) {
  float size = fabs(x), z = x * x, grown = cs_hyperbolic_halff(x);
  float near =
      fma(CS_POLY4(z, 0.16666667f, 0.008333316f, 0.0001984142f, 2.7915382e-06f), z * size, size);
  return cs_with_sign(size < 1 ? near : grown - 0.25f / grown, x);
}

CS_MATH float cs_hyperbolic_coshf(float x) {
  float grown = cs_hyperbolic_halff(x);
  return grown + 0.25f / grown;
}
#endif

/* tanh(size), for 0.7 and up. */
CS_MATH float cs_hyperbolic_levelf(float size) {
#if CS_PTX
  float power = size * 2.88539f;
  __asm__("ex2.approx.ftz.f32 %0, %0; add.f32 %0, %0, 1.0; rcp.approx.ftz.f32 %0, %0;"
          : "+f"(power));
  return fma(power, -2.0f, 1.0f);
#else
  return 1 - 2 / (cs_exp_expf(size > 10 ? 20 : 2 * size) + 1);
#endif
}

/* NVIDIA's built-in branches between its two cases, which costs more than doing both. */
CS_MATH float cs_hyperbolic_tanhf(float x) {
  float size = fabs(x), z = x * x, far = cs_hyperbolic_levelf(size);
  float near =
      fma(CS_POLY5(z, -0.33333188f, 0.13329093f, -0.05355825f, 0.020091195f, -0.005138419f),
          z * size, size);
  return cs_with_sign(size < 0.7f ? near : far, x);
}

CS_MATH float cs_hyperbolic_fast_tanhf(float x) {
#if CS_PTX_ARCH >= 75
  __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return cs_hyperbolic_tanhf(x);
#endif
}

#if CS_PTX
CS_DOUBLE_BUILT_IN(hyperbolic, tanh)
#elif CS_FP64
CS_MATH double cs_hyperbolic_tanh(double x) {
  double size = fabs(x), z = x * x;
  double near = fma(
      CS_POLY10(z, -0.3333333333333308, 0.13333333333298591, -0.05396825395138489,
                0.021869488123215142, -0.00886322957925501, 0.0035920731692382487,
                -0.001455494867053351, 0.0005885806060413852, -0.00023484274693611406,
                CS_POLY3(z, 8.813170173345071e-05, -2.7073377734599364e-05, 4.802459936064578e-06)),
      z * size, size);
  return copysign(size < 0.7 ? near : 1 - 2 / (cs_exp_exp(2 * size) + 1), x);
}
#endif

CS_WIDENED(hyperbolic, asinh)
CS_WIDENED(hyperbolic, acosh)
CS_WIDENED(hyperbolic, atanh)

CS_DOUBLE_BUILT_IN(hyperbolic, sinh)
CS_DOUBLE_BUILT_IN(hyperbolic, cosh)

CS_DOUBLE_BUILT_IN(hyperbolic, asinh)
CS_DOUBLE_BUILT_IN(hyperbolic, acosh)
CS_DOUBLE_BUILT_IN(hyperbolic, atanh)

#endif
