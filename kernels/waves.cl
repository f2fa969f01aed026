/* The waves route: a warp is 32 lanes of a wave or sub-group that runs in lock-step, and a warp
 * operation acts on whichever of them are there. It is a form of the frame in resume.cl, for
 * kernels in which that is what CUDA would do: see translator/analysis/lockstep.c.
 *
 * CS_WAVE is the size that the hardware has, or with CS_ASK_WAVE the one to ask for. A wave of 64
 * holds two warps. With CS_LONE_WARPS it holds one, and its upper half leaves at once. */
#ifndef CUDASHIM_WAVES_CL
#define CUDASHIM_WAVES_CL
#include <cudashim/resume.cl>

#ifdef CS_WAVES

#ifdef __AMDGCN__
#if CS_WAVE == 64
#define cs_waves_lane() __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0))
#define cs_waves_votes(vote) __builtin_amdgcn_ballot_w64(vote)
#else
#define cs_waves_lane() __builtin_amdgcn_mbcnt_lo(~0U, 0)
#define cs_waves_votes(vote) __builtin_amdgcn_ballot_w32(vote)
#endif
/* A lane that is elsewhere gives 0. */
#define cs_waves_read(value, lane)                                                                 \
  ((uint)__builtin_amdgcn_ds_bpermute(((cs_waves_lane() & 32) | (lane)) * 4, value))
#define cs_waves_step()                                                                            \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), __builtin_amdgcn_wave_barrier(),         \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"))

#else
#define cs_waves_lane() get_sub_group_local_id()
#ifdef cl_khr_subgroup_ballot
#define cs_waves_votes(vote) as_ulong(sub_group_ballot(vote).xy)
#else
#define cs_waves_votes(vote) sub_group_reduce_add((ulong)(vote) << cs_waves_lane())
#endif
#define cs_waves_read(value, lane)                                                                 \
  (sub_group_shuffle((uint)(value), (cs_waves_lane() & 32) | (lane)) &                             \
   -(cs_waves_ballot(1) >> (lane) & 1))
/* A lane may be here alone, and at a sub-group's barrier would meet the others at their next. */
#define cs_waves_step()                                                                            \
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel,         \
                         memory_scope_sub_group)
#endif

#define cs_waves_ballot(vote) ((uint)((ulong)cs_waves_votes((vote) != 0) >> (cs_waves_lane() & 32)))

CS_SYNC_FUNCTION uint cs_waves_shuffle(uint kind, uint value, uint b, uint c) {
  uint source = cs_sync_source(kind, cs_waves_lane() & 31, b, c);
  return cs_waves_read(value, source);
}

/* Each turn settles the lanes that agree with the first that is left. */
CS_SYNC_FUNCTION uint cs_waves_match(ulong value) {
  uint result = 0;
  for (uint rest = cs_waves_ballot(1); rest;) {
    uint lane = 31 - clz(rest);
    bool same = upsample(cs_waves_read(value >> 32, lane), cs_waves_read(value, lane)) == value;
    uint group = cs_waves_ballot(same);
    result = same ? group : result;
    rest ^= group;
  }
  return result;
}

#define cs_waves_CS_BARRIER(kind, mask, value, b, c) (cs_sync_block(), 0)
#define cs_waves_CS_COUNT(kind, mask, value, b, c) cs_sync_count(cs_scratch, value)
#define cs_waves_CS_SYNCWARP(kind, mask, value, b, c) (cs_waves_step(), 0)
#define cs_waves_CS_LOCK_STEP cs_waves_CS_SYNCWARP
#define cs_waves_CS_YIELD(kind, mask, value, b, c) 0
#define cs_waves_CS_ACTIVE_MASK(kind, mask, value, b, c) cs_waves_ballot(1)
#define cs_waves_CS_BALLOT(kind, mask, value, b, c) (cs_waves_ballot(value) & (mask))
#define cs_waves_CS_MATCH(kind, mask, value, b, c) (cs_waves_match(value) & (mask))
#define cs_waves_CS_SHUFFLE_IDX(kind, mask, value, b, c) cs_waves_shuffle(kind, value, b, c)
#define cs_waves_CS_SHUFFLE_UP cs_waves_CS_SHUFFLE_IDX
#define cs_waves_CS_SHUFFLE_DOWN cs_waves_CS_SHUFFLE_IDX
#define cs_waves_CS_SHUFFLE_XOR cs_waves_CS_SHUFFLE_IDX

#undef CS_ROUTE_TOGETHER
#undef CS_ROUTE_APART
#define CS_ROUTE_TOGETHER _waves
#define CS_ROUTE_APART _waves

/* AMD's waves are cut from a work-group as CUDA's warps are. */
#if defined(__AMDGCN__) && !CS_LONE_WARPS
#define cs_index_thread_waves cs_index_thread_direct
#define CS_BEGIN_waves() uint cs_result;
#else
#define cs_index_thread_waves(axis) cs_index_of_rank(axis, cs_rank)
#ifdef __AMDGCN__
#undef CS_WAVE_RANK
#define CS_WAVE_RANK                                                                               \
  (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +             \
         get_local_id(0))
#endif
#define CS_BEGIN_waves()                                                                           \
  uint cs_result, cs_rank = CS_WAVE_RANK;                                                          \
  if (CS_LONE_WARPS && cs_rank & 32)                                                               \
    return;                                                                                        \
  cs_rank = CS_LONE_WARPS ? cs_rank / 64 * 32 + cs_rank % 32 : cs_rank;
#endif
#if CS_LONE_WARPS && !defined(CS_BLOCK_X)
#define cs_index_block_size_waves(axis) (cs_index_block_size_direct(axis) / ((axis) ? 1 : 2))
#else
#define cs_index_block_size_waves cs_index_block_size_direct
#endif
#define cs_index_in_grid_waves cs_index_in_grid_serial

#define CS_RESUME_waves CS_RESUME_direct
#define CS_WAIT_waves(site, kind, mask, value, b, c)                                               \
  cs_result = cs_waves_##kind(kind, mask, value, b, c);
#define CS_REGROUP_waves()                                                                         \
  if (CS_CPU)                                                                                      \
    cs_sync_block();
#define CS_AGREED_waves(vote) cs_waves_ballot(vote)
#define CS_RESULT_waves CS_RESULT_direct
#define CS_EXIT_waves CS_EXIT_direct
#define CS_END_waves CS_END_direct

#endif

#endif
