/* Relaxed atomics: cs_atomic_OPERATION_TYPE_SPACE(address, value) returns the old value, and
 * cs_atomic_cas_TYPE_SPACE takes the expected value first. What the device has no instruction for
 * is a compare-and-swap loop; one or two bytes swap the word that holds them.
 *
 * With CS_LOCKS the device has no 64-bit atomics, and a table of locks stands in. A 64-bit call
 * then ends its arguments with CS_AND_LOCKS. */
#ifndef CUDASHIM_ATOMIC_CL
#define CUDASHIM_ATOMIC_CL
#include <cudashim/fence.cl>

#ifndef CS_LOCKS
#define CS_LOCKS 0
#endif
#if defined(cl_khr_int64_base_atomics) && !CS_LOCKS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CS_ATOMICS64 1
#else
#define CS_ATOMICS64 0
#endif

/* The names of operations and spaces start with an underscore here, since any may be a macro. */
#define CS_IN_global global
#define CS_IN_local local
#define CS_ATOMIC_AND ,
#define CS_ATOMIC_HEAD(op, T, in, rest)                                                            \
  CS_FUNCTION T cs_atomic##op##_##T##in(volatile CS_IN##in T *p, rest)

/* Each of these defines one operation. OpenCL 1.2's own promise no more than work-group scope. */
#if CS_SCOPES
#define CS_ATOMIC_CALL(old, new, As, in, v)                                                        \
  atomic##new##_explicit((volatile CS_IN##in atomic_##As *)p, CS_OPERAND(As, v),                   \
                         memory_order_relaxed, memory_scope_device)
#else
#define CS_ATOMIC_CALL(old, new, As, in, v) old((volatile CS_IN##in As *)p, (As)v)
#endif
#define CS_ATOMIC_BUILTIN(op, T, in, old, new, As)                                                 \
  CS_ATOMIC_HEAD(op, T, in, T v) { return CS_ATOMIC_CALL(old, new, As, in, v); }
#define CS_ATOMIC_LOOP(op, T, in, Bits, next, instruction, reg)                                    \
  CS_ATOMIC_HEAD(op, T, in, T v) {                                                                 \
    Bits seen, found = 0;                                                                          \
    do {                                                                                           \
      T old = as_##T(seen = found);                                                                \
      found = cs_atomic_cas_##Bits##in((volatile CS_IN##in Bits *)p, seen, as_##Bits((T)(next)));  \
    } while (found != seen);                                                                       \
    return as_##T(found);                                                                          \
  }
#if CS_PTX
#define CS_PTX_SPACE_global "global"
#if CS_SLOTS
#define CS_PTX_SPACE_local "global"
#else
#define CS_PTX_SPACE_local "shared"
#endif
#define CS_ATOMIC_PTX(op, T, in, Bits, next, instruction, reg)                                     \
  CS_ATOMIC_HEAD(op, T, in, T v) {                                                                 \
    T old;                                                                                         \
    __asm__ volatile("atom." CS_PTX_SPACE##in "." instruction " %0, [%1], %2;"                     \
                     : "=" reg(old)                                                                \
                     : "l"((ulong)p), reg(v)                                                       \
                     : "memory");                                                                  \
    return old;                                                                                    \
  }
#else
#define CS_ATOMIC_PTX CS_ATOMIC_LOOP
#endif

/* The lock is given back inside the loop, and the compiler cannot tell that this ends it. Otherwise
 * the lanes that won would wait after the loop for those that wait for them. */
