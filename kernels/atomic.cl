/* Relaxed atomics: cs_atomic_OPERATION_TYPE_SPACE(address, value) returns the old value, and
 * cs_atomic_cas_TYPE_SPACE takes the expected value first. What the device has no instruction for
 * is a compare-and-swap loop; one or two bytes swap the word that holds them. */
#ifndef CUDASHIM_ATOMIC_CL
#define CUDASHIM_ATOMIC_CL
#include <cudashim/base.cl>

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CS_ATOMICS64 1
#else
#define CS_ATOMICS64 0
#endif

/* Each of these three defines one operation. Its name starts with an underscore, because drivers
 * define min and max as macros. */
#define CS_ATOMIC_BUILTIN(op, T, space, builtin, As)                                               \
  CS_FUNCTION T cs_atomic##op##_##T##_##space(volatile space T *p, T v) {                          \
    return builtin((volatile space As *)p, (As)v);                                                 \
  }
#define CS_ATOMIC_LOOP(op, T, space, Bits, next)                                                   \
  CS_FUNCTION T cs_atomic##op##_##T##_##space(volatile space T *p, T v) {                          \
    Bits seen, found = 0;                                                                          \
    do {                                                                                           \
      T old = as_##T(seen = found);                                                                \
      found =                                                                                      \
          cs_atomic_cas_##Bits##_##space((volatile space Bits *)p, seen, as_##Bits((T)(next)));    \
    } while (found != seen);                                                                       \
    return as_##T(found);                                                                          \
  }
#if CS_PTX
#define CS_PTX_SPACE_global "global"
#define CS_PTX_SPACE_local "shared"
#define CS_ATOMIC_PTX(op, T, space, Bits, next, instruction, reg)                                  \
  CS_FUNCTION T cs_atomic##op##_##T##_##space(volatile space T *p, T v) {                          \
    T old;                                                                                         \
    __asm__ volatile("atom." CS_PTX_SPACE_##space "." instruction " %0, [%1], %2;"                 \
                     : "=" reg(old)                                                                \
                     : "l"((ulong)p), reg(v)                                                       \
                     : "memory");                                                                  \
    return old;                                                                                    \
  }
#else
#define CS_ATOMIC_PTX CS_ATOMIC_NO_PTX
#endif
#define CS_ATOMIC_NO_PTX(op, T, space, Bits, next, instruction, reg)                               \
  CS_ATOMIC_LOOP(op, T, space, Bits, next)

#define CS_ATOMIC_INC (old >= v ? 0 : old + 1)
#define CS_ATOMIC_DEC (old == 0 || old > v ? v : old - 1)

/* `DEFINE` is CS_ATOMIC_PTX or CS_ATOMIC_NO_PTX. */
#define CS_ATOMICS_ORDERED(DEFINE, T, Signed, space, bits, reg)                                    \
  DEFINE(_and, T, space, T, old &v, "and.b" bits, reg)                                             \
  DEFINE(_or, T, space, T, old | v, "or.b" bits, reg)                                              \
  DEFINE(_xor, T, space, T, old ^ v, "xor.b" bits, reg)                                            \
  DEFINE(_min, T, space, T, min(old, v), "min.u" bits, reg)                                        \
  DEFINE(_max, T, space, T, max(old, v), "max.u" bits, reg)                                        \
  DEFINE(_smin, T, space, T, min((Signed)old, (Signed)v), "min.s" bits, reg)                       \
  DEFINE(_smax, T, space, T, max((Signed)old, (Signed)v), "max.s" bits, reg)

#define CS_ATOMICS_BY_LOOP(T, Signed, space)                                                       \
  CS_ATOMICS_ORDERED(CS_ATOMIC_NO_PTX, T, Signed, space, "", "")                                   \
  CS_ATOMIC_LOOP(_add, T, space, T, old + v)                                                       \
  CS_ATOMIC_LOOP(_sub, T, space, T, old - v)                                                       \
  CS_ATOMIC_LOOP(_exchange, T, space, T, v)                                                        \
  CS_ATOMIC_LOOP(_nand, T, space, T, ~(old & v))

