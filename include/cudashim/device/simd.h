/* The intrinsics that treat 32 bits as two or four integers, and their three-operand kin. Each is
 * one expression of a lane's values a, b and c, worked out in int. */
#ifndef CUDASHIM_DEVICE_SIMD_H
#define CUDASHIM_DEVICE_SIMD_H
#pragma clang system_header

#include <cudashim/qualifiers.h>

template <class __T> struct __cudashim_lanes {
  enum : int {
    __bits = 8 * sizeof(__T),
    __mask = (1 << __bits) - 1,
    __most = __T(-1) < 0 ? __mask / 2 : __mask,
    __least = __most - __mask
  };
  typedef int (*__operation)(int, int);

  template <__operation __f>
  __CUDASHIM_DEVICE unsigned __lane(unsigned __a, unsigned __b, int __i) {
    return __f(__T(__a >> __i * __bits), __T(__b >> __i * __bits)) & __mask;
  }
  template <__operation __f> __CUDASHIM_DEVICE unsigned __each(unsigned __a, unsigned __b) {
    unsigned __two = __lane<__f>(__a, __b, 0) | __lane<__f>(__a, __b, 1) << __bits;
    if (__bits == 16)
      return __two;
    return __two | __lane<__f>(__a, __b, 2) << 16 | __lane<__f>(__a, __b, 3) << 24;
  }
  __CUDASHIM_DEVICE int __clamp(int __x) {
    return __x < __least ? __least : __x > __most ? __most : __x;
  }

#define __CUDASHIM_LANE(name, value)                                                               \
  __CUDASHIM_DEVICE int name(int __a, int __b) { return value; }
  __CUDASHIM_LANE(__add, __a + __b)
  __CUDASHIM_LANE(__sub, __a - __b)
  __CUDASHIM_LANE(__add_clamped, __clamp(__a + __b))
  __CUDASHIM_LANE(__sub_clamped, __clamp(__a - __b))
  __CUDASHIM_LANE(__distance, __a > __b ? __a - __b : __b - __a)
  __CUDASHIM_LANE(__distance_clamped, __clamp(__distance(__a, __b)))
  __CUDASHIM_LANE(__average, (__a + __b + (__a + __b >= 0)) >> 1)
  __CUDASHIM_LANE(__half_sum, (__a + __b) >> 1)
  __CUDASHIM_LANE(__max, __a > __b ? __a : __b)
  __CUDASHIM_LANE(__min, __a < __b ? __a : __b)
  __CUDASHIM_LANE(__eq, __a == __b)
  __CUDASHIM_LANE(__ne, __a != __b)
  __CUDASHIM_LANE(__lt, __a < __b)
  __CUDASHIM_LANE(__le, __a <= __b)
  __CUDASHIM_LANE(__gt, __a > __b)
  __CUDASHIM_LANE(__ge, __a >= __b)
};

/* Templates, so that only those which a program calls are instantiated. */
#define __CUDASHIM_SIMD(name, T, operation, after)                                                 \
  template <class __T = T> __CUDASHIM_DEVICE unsigned name(unsigned __a, unsigned __b) {           \
    typedef __cudashim_lanes<__T> __Lanes;                                                         \
    unsigned __r = __Lanes::template __each<&__Lanes::operation>(__a, __b);                        \
    return after;                                                                                  \
  }
#define __CUDASHIM_SIMD_FROM_ZERO(name, T, operation)                                              \
  template <class __T = T> __CUDASHIM_DEVICE unsigned name(unsigned __a) {                         \
    return __cudashim_lanes<__T>::template __each<&__cudashim_lanes<__T>::operation>(0, __a);      \
  }
