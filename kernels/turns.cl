/* The turns route: the resumable one, for a kernel in which each warp reaches each wait together.
 * Then nothing has to be decided for a warp. A meeting is one OpenCL barrier, after which each
 * thread takes its own result.
 *
 * Rounds use two rows of values in turn. A thread that has ended goes on posting 0. Two words for
 * each row say in which round a thread was last at a warp operation, and at a block barrier.
 * Whether it votes is kept apart from its post, so that a kernel with no vote loses that code. */
#ifndef CUDASHIM_TURNS_CL
#define CUDASHIM_TURNS_CL
#include <cudashim/resume.cl>

#ifdef CS_TURNS

#undef CS_ROUTE_APART
#define CS_ROUTE_APART _turns

#define CS_BEGIN_turns()                                                                           \
  uint cs_rank = cs_index_rank(), cs_post = CS_GO, cs_mask = 0, cs_value = 0, cs_result = 0;       \
  bool cs_voting = false;                                                                          \
  if (cs_rank < 4)                                                                                 \
    ((local cs_uint *)cs_scratch)[cs_rank] = 0;                                                    \
  cs_sync_block();                                                                                 \
  for (uint cs_round = 1;; cs_round++) {                                                           \
    if (!(cs_post & CS_GO))                                                                        \
      goto cs_meet;
#define CS_POST_turns() cs_post
#define CS_RESUME_turns CS_RESUME_meeting
#define CS_WAIT_turns(site, kind, lanes, operand, b, c)                                            \
  cs_post = CS_POST_AT(site, kind, b, c);                                                          \
  cs_mask = kind == CS_BALLOT ? lanes : ~0U;                                                       \
  cs_voting = kind == CS_BALLOT || kind == CS_ACTIVE_MASK;                                         \
  cs_value = kind == CS_ACTIVE_MASK ? 1 : operand;                                                 \
  goto cs_meet;                                                                                    \
  cs_site##site :;
#define CS_REGROUP_turns()
#define CS_AGREED_turns(vote) vote
#define CS_RESULT_turns() cs_result
#define CS_EXIT_turns()                                                                            \
  cs_post = cs_value = 0;                                                                          \
  goto cs_meet;
#define CS_END_turns()                                                                             \
  cs_meet:;                                                                                        \
  local cs_uint *cs_last = (local cs_uint *)cs_scratch + cs_round % 2 * 2;                         \
  local cs_uint *cs_row = (local cs_uint *)CS_SCRATCH_LANES(cs_scratch) +                          \
                          cs_round % 2 * cs_index_threads() + (cs_rank & ~31U);                    \
  uint cs_kind = CS_KIND(cs_post);                                                                 \
  cs_row[cs_rank % 32] = cs_value;                                                                 \
  if (cs_kind != CS_DONE)                                                                          \
    cs_last[cs_kind == CS_BARRIER] = cs_round;                                                     \
  cs_sync_block();                                                                                 \
  cs_result = cs_row[CS_SOURCE(cs_post)];                                                          \
  if (cs_voting)                                                                                   \
    cs_result = cs_sync_votes(cs_row) & cs_mask;                                                   \
  bool cs_busy = cs_last[0] == cs_round;                                                           \
  if (!cs_busy && cs_last[1] != cs_round)                                                          \
    break;                                                                                         \
  cs_post |= cs_kind > (cs_busy ? CS_BARRIER : CS_DONE) ? CS_GO : 0;                               \
  }
#define cs_index_thread_turns cs_index_thread_direct
#define cs_index_block_size_turns cs_index_block_size_direct
#define cs_index_in_grid_turns cs_index_in_grid_direct

#endif

#endif
