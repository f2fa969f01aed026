/* The rules by which waiting threads go on, on the resumable route.
 *
 * - An operation with a mask completes once every live lane of the mask has posted the same one.
 * - Of the lanes that wait only to be in step, those at the earliest site go on. Sites are numbered
 *   so that this brings lanes back together where the hardware would.
 * - A lane that polls never holds the others back.
 * - A block barrier opens when no live thread waits for anything else. */
#ifndef CUDASHIM_WARP_CL
#define CUDASHIM_WARP_CL
#include <cudashim/sync.cl>

#if !CS_NATIVE_WARPS

/* A post is a kind, this flag once the thread may go on, a shuffle's source lane, and a site. */
#define CS_GO 16U
#define CS_KIND(post) ((post) & 15)
#define CS_SOURCE(post) ((post) >> 5 & 31)
#define CS_SITE(post) ((post) >> 10)

/* The block's tally adds up one of the last three for each live warp, and a vote for each thread.
 */
#define CS_TALLY_VOTE 1U
#define CS_TALLY_AT_BARRIER (1U << 12)
#define CS_TALLY_BUSY (1U << 18)
#define CS_TALLY_POLLING (1U << 24)

typedef struct {
  ulong value;
  uint mask; /* and then the result */
  uint post;
} cs_lane_t;

#define CS_LANES(scratch) ((local cs_lane_t *)CS_SCRATCH_LANES(scratch))
#define CS_EACH_LANE(lane, lanes)                                                                  \
  for (uint rest = lanes, lane; lane = 31 - clz(rest | 1), rest; rest ^= 1U << lane)

CS_SYNC_FUNCTION void cs_warp_open_barrier(local cs_lane_t *lane, uint tally) {
  if (tally < CS_TALLY_BUSY && lane->post != CS_DONE) {
    lane->mask = tally % CS_TALLY_AT_BARRIER;
    lane->post |= CS_GO;
  }
}

/* Completes the operation that the lanes of `group` have in common. */
CS_FUNCTION void cs_warp_release(local cs_lane_t *lanes, uint group, uint kind) {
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
CS_FUNCTION uint cs_warp_earliest(local cs_lane_t *lanes, uint among, uint *site) {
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
CS_FUNCTION uint cs_warp_masked(local cs_lane_t *lanes, uint waiting, uint live) {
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
    cs_warp_release(lanes, group, kind);
  }
  return earliest;
}

/* The usual cases: every lane has posted the same thing. Returns false for any other. */
CS_FUNCTION bool cs_warp_decide_alike(local cs_lane_t *lanes, uint count, uint *tally) {
  uint first = lanes->post, kind = CS_KIND(first), differences = 0, masks = ~0U;
  for (uint lane = 0; lane < count; lane++) {
    differences |= lanes[lane].post ^ first;
    masks &= lanes[lane].mask;
  }
  *tally = kind == CS_DONE ? 0 : kind == CS_BARRIER ? CS_TALLY_AT_BARRIER : CS_TALLY_BUSY;
  if (CS_KIND(differences) || kind <= CS_BARRIER)
    return !CS_KIND(differences);
  if (kind < CS_SHUFFLE_IDX || count < 32 || ~masks)
    return false;
  for (uint lane = 0; lane < 32; lane++) {
    lanes[lane].mask = (uint)lanes[CS_SOURCE(lanes[lane].post)].value;
    lanes[lane].post |= CS_GO;
  }
  return true;
}

/* Lets those of a warp's lanes go on that can, and returns its part of the tally. */
static __attribute__((noinline)) uint cs_warp_decide(local cs_lane_t *lanes, uint count) {
  uint tally, live = 0, polling = 0, stepping = 0, masked = 0, votes = 0;
  if (cs_warp_decide_alike(lanes, count, &tally))
    return tally;
  for (uint lane = 0; lane < count; lane++) {
    uint kind = CS_KIND(lanes[lane].post);
    live |= (uint)(kind != CS_DONE) << lane;
    polling |= (uint)(kind == CS_YIELD) << lane;
    stepping |= (uint)(kind == CS_LOCK_STEP || kind == CS_ACTIVE_MASK) << lane;
    masked |= (uint)(kind >= CS_SYNCWARP) << lane;
    votes += kind == CS_COUNT && lanes[lane].value;
  }
  if (!(polling | stepping | masked))
    return CS_TALLY_AT_BARRIER + votes * CS_TALLY_VOTE;

  uint completed = cs_warp_masked(lanes, masked, live), step_site, poll_site;
  uint step = cs_warp_earliest(lanes, stepping, &step_site);
  cs_warp_earliest(lanes, polling, &poll_site);
  if (step_site < completed)
    cs_warp_release(lanes, step, CS_ACTIVE_MASK);
  if (poll_site < step_site)
    cs_warp_release(lanes, polling, CS_YIELD);
  /* Otherwise a mask names lanes that wait at a block barrier, or under another mask. CUDA leaves
   * that undefined, and going on without them is better than a hang. */
  if (completed == ~0U && !stepping && !polling) {
    uint group = cs_warp_earliest(lanes, masked, &step_site);
    cs_warp_release(lanes, group, CS_KIND(lanes[31 - clz(group)].post));
  }
  return polling ? CS_TALLY_POLLING : CS_TALLY_BUSY;
}

#endif

#endif