#define CS_ATOMIC_WITH_LOCK(T, in, next)                                                           \
  {                                                                                                \
    volatile global uint *lock = cs_locks + ((ulong)p / 8 + CS_LOCK_SALT##in) % CS_LOCKS;          \
    T old = 0;                                                                                     \
    for (uint done = 0; !done;)                                                                    \
      if (!cs_atomic_exchange_uint_global(lock, 1)) {                                              \
        cs_fence_device();                                                                         \
        old = as_##T(CS_UNDER_LOCK_READ##in(p));                                                   \
        CS_UNDER_LOCK_WRITE##in(p, as_ulong((T)(next)));                                           \
        cs_fence_device();                                                                         \
        done = cs_atomic_exchange_uint_global(lock, 0);                                            \
      }                                                                                            \
    return old;                                                                                    \
  }
#define CS_UNDER_LOCK_READ_global(p) CS_READ(volatile, ulong, 8, p)
#define CS_UNDER_LOCK_READ_local(p) *(volatile local cs_ulong *)(p)
#define CS_UNDER_LOCK_WRITE_global(p, value) CS_WRITE(volatile, ulong, 8, p, value)
#define CS_UNDER_LOCK_WRITE_local(p, value) *(volatile local cs_ulong *)(p) = value
#define CS_LOCK_SALT_global 0
#define CS_LOCK_SALT_local 67 * get_group_id(0)
#define CS_ATOMIC_LOCKED(op, T, in, Bits, next, instruction, reg)                                  \
  CS_ATOMIC_HEAD(op, T, in, T v CS_ATOMIC_AND global uint *cs_locks)                               \
  CS_ATOMIC_WITH_LOCK(T, in, next)

/* The families. `DEFINE` is one of the macros above that take the next value. */
#define CS_ATOMICS_ORDERED(DEFINE, T, Signed, in, bits, reg)                                       \
  DEFINE(_and, T, in, T, old &v, "and.b" bits, reg)                                                \
  DEFINE(_or, T, in, T, old | v, "or.b" bits, reg)                                                 \
  DEFINE(_xor, T, in, T, old ^ v, "xor.b" bits, reg)                                               \
  DEFINE(_min, T, in, T, min(old, v), "min.u" bits, reg)                                           \
  DEFINE(_max, T, in, T, max(old, v), "max.u" bits, reg)                                           \
  DEFINE(_smin, T, in, T, min((Signed)old, (Signed)v), "min.s" bits, reg)                          \
  DEFINE(_smax, T, in, T, max((Signed)old, (Signed)v), "max.s" bits, reg)

#define CS_ATOMICS_INTEGER(DEFINE, T, Signed, in)                                                  \
  CS_ATOMICS_ORDERED(DEFINE, T, Signed, in, , )                                                    \
  DEFINE(_add, T, in, T, old + v, , )                                                              \
  DEFINE(_sub, T, in, T, old - v, , )                                                              \
  DEFINE(_exchange, T, in, T, v, , )                                                               \
  DEFINE(_nand, T, in, T, ~(old & v), , )

#if CS_SCOPES
#define CS_ATOMIC_SWAP(T, in, prefix)                                                              \
  (expected = CS_OPERAND(T, expected),                                                             \
   atomic_compare_exchange_strong_explicit((volatile CS_IN##in atomic_##T *)p, &expected,          \
                                           CS_OPERAND(T, v), memory_order_relaxed,                 \
                                           memory_order_relaxed, memory_scope_device),             \
   expected)
#else
#define CS_ATOMIC_SWAP(T, in, prefix) prefix##_cmpxchg(p, expected, v)
#endif
#define CS_ATOMICS_BASE(T, in, prefix)                                                             \
  CS_ATOMIC_HEAD(_cas, T, in, T expected CS_ATOMIC_AND T v) {                                      \
    return CS_ATOMIC_SWAP(T, in, prefix);                                                          \
  }                                                                                                \
  CS_ATOMIC_BUILTIN(_add, T, in, prefix##_add, _fetch_add, T)                                      \
  CS_ATOMIC_BUILTIN(_sub, T, in, prefix##_sub, _fetch_sub, T)                                      \
  CS_ATOMIC_BUILTIN(_exchange, T, in, prefix##_xchg, _exchange, T)                                 \
  CS_ATOMIC_LOOP(_nand, T, in, T, ~(old & v), , )

#define CS_ATOMICS_BITWISE(T, Signed, in, prefix)                                                  \
  CS_ATOMIC_BUILTIN(_and, T, in, prefix##_and, _fetch_and, T)                                      \
  CS_ATOMIC_BUILTIN(_or, T, in, prefix##_or, _fetch_or, T)                                         \
  CS_ATOMIC_BUILTIN(_xor, T, in, prefix##_xor, _fetch_xor, T)                                      \
  CS_ATOMIC_BUILTIN(_min, T, in, prefix##_min, _fetch_min, T)                                      \
  CS_ATOMIC_BUILTIN(_max, T, in, prefix##_max, _fetch_max, T)                                      \
  CS_ATOMIC_BUILTIN(_smin, T, in, prefix##_min, _fetch_min, Signed)                                \
  CS_ATOMIC_BUILTIN(_smax, T, in, prefix##_max, _fetch_max, Signed)

#define CS_ATOMICS_REAL(ADD, DEFINE, T, Bits, in, type, reg)                                       \
  ADD(_add, T, in, Bits, old + v, "add." type, reg)                                                \
  DEFINE(_sub, T, in, Bits, old - v, , )                                                           \
  DEFINE(_min, T, in, Bits, fmin(old, v), , )                                                      \
  DEFINE(_max, T, in, Bits, fmax(old, v), , )                                                      \
  DEFINE(_exchange, T, in, Bits, v, , )

#define CS_ATOMICS_SOFT(DEFINE, in)                                                                \
  DEFINE(_add, cs_soft, in, ulong, cs_soft_dadd_rn(old, v), , )                                    \
  DEFINE(_sub, cs_soft, in, ulong, cs_soft_dadd_rn(old, v ^ CS_SOFT_SIGN), , )                     \
  DEFINE(_min, cs_soft, in, ulong, cs_soft_minnum(old, v), , )                                     \
  DEFINE(_max, cs_soft, in, ulong, cs_soft_maxnum(old, v), , )                                     \
  DEFINE(_exchange, cs_soft, in, ulong, v, , )

#define CS_ATOMICS_NARROW(T, Signed, in)                                                           \
  CS_ATOMIC_HEAD(_cas, T, in, T expected CS_ATOMIC_AND T v) {                                      \
    uint byte = (uint)(ulong)p & 3, shift = 8 * byte, others = ~((uint)(T)~0U << shift);           \
    volatile CS_IN##in uint *word =                                                                \
        (volatile CS_IN##in uint *)((volatile CS_IN##in uchar *)p - byte);                         \
    for (uint found = 0;;) {                                                                       \
      uint seen = (found & others) | (uint)expected << shift;                                      \
      found = cs_atomic_cas_uint##in(word, seen, (seen & others) | (uint)v << shift);              \
      if (found == seen || (T)(found >> shift) != expected)                                        \
        return (T)(found >> shift);                                                                \
    }                                                                                              \
  }                                                                                                \
  CS_ATOMICS_INTEGER(CS_ATOMIC_LOOP, T, Signed, in)

/* The hardware's own sums of reals. AMD's are lost on the way to host memory, so they wait for a
 * launch with CS_DEVICE_MEMORY, which reaches none. */
#define CS_ATOMIC_AMD(op, T, in, Bits, next, instruction, reg)                                     \
  CS_ATOMIC_HEAD(op, T, in, T v) { return CS_AMD_ADD_##T##in((CS_IN##in T *)p, v); }
#define CS_AMD_ADD_float_global __builtin_amdgcn_global_atomic_fadd_f32
#define CS_AMD_ADD_double_global __builtin_amdgcn_global_atomic_fadd_f64
#define CS_AMD_ADD_float_local(p, v) __builtin_amdgcn_ds_faddf(p, v, 0, 0, false)
#define CS_ATOMIC_EXTENSION(op, T, in, Bits, next, instruction, reg)                               \
  CS_ATOMIC_BUILTIN(op, T, in, , _fetch_add, T)

#if defined(CS_DEVICE_MEMORY) && (defined(__gfx90a__) || defined(__gfx942__))
#define CS_ADD_float_global CS_ATOMIC_AMD
#define CS_ADD_double_global CS_ATOMIC_AMD
#elif defined(CS_DEVICE_MEMORY) && (defined(__GFX11__) || defined(__GFX12__))
#define CS_ADD_float_global CS_ATOMIC_AMD
#elif defined(CS_FLOAT_ATOMICS) && defined(CS_DEVICE_MEMORY)
#define CS_ADD_float_global CS_ATOMIC_EXTENSION
#else
#define CS_ADD_float_global CS_ATOMIC_PTX
#endif
#ifndef CS_ADD_double_global
#define CS_ADD_double_global CS_ATOMIC_PTX
#endif
#if CS_SLOTS
#define CS_ADD_float_local CS_ATOMIC_PTX
#elif defined(__AMDGCN__)
#define CS_ADD_float_local CS_ATOMIC_AMD
#elif defined(CS_FLOAT_ATOMICS)
#define CS_ADD_float_local CS_ATOMIC_EXTENSION
#else
#define CS_ADD_float_local CS_ATOMIC_PTX
#endif
#define CS_ADD_double_local CS_ATOMIC_PTX

#define CS_ATOMICS_32(in)                                                                          \
  CS_ATOMICS_BASE(uint, in, atomic)                                                                \
  CS_ATOMICS_BITWISE(uint, int, in, atomic)                                                        \
  CS_ATOMIC_PTX(_inc, uint, in, uint, old >= v ? 0 : old + 1, "inc.u32", "r")                      \
  CS_ATOMIC_PTX(_dec, uint, in, uint, old == 0 || old > v ? v : old - 1, "dec.u32", "r")           \
  CS_ATOMICS_REAL(CS_ADD_float##in, CS_ATOMIC_LOOP, float, uint, in, "f32", "f")                   \
  CS_ATOMICS_NARROW(uchar, char, in)                                                               \
  CS_ATOMICS_NARROW(ushort, short, in)
CS_ATOMICS_32(_global)
CS_ATOMICS_32(_local)

#define CS_IN_BOTH(define) define(_global) define(_local)

#if CS_LOCKS
#define CS_AND_LOCKS , cs_locks
#define CS_LOCK_PARAMETER , global uint *cs_locks
#define CS_ATOMIC_64 CS_ATOMIC_LOCKED
#define CS_ATOMICS_64(in)                                                                          \
  CS_ATOMIC_HEAD(_cas, ulong, in,                                                                  \
                 ulong expected CS_ATOMIC_AND ulong v CS_ATOMIC_AND global uint *cs_locks)         \
  CS_ATOMIC_WITH_LOCK(ulong, in, old == expected ? v : old)                                        \
  CS_ATOMICS_INTEGER(CS_ATOMIC_LOCKED, ulong, long, in)
#define CS_ATOMICS_DOUBLE(in)                                                                      \
  CS_ATOMICS_REAL(CS_ATOMIC_LOCKED, CS_ATOMIC_LOCKED, double, ulong, in, , )
#else
#define CS_AND_LOCKS
#define CS_LOCK_PARAMETER
#define CS_ATOMIC_64 CS_ATOMIC_LOOP
#if defined(cl_khr_int64_extended_atomics) && !CS_PTX && !CS_CPU
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define CS_ATOMICS_64(in) CS_ATOMICS_BASE(ulong, in, atom) CS_ATOMICS_BITWISE(ulong, long, in, atom)
#else
#define CS_ATOMICS_64(in)                                                                          \
  CS_ATOMICS_BASE(ulong, in, atom) CS_ATOMICS_ORDERED(CS_ATOMIC_PTX, ulong, long, in, "64", "l")
#endif
#define CS_ATOMICS_DOUBLE(in)                                                                      \
  CS_ATOMICS_REAL(CS_ADD_double##in, CS_ATOMIC_LOOP, double, ulong, in, "f64", "d")
#endif

#if CS_ATOMICS64 || CS_LOCKS
CS_IN_BOTH(CS_ATOMICS_64)
#if CS_FP64
CS_IN_BOTH(CS_ATOMICS_DOUBLE)
#elif defined(CUDASHIM_SOFT_CL)
typedef ulong cs_soft;
#define as_cs_soft as_ulong
CS_ATOMICS_SOFT(CS_ATOMIC_64, _global)
CS_ATOMICS_SOFT(CS_ATOMIC_64, _local)
#endif
#endif

#endif
