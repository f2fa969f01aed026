/* The GPU's approximate instructions. Other devices get results at least as accurate. Each has a
 * second form, NAME_ftz, that may treat subnormals as zero. */
#ifndef CUDASHIM_APPROX_CL
#define CUDASHIM_APPROX_CL

#include <cudashim/exp.cl>
#include <cudashim/log.cl>

#if CS_PTX
#define CS_APPROX_FORM(name, instruction)                                                          \
  CS_MATH float cs_approx_##name(float x) {                                                        \
    __asm__(instruction ".f32 %0, %0;" : "+f"(x));                                                 \
    return x;                                                                                      \
  }
#define CS_APPROX(name, instruction, portable)                                                     \
  CS_APPROX_FORM(name, instruction ".approx")                                                      \
  CS_APPROX_FORM(name##_ftz, instruction ".approx."                                                \
                                         "ftz")

CS_MATH float cs_approx_divide(float x, float y) {
  __asm__("div.approx.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
CS_MATH float cs_approx_divide_ftz(float x, float y) {
  __asm__("div.approx.ftz.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
#else

#define CS_APPROX(name, instruction, portable)                                                     \
  CS_MATH float cs_approx_##name(float x) { return portable; }                                     \
  CS_MATH float cs_approx_##name##_ftz(float x) { return portable; }

/* CUDA promises 0 for a divisor whose reciprocal is subnormal. */
CS_MATH float cs_approx_divide(float x, float y) {
  return x / (fabs(y) > 0x1p126f ? y * INFINITY : y);
}
CS_MATH float cs_approx_divide_ftz(float x, float y) { return cs_approx_divide(x, y); }

/* x in turns, less the nearest whole number of them. */
CS_MATH float cs_approx_turns(float x) {
  float turns = x * 0.15915494f;
  return turns - rint(turns);
}

/* The sine of t turns, for |t| <= 1/4. */
CS_MATH float cs_approx_wave(float t) {
  float z = t * t,
        sine = t * CS_POLY5(z, 6.283185f, -41.341633f, 81.59998f, -76.53097f, 39.416065f);
  return sine > 1 ? 1 : sine < -1 ? -1 : sine;
}

CS_MATH float cs_approx_sine(float t) {
  return cs_approx_wave(fabs(t) > 0.25f ? cs_with_sign(0.5f, t) - t : t);
}
#endif

CS_APPROX(exp2, "ex2", cs_exp_exp2f(x))
CS_APPROX(log2, "lg2", cs_log_log2f(x))
CS_APPROX(sin, "sin", cs_approx_sine(cs_approx_turns(x)))
CS_APPROX(cos, "cos", cs_approx_wave(0.25f - fabs(cs_approx_turns(x))))
CS_APPROX(sqrt, "sqrt", sqrt(x))
CS_APPROX(rsqrt, "rsqrt", rsqrt(x))

#endif
