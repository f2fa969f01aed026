/* Generic pointers, and the forms of loads and stores.
 *
 * A pointer in memory, or one whose space is known only at run time, is a ulong. Its top two bits
 * are 1 for shared memory and 2 for private; any other value is a global address or handle as the
 * host sees it. */
#ifndef CUDASHIM_POINTER_CL
#define CUDASHIM_POINTER_CL
#include <cudashim/base.cl>

#define CS_SPACE(p) ((uint)((p) >> 62) % 3)
#define CS_TAG_global(p) ((ulong)(p))
#define CS_TAG_local(p) ((ulong)(local uchar *)(p) + (1UL << 62))
#define CS_TAG_private(p) ((ulong)(private uchar *)(p) + (2UL << 62))
#define CS_UNTAG_global(p) ((global uchar *)(p))
#define CS_UNTAG_local(p) ((local uchar *)((p) - (1UL << 62)))
#define CS_UNTAG_private(p) ((private uchar *)((p) - (2UL << 62)))

/* For a kernel that tags a private pointer. Intel's CPU driver rearranges private memory when it
 * vectorises across work-items, and loses track of an address that has become an integer. */
#if CS_CPU
#define CS_UNVECTORISED __attribute__((vec_type_hint(uint4)))
#else
#define CS_UNVECTORISED
#endif

#define CS_STEP(space, type, p, count) ((space uchar *)((space type *)(p) + (count)))

/* A pointer argument of a kernel that has no `restrict` to lose. */
#if CS_NULL_BUFFERS
#define CS_WHOLE(buffer, offset) ((global uchar *)(offset))
#else
#define CS_WHOLE(buffer, offset) (buffer + offset)
#endif

/* A GPU wants wide accesses. A CPU driver vectorises across threads, and only scalar code. */
#define CS_WORD(space, type, p, i) (((space cs_##type *)(p))[i])
#if CS_CPU
#define CS_LOAD2(s, t, p) (t##2)(CS_WORD(s, t, p, 0), CS_WORD(s, t, p, 1))
#define CS_LOAD4(s, t, p)                                                                          \
  (t##4)(CS_WORD(s, t, p, 0), CS_WORD(s, t, p, 1), CS_WORD(s, t, p, 2), CS_WORD(s, t, p, 3))
#define CS_STORE2(s, t, p, a, b) CS_WORD(s, t, p, 0) = a, CS_WORD(s, t, p, 1) = b
#define CS_STORE4(s, t, p, a, b, c, d)                                                             \
  CS_STORE2(s, t, p, a, b), CS_WORD(s, t, p, 2) = c, CS_WORD(s, t, p, 3) = d
#else
#define CS_LOAD2(s, t, p) CS_WORD(s, t##2, p, 0)
#define CS_LOAD4(s, t, p) CS_WORD(s, t##4, p, 0)
#define CS_STORE2(s, t, p, a, b) CS_WORD(s, t##2, p, 0) = (t##2)(a, b)
#define CS_STORE4(s, t, p, a, b, c, d) CS_WORD(s, t##4, p, 0) = (t##4)(a, b, c, d)
#endif

/* Shared addresses in 32 bits. A CPU's are wider, so they are taken from just below `anchor`, which
 * is any shared array. Oclgrind's are an array's number in the top 16 bits, and an offset. */
CS_FUNCTION ulong cs_pointer_shared_base(local uint *anchor) {
  return (ulong)anchor >> 32 ? ((ulong)anchor & ~0xffffUL) - (1UL << 30) : 0;
}
CS_FUNCTION uint cs_pointer_shared_offset(local uint *anchor, ulong pointer) {
  ulong address = pointer - (1UL << 62);
  if (!CS_PTX && (ulong)anchor >> 48)
    return (uint)(address >> 48 << 24 | (address & 0xffffff));
  return (uint)(CS_PTX ? address : address - cs_pointer_shared_base(anchor));
}
CS_FUNCTION ulong cs_pointer_from_offset(local uint *anchor, uint offset) {
  if (!CS_PTX && (ulong)anchor >> 48)
    return (1UL << 62) + ((ulong)(offset >> 24) << 48 | (offset & 0xffffff));
  return (1UL << 62) + (CS_PTX ? 0 : cs_pointer_shared_base(anchor)) + offset;
}

#endif
