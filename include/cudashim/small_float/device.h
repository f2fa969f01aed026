/* The part of cuda_fp16.h or cuda_bf16.h that only the device has. It follows arithmetic.h. */
#pragma GCC system_header

__CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(fma)(unsigned short, unsigned short,
                                                       unsigned short);
__CUDASHIM_PURE_HELPER unsigned __CS_HELPER(fma2)(unsigned, unsigned, unsigned);

#define __CS_FMA(T, n)                                                                             \
  __CUDASHIM_EXTRA T __hfma##n(T __a, T __b, T __c) {                                              \
    return __CS_VALUE##n(                                                                          \
        __CS_HELPER(fma##n)(__CS_BITS##n(__a), __CS_BITS##n(__b), __CS_BITS##n(__c)));             \
  }                                                                                                \
  __CUDASHIM_EXTRA T __hfma##n##_sat(T __a, T __b, T __c) {                                        \
    return __cudashim_sat(__hfma##n<>(__a, __b, __c));                                             \
  }                                                                                                \
  __CUDASHIM_EXTRA T __hfma##n##_relu(T __a, T __b, T __c) {                                       \
    return __cudashim_relu(__hfma##n<>(__a, __b, __c));                                            \
  }
__CS_FMA(__CS_ONE, )
__CS_FMA(__CS_TWO, 2)

/* a * b + c, for complex numbers. */
__CUDASHIM_EXTRA __CS_TWO __hcmadd(__CS_TWO __a, __CS_TWO __b, __CS_TWO __c) {
  __CS_TWO __partial = __hfma2<>(__CS_TWO(__a.x, __a.x), __b, __c);
  return __hfma2<>(__CS_TWO(__hneg<>(__a.y), __a.y), __CS_TWO(__b.y, __b.x), __partial);
}

/* `value` is a float expression of __x. */
#define __CS_MATH(name, value)                                                                     \
  __CUDASHIM_EXTRA __CS_ONE h##name(__CS_ONE __a) {                                                \
    float __x = __CS_WIDE(__a);                                                                    \
    return __CS_NARROW(value);                                                                     \
  }                                                                                                \
  __CUDASHIM_EXTRA __CS_TWO h2##name(__CS_TWO __a) { return {h##name<>(__a.x), h##name<>(__a.y)}; }
__CS_MATH(ceil, ceilf(__x))
__CS_MATH(floor, floorf(__x))
__CS_MATH(rint, rintf(__x))
__CS_MATH(trunc, truncf(__x))
__CS_MATH(sqrt, __CUDASHIM_APPROX(sqrt)(__x))
__CS_MATH(rsqrt, rsqrtf<>(__x))
__CS_MATH(rcp, 1 / __x)
__CS_MATH(exp, expf(__x))
__CS_MATH(exp2, exp2f(__x))
__CS_MATH(exp10, exp10f(__x))
__CS_MATH(log, logf(__x))
__CS_MATH(log2, log2f(__x))
__CS_MATH(log10, log10f(__x))
__CS_MATH(sin, sinf(__x))
__CS_MATH(cos, cosf(__x))
__CS_MATH(tanh, tanhf(__x))
__CS_MATH(tanh_approx, __tanhf(__x))

#define __CS_SHUFFLE(T, n, name, Lane)                                                             \
  __CUDASHIM_EXTRA T name##_sync(unsigned __mask, T __a, Lane __lane, int __width = 32) {          \
    return __CS_VALUE##n(name##_sync(__mask, unsigned(__CS_BITS##n(__a)), __lane, __width));       \
  }                                                                                                \
  __CUDASHIM_EXTRA T name(T __a, Lane __lane, int __width = 32) {                                  \
    return __CS_VALUE##n(name(unsigned(__CS_BITS##n(__a)), __lane, __width));                      \
  }

#define __CS_SHARED_OPERATIONS(T, n, Bits)                                                         \
  __CS_SHUFFLE(T, n, __shfl, int)                                                                  \
  __CS_SHUFFLE(T, n, __shfl_up, unsigned)                                                          \
  __CS_SHUFFLE(T, n, __shfl_down, unsigned)                                                        \
  __CS_SHUFFLE(T, n, __shfl_xor, int)                                                              \
  __CUDASHIM_EXTRA T atomicAdd(T *__address, T __a) {                                              \
    Bits *__word = (Bits *)__address, __seen = *__word, __assumed;                                 \
    do {                                                                                           \
      __assumed = __seen;                                                                          \
      T __sum = __hadd##n<>(__CS_VALUE##n(__assumed), __a);                                        \
      __seen = atomicCAS(__word, __assumed, __CS_BITS##n(__sum));                                  \
    } while (__seen != __assumed);                                                                 \
    return __CS_VALUE##n(__seen);                                                                  \
  }
__CS_SHARED_OPERATIONS(__CS_ONE, , unsigned short)
__CS_SHARED_OPERATIONS(__CS_TWO, 2, unsigned)
