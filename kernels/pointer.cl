/* Generic pointers, and the forms of loads and stores.
 *
 * A pointer in memory, or one whose space is known only at run time, is a ulong. A global one is
 * the address or handle that the host sees. Shared and private memory appear in two windows where
 * no host or device puts memory. As in CUDA, these lie below 2^47, since programs keep tags of
 * their own in the top bits, and the low half of a shared pointer is its 32-bit address. */
#ifndef CUDASHIM_POINTER_CL
#define CUDASHIM_POINTER_CL
#include <cudashim/base.cl>

#define CS_LOCAL_WINDOW (0x4cUL << 40)
#define CS_PRIVATE_WINDOW (0x4dUL << 40)
#define CS_SPACE(p) ((p) >> 41 == CS_LOCAL_WINDOW >> 41 ? (uint)((p) >> 40 & 1) + 1 : 0)
#define CS_TAG_global(p) ((ulong)(p))
#define CS_TAG_local(p) (CS_NARROW((ulong)(local uchar *)(p), 48) + cs_local_shift)
#define CS_TAG_private(p) (CS_NARROW((ulong)(private uchar *)(p), 32) + cs_private_shift)
#define CS_UNTAG_global(p) ((global uchar *)(p))
#define CS_UNTAG_local(p) ((local uchar *)CS_WIDEN((p) - cs_local_shift, 48))
#define CS_UNTAG_private(p) ((private uchar *)CS_WIDEN((p) - cs_private_shift, 32))

/* Oclgrind's addresses are an array's number, and an offset of so many `bits`. */
#ifdef CS_CHECKING
CS_FUNCTION ulong cs_pointer_move_number(ulong address, uint from, uint to) {
  ulong number = (address + (1UL << from >> 1)) >> from;
  return (number << to) + address - (number << from);
}
#define CS_NARROW(address, bits) cs_pointer_move_number(address, bits, 24)
#define CS_WIDEN(address, bits) cs_pointer_move_number(address, 24, bits)
#define CS_WINDOW_BASE(anchor, alignment) 0
#else
#define CS_NARROW(address, bits) (address)
#define CS_WIDEN(address, bits) (address)
/* A CPU's addresses are too wide, so a window starts 1 GiB below `anchor`, an array of its space.
 */
#define CS_WINDOW_BASE(anchor, alignment)                                                          \
  ((ulong)(anchor) >> 32 ? ((ulong)(anchor) & -(alignment)) - (1UL << 30) : 0)
#endif

/* Begins a kernel that tags pointers. `shared` is any of its shared arrays, or 0. Every core's
 * local memory has the lesser alignment, so a shared pointer's bits last when grid.sync() moves its
 * block to another core. */
#define CS_WINDOWS(shared)                                                                         \
  uchar cs_anchor[1];                                                                              \
  const ulong cs_local_shift =                                                                     \
      CS_LOCAL_WINDOW - (CS_PTX && !CS_SLOTS ? 0 : CS_WINDOW_BASE(shared, 128UL));                 \
  const ulong cs_private_shift = CS_PRIVATE_WINDOW - CS_WINDOW_BASE(cs_anchor, 65536UL);

/* How a kernel gets local memory: as an array of its own, or as an argument, which it then binds.
 */
#if CS_SLOTS
#define CS_SLOT_PARAMETERS                                                                         \
  , global uchar *cs_slots, long cs_slots_offset, ulong4 cs_grid, uint cs_slot_size
#define CS_IN_SLOT(at) (cs_slots + cs_slots_offset + get_group_id(0) * cs_slot_size + (at))
#define CS_SHARED_ARRAY(name, bytes, alignment, at) local uchar *const name = CS_IN_SLOT(at)
#define CS_LOCAL(type, name) uint name##_at
#define CS_BIND_LOCAL(type, name) local type *name = (local type *)CS_IN_SLOT(name##_at);
#else
#define CS_SLOT_PARAMETERS
#define CS_SHARED_ARRAY(name, bytes, alignment, at)                                                \
  local uchar name[bytes] __attribute__((aligned(alignment)))
#define CS_LOCAL(type, name) local type *name
#define CS_BIND_LOCAL(type, name)
#endif

/* NVIDIA's driver limits local arguments to 48 KiB, but not a kernel's own arrays. This one is
 * aligned as CUDA aligns dynamic shared memory, which asynchronous copies need for their speed. */
#ifdef CS_LARGE_SHARED
#define CS_ENLARGE(type, name)                                                                     \
  local type name##_array[CS_LARGE_SHARED / sizeof(type)] __attribute__((aligned(128)));           \
  name = name##_array;
#else
#define CS_ENLARGE(type, name)
#endif

/* For an alignment that drivers do not give by themselves. */
#define CS_ALIGN_UP(p, alignment) ((p) + (-(size_t)(p) & ((alignment) - 1)))
#define CS_ALIGN_SHARED(p, alignment) ((p) + (-CS_TAG_local(p) & ((alignment) - 1)))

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

#endif
