/* Warp functions, on the few 32-bit primitives that the translator knows. */
#ifndef CUDASHIM_DEVICE_WARP_H
#define CUDASHIM_DEVICE_WARP_H

#include <cudashim/qualifiers.h>

/* `b` and `c` are the operands of PTX's shfl: a lane or distance, and the segment mask and clamp.
 */
__CUDASHIM_HELPER unsigned __cs_shuffle_idx(unsigned mask, unsigned value, unsigned b, unsigned c);
__CUDASHIM_HELPER unsigned __cs_shuffle_up(unsigned mask, unsigned value, unsigned b, unsigned c);
__CUDASHIM_HELPER unsigned __cs_shuffle_down(unsigned mask, unsigned value, unsigned b, unsigned c);
__CUDASHIM_HELPER unsigned __cs_shuffle_xor(unsigned mask, unsigned value, unsigned b, unsigned c);
__CUDASHIM_HELPER unsigned __cs_ballot(unsigned mask, unsigned predicate);
__CUDASHIM_HELPER unsigned __cs_match_any(unsigned mask, unsigned long long value);
__CUDASHIM_HELPER void __cs_syncwarp(unsigned mask);
__CUDASHIM_HELPER unsigned __cs_activemask(void);
__CUDASHIM_PURE_HELPER unsigned __cs_lane(void);

__CUDASHIM_DEVICE void __syncwarp(unsigned mask = 0xffffffffu) { __cs_syncwarp(mask); }
__CUDASHIM_DEVICE unsigned __activemask() { return __cs_activemask(); }

__CUDASHIM_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __cs_ballot(mask, predicate != 0);
}
__CUDASHIM_DEVICE int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__CUDASHIM_DEVICE int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
__CUDASHIM_DEVICE int __uni_sync(unsigned mask, int predicate) {
  unsigned yes = __ballot_sync(mask, predicate), no = __ballot_sync(mask, !predicate);
  return yes == 0 || no == 0;
}
__CUDASHIM_DEVICE unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
__CUDASHIM_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__CUDASHIM_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#define __CUDASHIM_SHUFFLE(type, bits, name, primitive, lane_type, clamp)                          \
  __CUDASHIM_DEVICE type name##_sync(unsigned mask, type value, lane_type lane, int width = 32) {  \
    unsigned c = (unsigned)(32 - width) << 8 | (clamp);                                            \
    unsigned long long all = __builtin_bit_cast(bits, value);                                      \
    unsigned long long low = primitive(mask, (unsigned)all, (unsigned)lane, c), high = 0;          \
    if (sizeof(bits) == 8)                                                                         \
      high = primitive(mask, (unsigned)(all >> 32), (unsigned)lane, c);                            \
    return __builtin_bit_cast(type, (bits)(high << 32 | low));                                     \
  }                                                                                                \
  __CUDASHIM_DEVICE type name(type value, lane_type lane, int width = 32) {                        \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }

#define __CUDASHIM_WARP_FUNCTIONS(type, bits)                                                      \
  __CUDASHIM_SHUFFLE(type, bits, __shfl, __cs_shuffle_idx, int, 31)                                \
  __CUDASHIM_SHUFFLE(type, bits, __shfl_up, __cs_shuffle_up, unsigned, 0)                          \
  __CUDASHIM_SHUFFLE(type, bits, __shfl_down, __cs_shuffle_down, unsigned, 31)                     \
  __CUDASHIM_SHUFFLE(type, bits, __shfl_xor, __cs_shuffle_xor, int, 31)                            \
  __CUDASHIM_DEVICE unsigned __match_any_sync(unsigned mask, type value) {                         \
    return __cs_match_any(mask, __builtin_bit_cast(bits, value));                                  \
  }                                                                                                \
  __CUDASHIM_DEVICE unsigned __match_all_sync(unsigned mask, type value, int *all) {               \
    unsigned present = __cs_ballot(mask, 1);                                                       \
    *all = __match_any_sync(mask, value) == present;                                               \
    return *all ? present : 0;                                                                     \
  }

__CUDASHIM_WARP_FUNCTIONS(int, unsigned)
__CUDASHIM_WARP_FUNCTIONS(unsigned, unsigned)
__CUDASHIM_WARP_FUNCTIONS(float, unsigned)
__CUDASHIM_WARP_FUNCTIONS(long, unsigned long)
__CUDASHIM_WARP_FUNCTIONS(unsigned long, unsigned long)
__CUDASHIM_WARP_FUNCTIONS(long long, unsigned long long)
__CUDASHIM_WARP_FUNCTIONS(unsigned long long, unsigned long long)
__CUDASHIM_WARP_FUNCTIONS(double, unsigned long long)
#undef __CUDASHIM_WARP_FUNCTIONS
#undef __CUDASHIM_SHUFFLE

#define __CUDASHIM_REDUCE(type, name, operation)                                                   \
  __CUDASHIM_DEVICE type name(unsigned mask, type value) {                                         \
    __asm__ volatile("redux.sync." operation " %0, %0, %1;" : "+r"(value) : "r"(mask));            \
    return value;                                                                                  \
  }
__CUDASHIM_REDUCE(unsigned, __reduce_add_sync, "add.u32")
__CUDASHIM_REDUCE(int, __reduce_add_sync, "add.s32")
__CUDASHIM_REDUCE(unsigned, __reduce_min_sync, "min.u32")
__CUDASHIM_REDUCE(int, __reduce_min_sync, "min.s32")
__CUDASHIM_REDUCE(unsigned, __reduce_max_sync, "max.u32")
__CUDASHIM_REDUCE(int, __reduce_max_sync, "max.s32")
__CUDASHIM_REDUCE(unsigned, __reduce_and_sync, "and.b32")
__CUDASHIM_REDUCE(unsigned, __reduce_or_sync, "or.b32")
__CUDASHIM_REDUCE(unsigned, __reduce_xor_sync, "xor.b32")
#undef __CUDASHIM_REDUCE

#endif