#define __CUDASHIM_SIMD_COMPARE(relation, suffix, T)                                               \
  __CUDASHIM_SIMD(__vset##relation##suffix, T, __##relation, __r)                                  \
  __CUDASHIM_SIMD(__vcmp##relation##suffix, T, __##relation, __r *__Lanes::__mask)

__CUDASHIM_DEVICE unsigned __cudashim_sum2(unsigned __x) { return (__x & 0xffff) + (__x >> 16); }
__CUDASHIM_DEVICE unsigned __cudashim_sum4(unsigned __x) {
  return __cudashim_sum2((__x & 0xff00ff) + (__x >> 8 & 0xff00ff));
}

#define __CUDASHIM_SIMD_TYPE(sign, n, T)                                                           \
  __CUDASHIM_SIMD(__vadd##sign##s##n, T, __add_clamped, __r)                                       \
  __CUDASHIM_SIMD(__vsub##sign##s##n, T, __sub_clamped, __r)                                       \
  __CUDASHIM_SIMD(__vabsdiff##sign##n, T, __distance, __r)                                         \
  __CUDASHIM_SIMD(__vsad##sign##n, T, __distance, __cudashim_sum##n(__r))                          \
  __CUDASHIM_SIMD(__vavg##sign##n, T, __average, __r)                                              \
  __CUDASHIM_SIMD(__vmax##sign##n, T, __max, __r)                                                  \
  __CUDASHIM_SIMD(__vmin##sign##n, T, __min, __r)                                                  \
  __CUDASHIM_SIMD_COMPARE(lt, sign##n, T)                                                          \
  __CUDASHIM_SIMD_COMPARE(le, sign##n, T)                                                          \
  __CUDASHIM_SIMD_COMPARE(gt, sign##n, T)                                                          \
  __CUDASHIM_SIMD_COMPARE(ge, sign##n, T)

#define __CUDASHIM_SIMD_WIDTH(n, T)                                                                \
  __CUDASHIM_SIMD_TYPE(s, n, signed T)                                                             \
  __CUDASHIM_SIMD_TYPE(u, n, unsigned T)                                                           \
  __CUDASHIM_SIMD(__vadd##n, unsigned T, __add, __r)                                               \
  __CUDASHIM_SIMD(__vsub##n, unsigned T, __sub, __r)                                               \
  __CUDASHIM_SIMD(__vhaddu##n, unsigned T, __half_sum, __r)                                        \
  __CUDASHIM_SIMD_COMPARE(eq, n, unsigned T)                                                       \
  __CUDASHIM_SIMD_COMPARE(ne, n, unsigned T)                                                       \
  __CUDASHIM_SIMD_FROM_ZERO(__vabs##n, signed T, __distance)                                       \
  __CUDASHIM_SIMD_FROM_ZERO(__vabsss##n, signed T, __distance_clamped)                             \
  __CUDASHIM_SIMD_FROM_ZERO(__vneg##n, signed T, __sub)                                            \
  __CUDASHIM_SIMD_FROM_ZERO(__vnegss##n, signed T, __sub_clamped)
__CUDASHIM_SIMD_WIDTH(2, short)
__CUDASHIM_SIMD_WIDTH(4, char)

/* The dynamic-programming intrinsics. `pick` is the two-operand minimum or maximum, `add` the sum
 * and `relu` the maximum with zero. */
#define __CUDASHIM_DP3(name, T, value)                                                             \
  template <int = 0> __CUDASHIM_DEVICE T name(T __a, T __b, T __c) { return value; }
#define __CUDASHIM_DP(order, type, T, pick, add)                                                   \
  __CUDASHIM_DP3(__vi##order##3_##type, T, pick(pick(__a, __b), __c))                              \
  __CUDASHIM_DP3(__viadd##order##_##type, T, pick(T(add(__a, __b)), __c))
#define __CUDASHIM_DP_RELU(order, type, T, pick, relu)                                             \
  __CUDASHIM_DP3(__vi##order##3_##type##_relu, T, relu(__vi##order##3_##type(__a, __b, __c), 0))   \
  __CUDASHIM_DP3(__viadd##order##_##type##_relu, T,                                                \
                 relu(__viadd##order##_##type(__a, __b, __c), 0))                                  \
  template <int = 0> __CUDASHIM_DEVICE T __vi##order##_##type##_relu(T __a, T __b) {               \
    return relu(pick(__a, __b), 0);                                                                \
  }
#define __CUDASHIM_DP_WHICH(order, type, T)                                                        \
  template <int = 0> __CUDASHIM_DEVICE T __vib##order##_##type(T __a, T __b, bool *__first) {      \
    *__first = __builtin_elementwise_##order(__a, __b) == __a;                                     \
    return *__first ? __a : __b;                                                                   \
  }
#define __CUDASHIM_DP_WHICH2(order, sign)                                                          \
  template <int = 0>                                                                               \
  __CUDASHIM_DEVICE unsigned __vib##order##_##sign##16x2(unsigned __a, unsigned __b, bool *__high, \
                                                         bool *__low) {                            \
    unsigned __r = __v##order##sign##2(__a, __b);                                                  \
    *__high = (__r ^ __a) >> 16 == 0;                                                              \
    *__low = (__r ^ __a) << 16 == 0;                                                               \
    return __r;                                                                                    \
  }
#define __CUDASHIM_WRAPPING_SUM(a, b) (unsigned(a) + unsigned(b))
#define __CUDASHIM_DP_ORDER(order)                                                                 \
  __CUDASHIM_DP(order, s32, int, __builtin_elementwise_##order, __CUDASHIM_WRAPPING_SUM)           \
  __CUDASHIM_DP(order, u32, unsigned, __builtin_elementwise_##order, __CUDASHIM_WRAPPING_SUM)      \
  __CUDASHIM_DP(order, s16x2, unsigned, __v##order##s2, __vadd2)                                   \
  __CUDASHIM_DP(order, u16x2, unsigned, __v##order##u2, __vadd2)                                   \
  __CUDASHIM_DP_RELU(order, s32, int, __builtin_elementwise_##order, __builtin_elementwise_max)    \
  __CUDASHIM_DP_RELU(order, s16x2, unsigned, __v##order##s2, __vmaxs2)                             \
  __CUDASHIM_DP_WHICH(order, s32, int)                                                             \
  __CUDASHIM_DP_WHICH(order, u32, unsigned)                                                        \
  __CUDASHIM_DP_WHICH2(order, s)                                                                   \
  __CUDASHIM_DP_WHICH2(order, u)
__CUDASHIM_DP_ORDER(min)
__CUDASHIM_DP_ORDER(max)

#endif
