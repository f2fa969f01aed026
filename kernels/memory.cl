/* memcpy, memmove and memset by one work-item, between any two address spaces and at any alignment:
 * cs_memcpy_TO_FROM(to, from, bytes), cs_memmove_TO_FROM and cs_memset_SPACE(to, byte, bytes). Each
 * moves single bytes up to a boundary, and then the widest words that both sides allow. */
#ifndef CUDASHIM_MEMORY_CL
#define CUDASHIM_MEMORY_CL
#include <cudashim/base.cl>

/* The largest of 16, 8, 4, 2 and 1 to which two addresses can be aligned together. */
#define CS_MEMORY_WIDTH(a, b) cs_memory_width((uint)((size_t)(a) ^ (size_t)(b)))
CS_FUNCTION uint cs_memory_width(uint difference) { return (difference | 16) & -(difference | 16); }

#define CS_MEMORY_UP(TO, FROM, T)                                                                  \
  if (width >= sizeof(T))                                                                          \
    for (; bytes - at >= sizeof(T); at += sizeof(T))                                               \
  *(TO cs_##T *)(t + at) = *(const FROM cs_##T *)(f + at)
#define CS_MEMORY_DOWN(TO, FROM, T)                                                                \
  if (width >= sizeof(T))                                                                          \
    for (; bytes >= sizeof(T); bytes -= sizeof(T))                                                 \
  *(TO cs_##T *)(t + (bytes - sizeof(T))) = *(const FROM cs_##T *)(f + (bytes - sizeof(T)))
#define CS_MEMORY_WORDS(loop, TO, FROM)                                                            \
  loop(TO, FROM, uint4);                                                                           \
  loop(TO, FROM, ulong);                                                                           \
  loop(TO, FROM, uint);                                                                            \
  loop(TO, FROM, ushort);                                                                          \
  loop(TO, FROM, uchar)

#define CS_MEMCPY(name, TO, FROM)                                                                  \
  CS_FUNCTION void cs_memcpy_##name(TO void *to, const FROM void *from, size_t bytes) {            \
    TO uchar *t = (TO uchar *)to;                                                                  \
    const FROM uchar *f = (const FROM uchar *)from;                                                \
    size_t at = 0, width = CS_MEMORY_WIDTH(t, f);                                                  \
    for (; at < bytes && (size_t)(t + at) & (width - 1); at++)                                     \
      t[at] = f[at];                                                                               \
    CS_MEMORY_WORDS(CS_MEMORY_UP, TO, FROM);                                                       \
  }

/* Two spaces never overlap. */
#define CS_MEMORY_BETWEEN(name, TO, FROM)                                                          \
  CS_MEMCPY(name, TO, FROM)                                                                        \
  CS_FUNCTION void cs_memmove_##name(TO void *to, const FROM void *from, size_t bytes) {           \
    cs_memcpy_##name(to, from, bytes);                                                             \
  }

#define CS_MEMORY_WITHIN(name, pair, SPACE)                                                        \
  CS_MEMCPY(pair, SPACE, SPACE)                                                                    \
  CS_FUNCTION void cs_memmove_##pair(SPACE void *to, const SPACE void *from, size_t bytes) {       \
    SPACE uchar *t = (SPACE uchar *)to;                                                            \
    const SPACE uchar *f = (const SPACE uchar *)from;                                              \
    if ((size_t)t - (size_t)f >= bytes) {                                                          \
      cs_memcpy_##pair(to, from, bytes);                                                           \
      return;                                                                                      \
    }                                                                                              \
    size_t width = CS_MEMORY_WIDTH(t, f);                                                          \
    for (; bytes && (size_t)(t + bytes) & (width - 1); bytes--)                                    \
      t[bytes - 1] = f[bytes - 1];                                                                 \
    CS_MEMORY_WORDS(CS_MEMORY_DOWN, SPACE, SPACE);                                                 \
  }                                                                                                \
  CS_FUNCTION void cs_memset_##name(SPACE void *to, int byte, size_t bytes) {                      \
    SPACE uchar *t = (SPACE uchar *)to;                                                            \
    size_t at = 0;                                                                                 \
    for (; at < bytes && (size_t)(t + at) & 15; at++)                                              \
      t[at] = (uchar)byte;                                                                         \
    for (; bytes - at >= 16; at += 16)                                                             \
      *(SPACE cs_uint4 *)(t + at) = (uint4)((uchar)byte * 0x01010101U);                            \
    for (; at < bytes; at++)                                                                       \
      t[at] = (uchar)byte;                                                                         \
  }

CS_MEMORY_WITHIN(global, global_global, __global)
CS_MEMORY_WITHIN(local, local_local, __local)
CS_MEMORY_WITHIN(private, private_private, __private)
CS_MEMORY_BETWEEN(global_local, __global, __local)
CS_MEMORY_BETWEEN(global_private, __global, __private)
CS_MEMORY_BETWEEN(global_constant, __global, __constant)
CS_MEMORY_BETWEEN(local_global, __local, __global)
CS_MEMORY_BETWEEN(local_private, __local, __private)
CS_MEMORY_BETWEEN(local_constant, __local, __constant)
CS_MEMORY_BETWEEN(private_global, __private, __global)
CS_MEMORY_BETWEEN(private_local, __private, __local)
CS_MEMORY_BETWEEN(private_constant, __private, __constant)

#endif
