/* Turns a result that was rounded to nearest into one rounded in a given direction. */
#ifndef CUDASHIM_NUDGE_CL
#define CUDASHIM_NUDGE_CL

#include <cudashim/series.cl>

/* Named as the intrinsics' suffixes are: to nearest, towards zero, up and down. */
enum { CS_rn, CS_rz, CS_ru, CS_rd };

/* What to add to a result's bits, where the exact result is `above` or `below` it. */
CS_MATH int cs_nudge_step(int mode, bool negative, bool above, bool below) {
  bool outside = negative ? below : above, inside = negative ? above : below;
  bool outwards = mode == (negative ? CS_rd : CS_ru);
  return mode == CS_rn ? 0 : outwards ? (int)outside : -(int)inside;
}

/* `error` has the sign of (exact result - r). */
CS_MATH float cs_nudgef(int mode, float r, float error) {
  return as_float(as_int(r) + cs_nudge_step(mode, as_int(r) < 0, error > 0, error < 0));
}
#if CS_FP64
CS_MATH double cs_nudge(int mode, double r, double error) {
  return as_double(as_long(r) + cs_nudge_step(mode, as_long(r) < 0, error > 0, error < 0));
}
#endif

#define CS_NUDGED(f, mode, r, error) (CS_##mode == CS_rn ? (r) : cs_nudge##f(CS_##mode, r, error))

#endif
