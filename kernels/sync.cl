/* Barriers and warp operations: the native route, and the plain one for a block that reaches each
 * of them together. An operation is given as (kind, mask, value, b, c), where b and c are those of
 * PTX's shfl. */
#ifndef CUDASHIM_SYNC_CL
#define CUDASHIM_SYNC_CL
#include <cudashim/index.cl>

#ifndef CS_NATIVE_WARPS
#define CS_NATIVE_WARPS 0
#endif

/* resume.cl tells the classes by this order. */
enum {
  CS_DONE,
  CS_BARRIER,
  CS_COUNT,
  CS_YIELD,
  CS_LOCK_STEP,
  CS_ACTIVE_MASK,
  CS_SYNCWARP,
  CS_BALLOT,
  CS_MATCH,
  CS_SHUFFLE_IDX,
  CS_SHUFFLE_UP,
  CS_SHUFFLE_DOWN,
  CS_SHUFFLE_XOR
};

#define CS_SYNC_FUNCTION static inline __attribute__((always_inline))
#define cs_sync_block() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* The lane that a shuffle reads. */
CS_SYNC_FUNCTION uint cs_sync_source(uint kind, uint lane, uint b, uint c) {
  uint segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
  b &= 31;
  if (kind == CS_SHUFFLE_UP)
    return (int)(lane - b) >= (int)bound ? lane - b : lane;
  uint source = kind == CS_SHUFFLE_DOWN  ? lane + b
                : kind == CS_SHUFFLE_XOR ? lane ^ b
                                         : first | (b & ~segment);
  return source <= bound ? source : lane;
}

#if CS_NATIVE_WARPS

/* One macro for each kind, so that no instruction is ever under a condition. */
#define CS_TOGETHER(kind, mask, value, b, c) cs_native_##kind(mask, value, b, c)
#define CS_NATIVE(kind, instruction, value_constraint, value_type)                                 \
  CS_SYNC_FUNCTION uint cs_native_##kind(uint mask, value_type value, uint b, uint c) {            \
    uint result;                                                                                   \
    __asm__ volatile(instruction                                                                   \
                     : "=r"(result)                                                                \
                     : "r"(mask), value_constraint(value), "r"(b), "r"(c));                        \
    return result;                                                                                 \
  }
CS_NATIVE(CS_BALLOT, "{ .reg .pred p; setp.ne.u32 p, %2, 0; vote.sync.ballot.b32 %0, p, %1; }", "r",
          uint)
CS_NATIVE(CS_MATCH, "match.any.sync.b64 %0, %2, %1;", "l", ulong)
CS_NATIVE(CS_ACTIVE_MASK, "activemask.b32 %0;", "r", uint)

/* A lane that is elsewhere would give whatever its register holds. Sums over part of a warp count
 * on 0, which an absent lane gives. */
#define CS_NATIVE_SHUFFLE(kind, mode)                                                              \
  CS_NATIVE(raw_##kind, "shfl.sync." mode ".b32 %0, %2, %3, %4, %1;", "r", uint)                   \
  CS_SYNC_FUNCTION uint cs_native_##kind(uint mask, uint value, uint b, uint c) {                  \
    uint result = cs_native_raw_##kind(mask, value, b, c);                                         \
    if (mask == ~0U)                                                                               \
      return result;                                                                               \
    uint here = mask | cs_native_CS_ACTIVE_MASK(0, 0, 0, 0);                                       \
    return here >> cs_sync_source(kind, cs_index_rank() & 31, b, c) & 1 ? result : 0;              \
  }
CS_NATIVE_SHUFFLE(CS_SHUFFLE_IDX, "idx")
CS_NATIVE_SHUFFLE(CS_SHUFFLE_UP, "up")
CS_NATIVE_SHUFFLE(CS_SHUFFLE_DOWN, "down")
CS_NATIVE_SHUFFLE(CS_SHUFFLE_XOR, "bfly")

