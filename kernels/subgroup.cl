/* Sub-groups of 32 as warps, for a kernel in which each warp reaches every warp operation together.
 * It is a form of the frame in resume.cl. The translator's proof holds only for a block
 * whose width is a multiple of 32. */
#ifndef CUDASHIM_SUBGROUP_CL
#define CUDASHIM_SUBGROUP_CL
#include <cudashim/resume.cl>

#if defined(CS_SUB_GROUPS) && defined(CS_BLOCK_X) && CS_BLOCK_X % 32 == 0
#pragma OPENCL EXTENSION cl_intel_subgroups : enable

#define CS_SUB_GROUPS_OR(route) _subgroup
#define CS_IN_SUB_GROUPS __attribute__((intel_reqd_sub_group_size(32)))

#define CS_BEGIN_subgroup CS_BEGIN_direct
#define CS_RESUME_subgroup CS_RESUME_direct
#define CS_WAIT_subgroup(site, kind, mask, value, b, c)                                            \
  cs_result = cs_subgroup_##kind(kind, mask, value, b, c);
#define CS_REGROUP_subgroup() cs_sync_block();
#define CS_RESULT_subgroup CS_RESULT_direct
#define CS_EXIT_subgroup CS_EXIT_direct
#define CS_END_subgroup CS_END_direct

/* OpenCL does not say which work-items form a sub-group, so a thread's index comes from its place
 * in one. */
#define cs_index_thread_subgroup(axis)                                                             \
  ((axis) == 0   ? get_sub_group_id() % (CS_BLOCK_X / 32) * 32 + get_sub_group_local_id()          \
   : (axis) == 1 ? get_sub_group_id() / (CS_BLOCK_X / 32) % CS_BLOCK_Y                             \
                 : get_sub_group_id() / (CS_BLOCK_X / 32 * CS_BLOCK_Y))
#define cs_index_block_size_subgroup cs_index_block_size_direct
#define cs_index_in_grid_subgroup cs_index_in_grid_serial

#define cs_subgroup_CS_BARRIER cs_plain_CS_BARRIER
#define cs_subgroup_CS_COUNT cs_plain_CS_COUNT
#define cs_subgroup_CS_SYNCWARP(kind, mask, value, b, c)                                           \
  (sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), 0)
#define cs_subgroup_CS_LOCK_STEP cs_subgroup_CS_SYNCWARP
#define cs_subgroup_CS_ACTIVE_MASK(kind, mask, value, b, c) ~0U
#define cs_subgroup_CS_BALLOT(kind, mask, value, b, c)                                             \
  (sub_group_reduce_add((uint)((value) != 0) << get_sub_group_local_id()) & (mask))
#define cs_subgroup_CS_MATCH(kind, mask, value, b, c) (cs_subgroup_match(value) & (mask))
#define cs_subgroup_shuffle(kind, mask, value, b, c)                                               \
  intel_sub_group_shuffle((uint)(value), cs_sync_source(kind, get_sub_group_local_id(), b, c))
#define cs_subgroup_CS_SHUFFLE_IDX cs_subgroup_shuffle
#define cs_subgroup_CS_SHUFFLE_UP cs_subgroup_shuffle
#define cs_subgroup_CS_SHUFFLE_DOWN cs_subgroup_shuffle
#define cs_subgroup_CS_SHUFFLE_XOR cs_subgroup_shuffle

CS_SYNC_FUNCTION uint cs_subgroup_match(ulong value) {
  uint same = 0;
  for (uint lane = 0; lane < 32; lane++)
    same |= (uint)(intel_sub_group_shuffle(value, lane) == value) << lane;
  return same;
}

#else
#define CS_SUB_GROUPS_OR(route) route
#define CS_IN_SUB_GROUPS
#endif

#endif
