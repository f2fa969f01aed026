/* CUDA's atomic functions. They are relaxed, and every scope gets the device's widest. */
#ifndef CUDASHIM_DEVICE_ATOMICS_H
#define CUDASHIM_DEVICE_ATOMICS_H

#include <cudashim/qualifiers.h>

/* Tells the runtime that the kernel's atomics must exclude the host's. */
__CUDASHIM_HELPER void __cs_system_atomic(void);
#define __CUDASHIM_SCOPE (void)0
#define __CUDASHIM_SCOPE_block (void)0
#define __CUDASHIM_SCOPE_system __cs_system_atomic()

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and names.
#define __CUDASHIM_ATOMIC(name, scope, type, builtin)                                              \
  __CUDASHIM_DEVICE type name##scope(type *address, type value) {                                  \
    __CUDASHIM_SCOPE##scope;                                                                       \
    return builtin(address, value, __ATOMIC_RELAXED);                                              \
  }

#define __CUDASHIM_ATOMIC_CAS(scope, type)                                                         \
  __CUDASHIM_DEVICE type atomicCAS##scope(type *address, type expected, type value) {              \
    __CUDASHIM_SCOPE##scope;                                                                       \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,                \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }

#define __CUDASHIM_ATOMICS_ORDERED(scope, type)                                                    \
  __CUDASHIM_ATOMIC(atomicMin, scope, type, __atomic_fetch_min)                                    \
  __CUDASHIM_ATOMIC(atomicMax, scope, type, __atomic_fetch_max)                                    \
  __CUDASHIM_ATOMIC(atomicAnd, scope, type, __atomic_fetch_and)                                    \
  __CUDASHIM_ATOMIC(atomicOr, scope, type, __atomic_fetch_or)                                      \
  __CUDASHIM_ATOMIC(atomicXor, scope, type, __atomic_fetch_xor)

#define __CUDASHIM_ATOMICS_INTEGER(scope, type)                                                    \
  __CUDASHIM_ATOMICS_ORDERED(scope, type)                                                          \
  __CUDASHIM_ATOMIC(atomicAdd, scope, type, __atomic_fetch_add)                                    \
  __CUDASHIM_ATOMIC(atomicExch, scope, type, __atomic_exchange_n)                                  \
  __CUDASHIM_ATOMIC_CAS(scope, type)

/* The double atomicAdd is a template so that the one that old programs define can stand beside it.
 */
#define __CUDASHIM_ATOMICS(scope)                                                                  \
  __CUDASHIM_ATOMICS_INTEGER(scope, int)                                                           \
  __CUDASHIM_ATOMICS_INTEGER(scope, unsigned)                                                      \
  __CUDASHIM_ATOMICS_INTEGER(scope, unsigned long long)                                            \
  __CUDASHIM_ATOMICS_ORDERED(scope, long long)                                                     \
  __CUDASHIM_ATOMIC(atomicSub, scope, int, __atomic_fetch_sub)                                     \
  __CUDASHIM_ATOMIC(atomicSub, scope, unsigned, __atomic_fetch_sub)                                \
  __CUDASHIM_ATOMIC(atomicAdd, scope, float, __atomic_fetch_add)                                   \
  template <class = void>                                                                          \
  __CUDASHIM_ATOMIC(atomicAdd, scope, double, __atomic_fetch_add)                                  \
  __CUDASHIM_ATOMIC_CAS(scope, unsigned short)                                                     \
      __CUDASHIM_DEVICE float atomicExch##scope(float *address, float value) {                     \
    return __builtin_bit_cast(                                                                     \
        float, atomicExch##scope((unsigned *)address, __builtin_bit_cast(unsigned, value)));       \
  }                                                                                                \
  __CUDASHIM_DEVICE unsigned atomicInc##scope(unsigned *address, unsigned limit) {                 \
    __CUDASHIM_SCOPE##scope;                                                                       \
    return __nvvm_atom_inc_gen_ui(address, limit);                                                 \
  }                                                                                                \
  __CUDASHIM_DEVICE unsigned atomicDec##scope(unsigned *address, unsigned limit) {                 \
    __CUDASHIM_SCOPE##scope;                                                                       \
    return __nvvm_atom_dec_gen_ui(address, limit);                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

__CUDASHIM_ATOMICS()
__CUDASHIM_ATOMICS(_block)
__CUDASHIM_ATOMICS(_system)

#undef __CUDASHIM_ATOMICS
#undef __CUDASHIM_ATOMICS_INTEGER
#undef __CUDASHIM_ATOMICS_ORDERED
#undef __CUDASHIM_ATOMIC_CAS
#undef __CUDASHIM_ATOMIC
#undef __CUDASHIM_SCOPE
#undef __CUDASHIM_SCOPE_block
#undef __CUDASHIM_SCOPE_system

#endif
