/* The inverse trigonometric functions. */
#ifndef CUDASHIM_ARC_CL
#define CUDASHIM_ARC_CL

#include <cudashim/series.cl>

#if CS_PTX
CS_BUILT_IN(arc, asin, float, f)
CS_BUILT_IN(arc, acos, float, f)
CS_BUILT_IN(arc, atan, float, f)
CS_MATH float cs_arc_atan2f(float y, float x) { return atan2(y, x); }
#else
/* quarters * pi/2 - angle. */
CS_MATH float cs_arc_backf(float quarters, float angle) {
  return fma(quarters, 1.5707964f, fma(quarters, -4.371139e-08f, -angle));
}

/* asin(|x|) up to 0.6, and beyond that half of acos(|x|). */
CS_MATH float cs_arc_foldedf(float x) {
  float size = fabs(x), z = size > 0.6f ? fma(size, -0.5f, 0.5f) : x * x;
  float root = sqrt(z), s = size > 0.6f ? root : size;
  return fma(CS_POLY6(z, 0.16666575f, 0.075047426f, 0.043833524f, 0.036613572f, -0.00091865583f,
                      0.05582393f),
             z * s, s);
}

CS_MATH float cs_arc_asinf(float x) {
  float angle = cs_arc_foldedf(x);
  return cs_with_sign(fabs(x) > 0.6f ? cs_arc_backf(1, 2 * angle) : angle, x);
}

CS_MATH float cs_arc_acosf(float x) {
  float angle = cs_arc_foldedf(x);
  return x > 0.6f    ? 2 * angle
         : x < -0.6f ? cs_arc_backf(2, 2 * angle)
                     : cs_arc_backf(1, cs_with_sign(angle, x));
}

/* For 0 <= t <= 1. */
CS_MATH float cs_arc_slopef(float t) {
  float z = t * t;
  return fma(CS_POLY9(z, -0.33333296f, 0.19998454f, -0.14263308f, 0.10947579f, -0.08390611f,
                      0.05774619f, -0.030974027f, 0.010808231f, -0.0017704186f),
             z * t, t);
}

CS_MATH float cs_arc_atanf(float x) {
  float size = fabs(x), angle = cs_arc_slopef(size > 1 ? 1 / size : size);
  return cs_with_sign(size > 1 ? cs_arc_backf(1, angle) : angle, x);
}

CS_MATH float cs_arc_atan2f(float y, float x) {
  float across = fabs(x), up = fabs(y);
  bool steep = up > across, left = as_int(x) < 0;
  float slope = (steep ? across : up) / (steep ? up : across);
  float angle = cs_arc_slopef(up != across ? slope : up == 0 ? 0 : 1);
  angle = cs_arc_backf(steep ? 1 : left ? 2 : 0, steep != left ? angle : -angle);
  return cs_with_sign(angle, y);
}
#endif

CS_DOUBLE_BUILT_IN(arc, asin)
CS_DOUBLE_BUILT_IN(arc, acos)
CS_DOUBLE_BUILT_IN(arc, atan)
#if CS_FP64
CS_MATH double cs_arc_atan2(double y, double x) { return atan2(y, x); }
#endif

#endif
