/* The resumable route, for kernels whose threads may not all reach a barrier or warp operation.
 *
 * The kernel's body sits in a loop. A thread that has to wait posts what it waits for, notes its
 * site and jumps to the loop's end, where the whole block meets at the same two OpenCL barriers.
 * Between them, the first lane of each warp decides which of its lanes go on, and with what result:
 *
 * - An operation with a mask completes once every live lane of the mask has posted the same one.
 * - Of the lanes that wait only to be in step, those at the earliest site go on. Sites are numbered
 *   so that this brings lanes back together where the hardware would.
 * - A lane that polls never holds the others back.
 * - A block barrier opens when no live thread waits for anything else. */
#ifndef CUDASHIM_RESUME_CL
#define CUDASHIM_RESUME_CL
#include <cudashim/sync.cl>

#if CS_PTX

#define CS_RESUMABLE_BEGIN uint cs_result;
#define CS_RESUME(site)
#define CS_RESUMABLE_BODY
#define CS_WAIT(site, kind, mask, value, b, c) cs_result = cs_native_##kind(mask, value, b, c);
#define CS_EXIT return;
#define CS_RESUMABLE_END

#else

#define CS_RESUMABLE_BEGIN                                                                         \
  uint cs_result = 0, cs_site = 0, cs_post = CS_GO, cs_mask = 0, cs_round = 0;                                  \
  ulong cs_value = 0;                                                                              \
  for (;; cs_round ^= 1) {                                                                         \
    if (!(cs_post & CS_GO))                                                                        \
      goto cs_meet;                                                                                \
    switch (cs_site) {
#define CS_RESUME(site)                                                                            \
  case site:                                                                                       \
    goto cs_site##site;
#define CS_RESUMABLE_BODY }
#define CS_WAIT(site, kind, mask, value, b, c)                                                     \
  cs_site = site; \
  cs_post = site << 10 | kind;                                                                     \
  if (kind >= CS_SHUFFLE_IDX)                                                                      \
    cs_post |= cs_sync_source(kind, cs_index_rank() & 31, b, c) << 5;                              \
  cs_mask = mask;                                                                                  \
  cs_value = value;                                                                                \
  goto cs_meet;                                                                                    \
  cs_site##site:;
#define CS_EXIT                                                                                    \
  cs_post = CS_DONE;                                                                               \
  goto cs_meet;
#define CS_RESUMABLE_END                                                                           \
  cs_meet:                                                                                         \
  cs_resume_post(cs_scratch, cs_round, cs_post, cs_mask, cs_value);                                \
  cs_sync_block();                                                                                 \
  if (cs_index_rank() % 32 == 0)                                                                   \
    cs_resume_decide(cs_scratch, cs_round, cs_index_rank(), cs_sync_present(cs_index_rank()));     \
  cs_sync_block();                                                                                 \
  uint cs_tally = ((local cs_uint *)cs_scratch)[cs_round];                                         \
  if (!cs_tally)                                                                                   \
    break;                                                                                         \
  cs_post = cs_resume_collect(cs_scratch, cs_tally, &cs_result);                                   \
  }

/* A post is a kind, this flag once the thread may go on, a shuffle's source lane, and a site. */
#define CS_GO 16U
#define CS_KIND(post) ((post) & 15)
#define CS_SOURCE(post) ((post) >> 5 & 31)
#define CS_SITE(post) ((post) >> 10)

/* A round's tally adds up these. Two alternate, so one can be cleared while the other is read. */
#define CS_TALLY_VOTE 1U
#define CS_TALLY_AT_BARRIER (1U << 12)
#define CS_TALLY_BUSY (1U << 22)

typedef struct {
  ulong value;
  uint mask; /* and then the result */
  uint post;
} cs_lane_t;

#define CS_LANES(scratch) ((local cs_lane_t *)CS_SCRATCH_LANES(scratch))
#define CS_EACH_LANE(lane, lanes)                                                                  \
  for (uint rest = lanes, lane; lane = 31 - clz(rest | 1), rest; rest ^= 1U << lane)

CS_SYNC_FUNCTION void cs_resume_post(local uint4 *scratch, uint round, uint post, uint mask,
                                     ulong value) {
  local cs_lane_t *own = CS_LANES(scratch) + cs_index_rank();
  own->value = value;
  own->mask = mask;
  own->post = post;
  if (cs_index_rank() == 0)
    ((local cs_uint *)scratch)[round] = 0;
}

CS_SYNC_FUNCTION uint cs_resume_collect(local uint4 *scratch, uint tally, uint *result) {
  local cs_lane_t *own = CS_LANES(scratch) + cs_index_rank();
  uint post = own->post;
  bool opens = tally < CS_TALLY_BUSY && CS_KIND(post) != CS_DONE;
  *result = opens ? tally % CS_TALLY_AT_BARRIER : own->mask;
  return opens ? post | CS_GO : post;
}

/* Completes the operation that the lanes of `group` have in common. */
CS_FUNCTION void cs_resume_release(local cs_lane_t *lanes, uint group, uint kind) {
  uint common = group;
  if (kind == CS_BALLOT)
    CS_EACH_LANE (lane, group)
      common ^= (uint)!lanes[lane].value << lane;
  CS_EACH_LANE (lane, group) {
    uint post = lanes[lane].post, result = common;
    if (kind >= CS_SHUFFLE_IDX)
      result = group >> CS_SOURCE(post) & 1 ? (uint)lanes[CS_SOURCE(post)].value : 0;
    if (kind == CS_MATCH)
      CS_EACH_LANE (other, group)
        result ^= (uint)(lanes[other].value != lanes[lane].value) << other;
    lanes[lane].mask = result;
    lanes[lane].post = post | CS_GO;
  }
}

/* Those of `among` that are at the earliest site. Gives that site, or a later one than any. */
CS_FUNCTION uint cs_resume_earliest(local cs_lane_t *lanes, uint among, uint *site) {
  uint group = 0;
  *site = ~0U;
  CS_EACH_LANE (lane, among) {
    uint here = CS_SITE(lanes[lane].post);
    group = here < *site ? 1U << lane : group | (uint)(here == *site) << lane;
    *site = min(*site, here);
  }
  return group;
}

/* Returns the earliest site of those that it completed. */
CS_FUNCTION uint cs_resume_masked(local cs_lane_t *lanes, uint waiting, uint live) {
  uint earliest = ~0U;
  while (waiting) {
    uint last = 31 - clz(waiting), mask = lanes[last].mask, kind = CS_KIND(lanes[last].post);
    uint group = 0;
    CS_EACH_LANE (lane, waiting)
      group |= (uint)(lanes[lane].mask == mask && CS_KIND(lanes[lane].post) == kind) << lane;
    waiting &= ~group;
    if (mask & live & ~group)
      continue;
    earliest = min(earliest, CS_SITE(lanes[last].post));
    cs_resume_release(lanes, group, kind);
  }
  return earliest;
}

static __attribute__((noinline)) void cs_resume_decide(local uint4 *scratch, uint round, uint rank,
                                                       uint present) {
  local cs_lane_t *lanes = CS_LANES(scratch) + rank;
  uint live = 0, polling = 0, stepping = 0, masked = 0, votes = 0;
  CS_EACH_LANE (lane, present) {
    uint kind = CS_KIND(lanes[lane].post);
    live |= (uint)(kind != CS_DONE) << lane;
    polling |= (uint)(kind == CS_YIELD) << lane;
    stepping |= (uint)(kind == CS_LOCK_STEP || kind == CS_ACTIVE_MASK) << lane;
    masked |= (uint)(kind >= CS_SYNCWARP) << lane;
    votes += kind == CS_COUNT && lanes[lane].value;
  }
  bool busy = polling | stepping | masked;
  if (live)
    atomic_add((volatile local uint *)scratch + round,
               busy ? CS_TALLY_BUSY : CS_TALLY_AT_BARRIER + votes * CS_TALLY_VOTE);
  if (!busy)
    return;

  uint completed = cs_resume_masked(lanes, masked, live), step_site, poll_site;
  uint step = cs_resume_earliest(lanes, stepping, &step_site);
  cs_resume_earliest(lanes, polling, &poll_site);
  if (step_site < completed)
    cs_resume_release(lanes, step, CS_ACTIVE_MASK);
  if (poll_site < step_site)
    cs_resume_release(lanes, polling, CS_YIELD);
  /* Otherwise a mask names lanes that wait at a block barrier, or under another mask. CUDA leaves
   * that undefined, and going on without them is better than a hang. */
  if (completed == ~0U && !stepping && !polling) {
    uint group = cs_resume_earliest(lanes, masked, &step_site);
    cs_resume_release(lanes, group, CS_KIND(lanes[31 - clz(group)].post));
  }
}

#endif

#endif
