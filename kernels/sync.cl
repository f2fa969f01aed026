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

/* OpenCL does not say which work-items form a sub-group, so a route that uses them numbers its
 * threads by this. */
#define CS_WAVE_RANK (get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id())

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

CS_SYNC_FUNCTION uint cs_sync_present(uint rank, uint threads) {
  return threads % 32 ? ~0U >> (32 - min(threads - (rank & ~31U), 32U)) : ~0U;
}

/* Which of 32 values are not 0. Oclgrind gets the `min` of a vector and a scalar wrong. */
CS_SYNC_FUNCTION uint cs_sync_votes(local cs_uint *values) {
  uint votes = 0;
  for (uint lane = 0; lane < 32; lane += 4) {
    uint4 bits = min(*(local cs_uint4 *)(values + lane), (uint4)1) << (uint4)(0, 1, 2, 3);
    votes |= (bits.x | bits.y | bits.z | bits.w) << lane;
  }
  return votes;
}

/* Every thread clears the count, since any may have ended. */
CS_SYNC_FUNCTION uint cs_sync_count(local uint4 *scratch, uint value) {
  volatile local uint *count = (volatile local uint *)scratch;
  *count = 0;
  cs_sync_block();
  if (value)
    atomic_inc(count);
  cs_sync_block();
  uint result = *count;
  cs_sync_block();
  return result;
}

/* Warp operations use the two halves of a warp's scratch in turn, so each needs one barrier. */
#define CS_TOGETHER(kind, mask, value, b, c) cs_plain_##kind(kind, mask, value, b, c)
#define CS_NEXT_ROW (CS_SCRATCH_LANES(cs_scratch) + cs_index_rank() / 32 * 512 + (cs_turn ^= 256))
#define CS_PLAIN_ARGUMENTS                                                                         \
  CS_NEXT_ROW, cs_index_rank() & 31, cs_sync_present(cs_index_rank(), cs_index_threads())
#define cs_plain_CS_BARRIER(kind, mask, value, b, c) (cs_sync_block(), 0)
#define cs_plain_CS_SYNCWARP cs_plain_CS_BARRIER
#define cs_plain_CS_LOCK_STEP cs_plain_CS_BARRIER
#define cs_plain_CS_YIELD cs_plain_CS_BARRIER
#define cs_plain_CS_COUNT(kind, mask, value, b, c) cs_sync_count(cs_scratch, value)
#define cs_plain_CS_ACTIVE_MASK(kind, mask, value, b, c)                                           \
  cs_sync_present(cs_index_rank(), cs_index_threads())
#define cs_plain_CS_BALLOT(kind, mask, value, b, c)                                                \
  (cs_plain_ballot(CS_PLAIN_ARGUMENTS, value) & (mask))
#define cs_plain_CS_MATCH(kind, mask, value, b, c)                                                 \
  (cs_plain_match(CS_PLAIN_ARGUMENTS, value) & (mask))
#define cs_plain_CS_SHUFFLE_UP cs_plain_CS_SHUFFLE_IDX
#define cs_plain_CS_SHUFFLE_DOWN cs_plain_CS_SHUFFLE_IDX
#define cs_plain_CS_SHUFFLE_XOR cs_plain_CS_SHUFFLE_IDX

/* On the part-warps route a warp is made of several sub-groups, of CS_WAVE lanes or more. A shuffle
 * that cannot leave one needs no memory. A thread's index then comes from its place in its
 * sub-group. */
#ifdef CS_PART_WARPS
#undef cs_index_thread_direct
#define cs_index_thread_direct(axis) cs_index_of_rank(axis, CS_WAVE_RANK)
#define CS_STAYS_NEAR(kind, b, c)                                                                  \
  (__builtin_constant_p(c) &&                                                                      \
   (((c) >> 8 | (CS_WAVE - 1)) == 31 ||                                                            \
    (kind == CS_SHUFFLE_XOR && __builtin_constant_p(b) && (b) < CS_WAVE)))
#define cs_plain_CS_SHUFFLE_IDX(kind, mask, value, b, c)                                           \
  (CS_STAYS_NEAR(kind, b, c)                                                                       \
       ? cs_plain_shuffle_near(cs_index_rank(), cs_index_threads(), kind, value, b, c)             \
       : cs_plain_shuffle(CS_PLAIN_ARGUMENTS, kind, value, b, c))

CS_SYNC_FUNCTION uint cs_plain_shuffle_near(uint rank, uint threads, uint kind, uint value, uint b,
                                            uint c) {
  uint source = (rank & ~31U) | cs_sync_source(kind, rank & 31, b, c);
  value = sub_group_shuffle(value, get_sub_group_local_id() + source - rank);
  return source < threads ? value : 0;
}
#else
#define cs_plain_CS_SHUFFLE_IDX(kind, mask, value, b, c)                                           \
  cs_plain_shuffle(CS_PLAIN_ARGUMENTS, kind, value, b, c)
#endif

#define CS_PLAIN_PARAMETERS local uchar *row, uint lane, uint present

CS_SYNC_FUNCTION uint cs_plain_shuffle(CS_PLAIN_PARAMETERS, uint kind, uint value, uint b, uint c) {
  ((local cs_uint *)row)[lane] = value;
  cs_sync_block();
  uint source = cs_sync_source(kind, lane, b, c);
  return present >> source & 1 ? ((local cs_uint *)row)[source] : 0;
}

CS_SYNC_FUNCTION uint cs_plain_ballot(CS_PLAIN_PARAMETERS, uint value) {
  ((local cs_uint *)row)[lane] = value;
  cs_sync_block();
  return cs_sync_votes((local cs_uint *)row) & present;
}

CS_SYNC_FUNCTION uint cs_plain_match(CS_PLAIN_PARAMETERS, ulong value) {
  ((local cs_ulong *)row)[lane] = value;
  cs_sync_block();
  uint result = 0;
  for (uint other = 0; other < 32; other++)
    result |= (uint)(((local cs_ulong *)row)[other] == value) << other;
  return result & present;
}

#endif

#endif
