/* Integer operations where C leaves something undefined that CUDA programs meet. A shift by the
 * whole width or more shifts every bit out, where OpenCL would take the count modulo the width.
 * Division by zero gives all ones, where a CPU would stop the process. */
#ifndef CUDASHIM_ARITH_CL
#define CUDASHIM_ARITH_CL
#include <cudashim/base.cl>

#define CS_ARITH(bits, T, Signed)                                                                  \
  CS_FUNCTION T cs_arith_shl##bits(T a, T n) { return n < bits ? a << n : 0; }                     \
  CS_FUNCTION T cs_arith_lshr##bits(T a, T n) { return n < bits ? a >> n : 0; }                    \
  CS_FUNCTION T cs_arith_ashr##bits(Signed a, T n) { return a >> (n < bits ? n : bits - 1); }      \
  CS_FUNCTION T cs_arith_udiv##bits(T a, T b) { return CS_PTX || b ? a / b : ~(T)0; }              \
  CS_FUNCTION T cs_arith_urem##bits(T a, T b) { return CS_PTX || b ? a % b : ~(T)0; }              \
  CS_FUNCTION T cs_arith_sdiv##bits(Signed a, Signed b) {                                          \
    return CS_PTX || (T)b + 1 > 1 ? a / b : b ? -(T)a : ~(T)0;                                     \
  }                                                                                                \
  CS_FUNCTION T cs_arith_srem##bits(Signed a, Signed b) {                                          \
    return CS_PTX || (T)b + 1 > 1 ? a % b : b ? 0 : ~(T)0;                                         \
  }                                                                                                \
  CS_FUNCTION T cs_arith_popcount##bits(T a) { return popcount(a); }                               \
  CS_FUNCTION T cs_arith_leading_zeros##bits(T a) { return clz(a); }                               \
  CS_FUNCTION T cs_arith_trailing_zeros##bits(T a) { return popcount(~a & (a - 1)); }
CS_ARITH(32, uint, int)
CS_ARITH(64, ulong, long)

CS_FUNCTION uint cs_arith_reverse_bytes32(uint a) {
  return a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
}

CS_FUNCTION uint cs_arith_reverse_bits32(uint a) {
#if CS_PTX
  __asm__("brev.b32 %0, %1;" : "=r"(a) : "r"(a));
  return a;
#else
  a = (a & 0x55555555) << 1 | (a >> 1 & 0x55555555);
  a = (a & 0x33333333) << 2 | (a >> 2 & 0x33333333);
  return cs_arith_reverse_bytes32((a & 0x0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f));
#endif
}

CS_FUNCTION ulong cs_arith_reverse_bytes64(ulong a) {
  return (ulong)cs_arith_reverse_bytes32((uint)a) << 32 | cs_arith_reverse_bytes32((uint)(a >> 32));
}

CS_FUNCTION ulong cs_arith_reverse_bits64(ulong a) {
  return (ulong)cs_arith_reverse_bits32((uint)a) << 32 | cs_arith_reverse_bits32((uint)(a >> 32));
}

#endif
