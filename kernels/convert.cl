/* Conversions with a named rounding mode. */
#ifndef CUDASHIM_CONVERT_CL
#define CUDASHIM_CONVERT_CL

#include <cudashim/real.cl>

#if CS_PTX
#define CS_CONVERT(name, To, From, instruction, to, from)                                          \
  CS_MATH To cs_convert_##name(From x) {                                                           \
    To result;                                                                                     \
    __asm__("cvt" instruction " %0, %1;" : "=" to(result) : from(x));                              \
    return result;                                                                                 \
  }
#define CS_PTX_TYPE_int ".s32"
#define CS_PTX_TYPE_uint ".u32"
#define CS_PTX_TYPE_long ".s64"
#define CS_PTX_TYPE_ulong ".u64"
#define CS_PTX_TYPE_float ".f32"
#define CS_PTX_TYPE_double ".f64"
#define CS_PTX_REGISTER_uint "r"
#define CS_PTX_REGISTER_ulong "l"
#define CS_PTX_REGISTER_float "f"
#define CS_PTX_REGISTER_double "d"

#define CS_CONVERT_TO_INTEGER(T, name, I, U, mode, ptx, whole)                                     \
  CS_CONVERT(T##2##name##_##mode, U, T, ptx "i" CS_PTX_TYPE_##I CS_PTX_TYPE_##T,                   \
             CS_PTX_REGISTER_##U, CS_PTX_REGISTER_##T)
#define CS_CONVERT_FROM_INTEGER(T, f, name, I, U, mode, ptx)                                       \
  CS_CONVERT(name##2##T##_##mode, T, U, ptx CS_PTX_TYPE_##T CS_PTX_TYPE_##I, CS_PTX_REGISTER_##T,  \
             CS_PTX_REGISTER_##U)
#define CS_CONVERT_NARROW(mode, ptx)                                                               \
  CS_CONVERT(double2float_##mode, float, double, ptx ".f32.f64", "f", "d")

CS_CONVERT(saturate, float, float, ".sat.f32.f32", "f", "f")
#else
/* The limits of the integer type I, whose unsigned form is U. The largest value plus 1 is exact as
 * a float. */
#define CS_CONVERT_TOP_BIT(U) ((U)1 << (8 * sizeof(U) - 1))
#define CS_CONVERT_LEAST(I, U) ((I) - 1 < 0 ? (I)CS_CONVERT_TOP_BIT(U) : 0)
#define CS_CONVERT_BEYOND(T, I, U) ((T)CS_CONVERT_TOP_BIT(U) * ((I) - 1 < 0 ? 1 : 2))

/* NaN gives 0 where both types have 32 bits, and otherwise the top bit alone. */
#define CS_CONVERT_TO_INTEGER(T, name, I, U, mode, ptx, whole)                                     \
  CS_MATH U cs_convert_##T##2##name##_##mode(T x) {                                                \
    x = whole(x);                                                                                  \
    if (x != x)                                                                                    \
      return sizeof(T) + sizeof(U) == 8 ? 0 : CS_CONVERT_TOP_BIT(U);                               \
    if (x >= CS_CONVERT_BEYOND(T, I, U))                                                           \
      return ~CS_CONVERT_LEAST(I, U);                                                              \
    return x < (T)CS_CONVERT_LEAST(I, U) ? CS_CONVERT_LEAST(I, U) : (I)x;                          \
  }
/* Converting back would show the error, but some compilers take that round trip to be exact. */
#define CS_CONVERT_FROM_INTEGER(T, f, name, I, U, mode, ptx)                                       \
  CS_MATH T cs_convert_##name##2##T##_##mode(U bits) {                                             \
    cs_real x = (I) - 1 < 0 ? cs_real_of_long((I)bits) : cs_real_of_ulong(bits);                   \
    return CS_##mode == CS_rn ? (T)(I)bits : as_##T(cs_real_to_##T(x, CS_##mode));                 \
  }
#define CS_CONVERT_NARROW(mode, ptx)                                                               \
  CS_MATH float cs_convert_double2float_##mode(double x) {                                         \
    return CS_##mode == CS_rn ? (float)x                                                           \
                              : cs_real_to_float(cs_real_of_double(as_ulong(x)), CS_##mode);       \
  }

/* NaN gives 0. */
CS_MATH float cs_convert_saturate(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
#endif

#define CS_CONVERT_TYPE(T, f, mode, ptx, whole)                                                    \
  CS_CONVERT_TO_INTEGER(T, int, int, uint, mode, ptx, whole)                                       \
  CS_CONVERT_TO_INTEGER(T, uint, uint, uint, mode, ptx, whole)                                     \
  CS_CONVERT_TO_INTEGER(T, ll, long, ulong, mode, ptx, whole)                                      \
  CS_CONVERT_TO_INTEGER(T, ull, ulong, ulong, mode, ptx, whole)                                    \
  CS_CONVERT_FROM_INTEGER(T, f, ll, long, ulong, mode, ptx)                                        \
  CS_CONVERT_FROM_INTEGER(T, f, ull, ulong, ulong, mode, ptx)

#if CS_FP64
#define CS_CONVERT_DOUBLE(mode, ptx, whole)                                                        \
  CS_CONVERT_TYPE(double, , mode, ptx, whole) CS_CONVERT_NARROW(mode, ptx)
#else
#define CS_CONVERT_DOUBLE(mode, ptx, whole)
#endif

#define CS_CONVERT_MODE(mode, ptx, whole)                                                          \
  CS_CONVERT_TYPE(float, f, mode, ptx, whole)                                                      \
  CS_CONVERT_FROM_INTEGER(float, f, int, int, uint, mode, ptx)                                     \
  CS_CONVERT_FROM_INTEGER(float, f, uint, uint, uint, mode, ptx)                                   \
  CS_CONVERT_DOUBLE(mode, ptx, whole)

CS_CONVERT_MODE(rn, ".rn", rint)
CS_CONVERT_MODE(rz, ".rz", trunc)
CS_CONVERT_MODE(ru, ".rp", ceil)
CS_CONVERT_MODE(rd, ".rm", floor)

#endif