CS_SYNC_FUNCTION uint cs_native_CS_COUNT(uint mask, uint value, uint b, uint c) {
  uint result;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                   : "=r"(result)
                   : "r"(value)
                   : "memory");
  return result;
}
#define cs_native_CS_BARRIER(mask, value, b, c) (cs_sync_block(), 0)
#define cs_native_CS_SYNCWARP(mask, value, b, c) cs_native_syncwarp(mask)
#define cs_native_CS_LOCK_STEP(mask, value, b, c) 0
#define cs_native_CS_YIELD(mask, value, b, c) 0
CS_SYNC_FUNCTION uint cs_native_syncwarp(uint mask) {
  __asm__ volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
  return 0;
}

#else

/* The scratch memory is four words for the block, and then 16 bytes for each lane of each warp. */
#define CS_SCRATCH_LANES(scratch) ((local uchar *)(scratch) + 16)

CS_SYNC_FUNCTION uint cs_sync_present(uint rank) {
  return ~0U >> (32 - min(cs_index_threads() - (rank & ~31U), 32U));
}

/* Each is (scratch, kind, mask, value, b, c). */
#define CS_TOGETHER(kind, mask, value, b, c) cs_plain_##kind(cs_scratch, kind, mask, value, b, c)
#define cs_plain_CS_BARRIER(scratch, kind, mask, value, b, c) (cs_sync_block(), 0)
#define cs_plain_CS_SYNCWARP cs_plain_CS_BARRIER
#define cs_plain_CS_LOCK_STEP cs_plain_CS_BARRIER
#define cs_plain_CS_YIELD cs_plain_CS_BARRIER
#define cs_plain_CS_SHUFFLE_IDX cs_plain_shuffle
#define cs_plain_CS_SHUFFLE_UP cs_plain_shuffle
#define cs_plain_CS_SHUFFLE_DOWN cs_plain_shuffle
#define cs_plain_CS_SHUFFLE_XOR cs_plain_shuffle
#define cs_plain_CS_BALLOT cs_plain_compare
#define cs_plain_CS_MATCH cs_plain_compare
#define cs_plain_CS_ACTIVE_MASK(scratch, kind, mask, value, b, c) cs_sync_present(cs_index_rank())

CS_SYNC_FUNCTION uint cs_plain_shuffle(local uint4 *scratch, uint kind, uint mask, uint value,
                                       uint b, uint c) {
  local cs_uint *values = (local cs_uint *)CS_SCRATCH_LANES(scratch);
  values[cs_index_rank()] = value;
  cs_sync_block();
  uint rank = cs_index_rank(), source = (rank & ~31U) | cs_sync_source(kind, rank & 31, b, c);
  uint result = source < cs_index_threads() ? values[source] : 0;
  cs_sync_block();
  return result;
}

CS_SYNC_FUNCTION uint cs_plain_compare(local uint4 *scratch, uint kind, uint mask, ulong value,
                                       uint b, uint c) {
  local cs_ulong *values = (local cs_ulong *)CS_SCRATCH_LANES(scratch);
  values[cs_index_rank()] = value;
  cs_sync_block();
  uint rank = cs_index_rank(), result = 0;
  for (uint lane = 0; lane < 32; lane++) {
    ulong other = values[min((rank & ~31U) + lane, cs_index_threads() - 1)];
    result |= (uint)(kind == CS_BALLOT ? other != 0 : other == value) << lane;
  }
  cs_sync_block();
  return result & mask & cs_sync_present(rank);
}

CS_SYNC_FUNCTION uint cs_plain_CS_COUNT(local uint4 *scratch, uint kind, uint mask, uint value,
                                        uint b, uint c) {
  volatile local uint *count = (volatile local uint *)scratch;
  if (cs_index_rank() == 0)
    *count = 0;
  cs_sync_block();
  if (value)
    atomic_inc(count);
  cs_sync_block();
  uint result = *count;
  cs_sync_block();
  return result;
}

#endif

#endif