#define CS_ATOMICS_BASE(T, space, prefix)                                                          \
  CS_FUNCTION T cs_atomic_cas_##T##_##space(volatile space T *p, T expected, T v) {                \
    return prefix##_cmpxchg(p, expected, v);                                                       \
  }                                                                                                \
  CS_ATOMIC_BUILTIN(_add, T, space, prefix##_add, T)                                               \
  CS_ATOMIC_BUILTIN(_sub, T, space, prefix##_sub, T)                                               \
  CS_ATOMIC_BUILTIN(_exchange, T, space, prefix##_xchg, T)                                         \
  CS_ATOMIC_LOOP(_nand, T, space, T, ~(old & v))

#define CS_ATOMICS_REAL(DEFINE, T, Bits, space, type, reg)                                         \
  DEFINE(_add, T, space, Bits, old + v, "add." type, reg)                                          \
  CS_ATOMIC_LOOP(_sub, T, space, Bits, old - v)                                                    \
  CS_ATOMIC_LOOP(_min, T, space, Bits, fmin(old, v))                                               \
  CS_ATOMIC_LOOP(_max, T, space, Bits, fmax(old, v))                                               \
  CS_ATOMIC_LOOP(_exchange, T, space, Bits, v)

#define CS_ATOMICS_NARROW(T, Signed, space)                                                        \
  CS_FUNCTION T cs_atomic_cas_##T##_##space(volatile space T *p, T expected, T v) {                \
    uint byte = (uint)(ulong)p & 3, shift = 8 * byte, others = ~((uint)(T)~0U << shift);           \
    volatile space uint *word = (volatile space uint *)((volatile space uchar *)p - byte);         \
    for (uint found = 0;;) {                                                                       \
      uint seen = (found & others) | (uint)expected << shift;                                      \
      found = atomic_cmpxchg(word, seen, (seen & others) | (uint)v << shift);                      \
      if (found == seen || (T)(found >> shift) != expected)                                        \
        return (T)(found >> shift);                                                                \
    }                                                                                              \
  }                                                                                                \
  CS_ATOMICS_BY_LOOP(T, Signed, space)

#define CS_ATOMICS_32(space)                                                                       \
  CS_ATOMICS_BASE(uint, space, atomic)                                                             \
  CS_ATOMIC_BUILTIN(_and, uint, space, atomic_and, uint)                                           \
  CS_ATOMIC_BUILTIN(_or, uint, space, atomic_or, uint)                                             \
  CS_ATOMIC_BUILTIN(_xor, uint, space, atomic_xor, uint)                                           \
  CS_ATOMIC_BUILTIN(_min, uint, space, atomic_min, uint)                                           \
  CS_ATOMIC_BUILTIN(_max, uint, space, atomic_max, uint)                                           \
  CS_ATOMIC_BUILTIN(_smin, uint, space, atomic_min, int)                                           \
  CS_ATOMIC_BUILTIN(_smax, uint, space, atomic_max, int)                                           \
  CS_ATOMIC_PTX(_inc, uint, space, uint, CS_ATOMIC_INC, "inc.u32", "r")                            \
  CS_ATOMIC_PTX(_dec, uint, space, uint, CS_ATOMIC_DEC, "dec.u32", "r")                            \
  CS_ATOMICS_REAL(CS_ATOMIC_PTX, float, uint, space, "f32", "f")                                   \
  CS_ATOMICS_NARROW(uchar, char, space)                                                            \
  CS_ATOMICS_NARROW(ushort, short, space)
CS_ATOMICS_32(global)
CS_ATOMICS_32(local)

#if CS_ATOMICS64
CS_ATOMICS_BASE(ulong, global, atom)
CS_ATOMICS_BASE(ulong, local, atom)
CS_ATOMICS_ORDERED(CS_ATOMIC_PTX, ulong, long, global, "64", "l")
CS_ATOMICS_ORDERED(CS_ATOMIC_PTX, ulong, long, local, "64", "l")
#if CS_FP64
CS_ATOMICS_REAL(CS_ATOMIC_PTX, double, ulong, global, "f64", "d")
CS_ATOMICS_REAL(CS_ATOMIC_PTX, double, ulong, local, "f64", "d")
#endif
#endif

#endif
