/* Defines one 16-bit floating-point type from the macros that types.h and arithmetic.h describe,
 * and clears them for the next. */
#pragma GCC system_header

#include <cudashim/small_float/rounding.h>

#include <cudashim/small_float/types.h>

#include <cudashim/small_float/arithmetic.h>

#ifdef __CUDACC__
#include <cudashim/small_float/device.h>
#endif

#undef __CS_ONE
#undef __CS_TWO
#undef __CS_ONE_RAW
#undef __CS_TWO_RAW
#undef __CS_OTHER
#undef __CS_NAME
#undef __CS_HELPER
#undef __CS_FRACTION
#undef __CS_BIAS
#undef __CS_CONVERSIONS
#undef __CS_OPERATORS
#undef __CS_PAIR_OPERATORS
