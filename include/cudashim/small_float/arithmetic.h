/* The arithmetic of cuda_fp16.h or cuda_bf16.h. It follows types.h, with the same macros and:
 *
 *   __CS_OPERATORS, __CS_PAIR_OPERATORS    whether each type has operators */
#pragma GCC system_header

/* Defines name2, which applies `name` to each half of its pairs. */
#define __CS_EACH1(name, name2)                                                                    \
  __CUDASHIM_SMALL __CS_TWO name2(__CS_TWO __a) { return {name<>(__a.x), name<>(__a.y)}; }
#define __CS_EACH2(name, name2)                                                                    \
  __CUDASHIM_SMALL __CS_TWO name2(__CS_TWO __a, __CS_TWO __b) {                                    \
    return {name<>(__a.x, __b.x), name<>(__a.y, __b.y)};                                           \
  }

/* A helper on the device. On the host it is `value`, a float expression of __x and __y. */
#ifdef __CUDA_ARCH__
#define __CS_BINARY(name, mode, value)                                                             \
  __CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(name##mode)(unsigned short, unsigned short);   \
  __CUDASHIM_PURE_HELPER unsigned __CS_HELPER(name##mode##2)(unsigned, unsigned);                  \
  __CUDASHIM_SMALL __CS_ONE __h##name##mode(__CS_ONE __a, __CS_ONE __b) {                          \
    return __CS_VALUE(__CS_HELPER(name##mode)(__CS_BITS(__a), __CS_BITS(__b)));                    \
  }                                                                                                \
  __CUDASHIM_SMALL __CS_TWO __h##name##2##mode(__CS_TWO __a, __CS_TWO __b) {                       \
    return __CS_VALUE2(__CS_HELPER(name##mode##2)(__CS_BITS2(__a), __CS_BITS2(__b)));              \
  }
#else
#define __CS_BINARY(name, mode, value)                                                             \
  __CUDASHIM_SMALL __CS_ONE __h##name##mode(__CS_ONE __a, __CS_ONE __b) {                          \
    float __x = __CS_WIDE(__a), __y = __CS_WIDE(__b);                                              \
    return __CS_NARROW(value);                                                                     \
  }                                                                                                \
  __CS_EACH2(__h##name##mode, __h##name##2##mode)
#endif

/* Each clamps to its range; NaN gives 0 for the first and stays for the second. */
__CUDASHIM_SMALL __CS_ONE __cudashim_sat(__CS_ONE __a) {
  unsigned __bits = __CS_BITS(__a), __one = __CS_BIAS << __CS_FRACTION;
  return __CS_VALUE(__bits > __CS_INFINITY ? 0 : __bits > __one ? __one : __bits);
}
__CUDASHIM_SMALL __CS_ONE __cudashim_relu(__CS_ONE __a) {
  return __CS_VALUE(__CS_BITS(__a) >> 15 ? 0 : __CS_BITS(__a));
}
__CS_EACH1(__cudashim_sat, __cudashim_sat)
__CS_EACH1(__cudashim_relu, __cudashim_relu)

#define __CS_ROUNDED(name, value)                                                                  \
  __CS_BINARY(name, , value)                                                                       \
  __CS_BINARY(name, _rn, value)                                                                    \
  __CUDASHIM_SMALL __CS_ONE __h##name##_sat(__CS_ONE __a, __CS_ONE __b) {                          \
    return __cudashim_sat(__h##name<>(__a, __b));                                                  \
  }                                                                                                \
  __CS_EACH2(__h##name##_sat, __h##name##2_sat)
__CS_ROUNDED(add, __x + __y)
__CS_ROUNDED(sub, __x - __y)
__CS_ROUNDED(mul, (__x * __y))

__CUDASHIM_SMALL __CS_ONE __hdiv(__CS_ONE __a, __CS_ONE __b) {
  return __CS_NARROW(__CS_WIDE(__a) / __CS_WIDE(__b));
}
__CS_EACH2(__hdiv, __h2div)

__CUDASHIM_SMALL __CS_ONE __hneg(__CS_ONE __a) { return __CS_VALUE(__CS_BITS(__a) ^ 0x8000); }
__CUDASHIM_SMALL __CS_TWO __hneg2(__CS_TWO __a) {
  return __CS_VALUE2(__CS_BITS2(__a) ^ 0x80008000);
}
__CUDASHIM_SMALL __CS_ONE __habs(__CS_ONE __a) { return __CS_VALUE(__CS_BITS(__a) & 0x7fff); }
__CUDASHIM_SMALL __CS_TWO __habs2(__CS_TWO __a) {
  return __CS_VALUE2(__CS_BITS2(__a) & 0x7fff7fff);
}

#define __CS_TRUTH(condition) __CS_VALUE(condition ? __CS_BIAS << __CS_FRACTION : 0)
__CUDASHIM_SMALL bool __hisnan(__CS_ONE __a) { return (__CS_BITS(__a) & 0x7fff) > __CS_INFINITY; }
__CUDASHIM_SMALL __CS_TWO __hisnan2(__CS_TWO __a) {
  return {__CS_TRUTH(__hisnan<>(__a.x)), __CS_TRUTH(__hisnan<>(__a.y))};
}
__CUDASHIM_SMALL int __hisinf(__CS_ONE __a) {
  return (__CS_BITS(__a) == __CS_INFINITY) - (__CS_BITS(__a) == (0x8000 | __CS_INFINITY));
}

/* A number is preferred to NaN, and -0 is less than +0. */
#define __CS_ORDER(name, better, zeros)                                                            \
  __CS_BINARY(name, ,                                                                              \
              __x == __y ? __CS_WIDE(__CS_VALUE(__CS_BITS(__a) zeros __CS_BITS(__b)))              \
              : __x better __y || __y != __y ? __x                                                 \
                                             : __y)                                                \
  __CUDASHIM_SMALL __CS_ONE __h##name##_nan(__CS_ONE __a, __CS_ONE __b) {                          \
    return __hisnan<>(__a) || __hisnan<>(__b) ? __CS_VALUE(0x7fff) : __h##name<>(__a, __b);        \
  }                                                                                                \
  __CS_EACH2(__h##name##_nan, __h##name##2_nan)
__CS_ORDER(min, <, |)
__CS_ORDER(max, >, &)

#define __CS_COMPARE(name, condition)                                                              \
  __CUDASHIM_SMALL bool __h##name(__CS_ONE __a, __CS_ONE __b) {                                    \
    float __x = __CS_WIDE(__a), __y = __CS_WIDE(__b);                                              \
    return condition;                                                                              \
  }                                                                                                \
  __CUDASHIM_SMALL bool __hb##name##2(__CS_TWO __a, __CS_TWO __b) {                                \
    return __h##name<>(__a.x, __b.x) && __h##name<>(__a.y, __b.y);                                 \
  }                                                                                                \
  __CUDASHIM_SMALL __CS_TWO __h##name##2(__CS_TWO __a, __CS_TWO __b) {                             \
    return {__CS_TRUTH(__h##name<>(__a.x, __b.x)), __CS_TRUTH(__h##name<>(__a.y, __b.y))};         \
  }                                                                                                \
  __CUDASHIM_SMALL unsigned __h##name##2_mask(__CS_TWO __a, __CS_TWO __b) {                        \
    return __h##name<>(__a.x, __b.x) * 0xffffu | __h##name<>(__a.y, __b.y) * 0xffff0000u;          \
  }
__CS_COMPARE(eq, __x == __y)
__CS_COMPARE(ne, __x < __y || __y < __x)
__CS_COMPARE(lt, __x < __y)
__CS_COMPARE(le, __x <= __y)
__CS_COMPARE(gt, __x > __y)
__CS_COMPARE(ge, __x >= __y)
__CS_COMPARE(equ, !(__x < __y || __y < __x))
__CS_COMPARE(neu, __x != __y)
__CS_COMPARE(ltu, !(__x >= __y))
__CS_COMPARE(leu, !(__x > __y))
__CS_COMPARE(gtu, !(__x <= __y))
__CS_COMPARE(geu, !(__x < __y))

#define __CS_OPERATOR(T, symbol, function)                                                         \
  __CUDASHIM_SMALL T operator symbol(const T &__a, const T &__b) { return function<>(__a, __b); }  \
  __CUDASHIM_SMALL T &operator symbol##=(T & __a, const T & __b) {                                 \
    return __a = function<>(__a, __b);                                                             \
  }
#define __CS_RELATION(T, symbol, function)                                                         \
  __CUDASHIM_SMALL bool operator symbol(const T &__a, const T &__b) { return function<>(__a, __b); }
#define __CS_STEP(T, symbol, function)                                                             \
  __CUDASHIM_SMALL T &operator symbol(T & __a) {                                                   \
    return __a = function<>(__a, __cudashim_bits_as<T>((__CS_BIAS << __CS_FRACTION) * 0x10001u));  \
  }                                                                                                \
  __CUDASHIM_SMALL T operator symbol(T &__a, int) {                                                \
    T __before = __a;                                                                              \
    symbol __a;                                                                                    \
    return __before;                                                                               \
  }
#define __CS_ALL_OPERATORS(T, b, n, divide)                                                        \
  __CS_OPERATOR(T, +, __hadd##n)                                                                   \
  __CS_OPERATOR(T, -, __hsub##n)                                                                   \
  __CS_OPERATOR(T, *, __hmul##n)                                                                   \
  __CS_OPERATOR(T, /, divide)                                                                      \
  __CS_STEP(T, ++, __hadd##n)                                                                      \
  __CS_STEP(T, --, __hsub##n)                                                                      \
  __CS_RELATION(T, ==, __h##b##eq##n)                                                              \
  __CS_RELATION(T, !=, __h##b##neu##n)                                                             \
  __CS_RELATION(T, <, __h##b##lt##n)                                                               \
  __CS_RELATION(T, <=, __h##b##le##n)                                                              \
  __CS_RELATION(T, >, __h##b##gt##n)                                                               \
  __CS_RELATION(T, >=, __h##b##ge##n)                                                              \
  __CUDASHIM_SMALL T operator+(const T &__a) { return __a; }                                       \
  __CUDASHIM_SMALL T operator-(const T &__a) { return __hneg##n<>(__a); }
#if __CS_OPERATORS
__CS_ALL_OPERATORS(__CS_ONE, , , __hdiv)
#endif
#if __CS_PAIR_OPERATORS
__CS_ALL_OPERATORS(__CS_TWO, b, 2, __h2div)
#endif

#undef __CS_BINARY
