/* The resumable route, for kernels whose threads may not all reach a barrier or warp operation.
 *
 * The kernel's body sits in a loop. A thread that has to wait posts what it waits for, notes its
 * site and jumps to the loop's end. warp.cl then decides which threads go on, and each of those
 * jumps back to its site. The loop has two forms:
 *
 * - Each thread is a work-item, and the whole block meets at the loop's end, at the same two OpenCL
 *   barriers, between which the first lane of each warp decides.
 * - With CS_SERIAL_BLOCKS, one work-item runs every thread in turn and there is no OpenCL barrier.
 *   What a thread keeps across a wait, and its arrays, then lie in a row of structs. */
#ifndef CUDASHIM_RESUME_CL
#define CUDASHIM_RESUME_CL
#include <cudashim/warp.cl>

#ifndef CS_SERIAL_BLOCKS
#define CS_SERIAL_BLOCKS 0
#endif

/* The kernel declares such variables between these, and names each after CS_OWN or CS_ARRAY. */
#if CS_SERIAL_BLOCKS && !CS_PTX
#define CS_OWN_BEGIN struct cs_own_t { uint cs_index[3];
#define CS_OWN_END } *cs_own;
#define CS_OWN cs_own->
#define CS_ARRAYS_BEGIN struct cs_arrays_t { uchar cs_never_empty;
#define CS_ARRAYS_END } *cs_arrays;
#define CS_ARRAY cs_arrays->
#define cs_resume_thread(axis) (cs_index_is_flat(axis) ? 0 : cs_own->cs_index[axis])
#else
#define CS_OWN_BEGIN
#define CS_OWN_END
#define CS_OWN
#define CS_ARRAYS_BEGIN
#define CS_ARRAYS_END
#define CS_ARRAY
#define cs_resume_thread cs_index_item
#endif

#if CS_PTX

#define CS_RESUMABLE_BEGIN uint cs_result;
#define CS_RESUME(site)
#define CS_RESUMABLE_BODY
#define CS_WAIT(site, kind, mask, value, b, c) cs_result = cs_native_##kind(mask, value, b, c);
#define CS_EXIT return;
#define CS_RESUMABLE_END

#else

#define CS_RESUME(site) case site: goto cs_site##site;
#define CS_RESUMABLE_BODY }
#define CS_POST(site, kind, b, c) (site << 10 | kind | (kind >= CS_SHUFFLE_IDX ? cs_sync_source(kind, cs_rank & 31, b, c) << 5 : 0))
#define CS_WAIT(site, kind, lanes, operand, b, c) \
  cs_lane->post = CS_POST(site, kind, b, c); \
  cs_lane->mask = lanes; \
  cs_lane->value = operand; \
  goto cs_meet; \
  cs_site##site:;
#define CS_EXIT cs_lane->post = CS_DONE; goto cs_meet;
#define cs_result cs_lane->mask

#if CS_SERIAL_BLOCKS

#define CS_ROW(type) ((type *)(ulong)__builtin_alloca_with_align(sizeof(type) * cs_index_threads(), 1024))
#define CS_RESUMABLE_BEGIN \
  if (cs_index_item(0) | cs_index_item(1) | cs_index_item(2)) \
    return; \
  struct cs_own_t *cs_all_own = CS_ROW(struct cs_own_t); \
  struct cs_arrays_t *cs_all_arrays = CS_ROW(struct cs_arrays_t); \
  for (uint z = 0, rank = 0; z < cs_index_block_size(2); z++) \
    for (uint y = 0; y < cs_index_block_size(1); y++) \
      for (uint x = 0; x < cs_index_block_size(0); x++, rank++) { \
        cs_own = cs_all_own + rank; \
        cs_own->cs_index[0] = x, cs_own->cs_index[1] = y, cs_own->cs_index[2] = z; \
        CS_LANES(cs_scratch)[rank].post = CS_GO; \
      } \
  cs_round_t cs_round = {0, 0}; \
  for (uint cs_rank = 0; cs_rank != ~0U; cs_rank = cs_resume_next(CS_LANES(cs_scratch), cs_rank, cs_index_threads(), &cs_round)) { \
    local cs_lane_t *cs_lane = CS_LANES(cs_scratch) + cs_rank; \
    if (!(cs_lane->post & CS_GO)) \
      continue; \
    cs_own = cs_all_own + cs_rank; \
    cs_arrays = cs_all_arrays + cs_rank; \
    switch (CS_SITE(cs_lane->post)) {
#define CS_RESUMABLE_END cs_meet:; }

typedef struct {
  uint tally, turns;
} cs_round_t;

/* After a warp's lanes have had their turn: the rank to go on from, or ~0 when all are done. A warp
 * goes again, for a while, until it comes to a block barrier or polls, since its state is in the cache. */
static __attribute__((noinline)) uint cs_resume_next_warp(local cs_lane_t *lanes, uint first, uint threads, cs_round_t *round) {
  uint state = cs_warp_decide(lanes + first, min(threads - first, 32U));
  if (state == CS_TALLY_BUSY && ++round->turns % 64)
    return first;
  round->tally += state;
  if (first + 32 < threads)
    return first + 32;
  uint total = round->tally;
  round->tally = 0;
  for (uint rank = 0; rank < threads; rank++)
    cs_warp_open_barrier(lanes + rank, total);
  return total ? 0 : ~0U;
}

CS_SYNC_FUNCTION uint cs_resume_next(local cs_lane_t *lanes, uint rank, uint threads, cs_round_t *round) {
  if (rank % 32 != 31 && rank + 1 < threads)
    return rank + 1;
  return cs_resume_next_warp(lanes, rank & ~31U, threads, round);
}

#else

/* Two tallies alternate, so that one can be cleared while the other is read. */
#define CS_RESUMABLE_BEGIN \
  uint cs_rank = cs_index_rank(); \
  local cs_lane_t *cs_lane = CS_LANES(cs_scratch) + cs_rank; \
  cs_lane->post = CS_GO; \
  for (uint cs_round = 0;; cs_round ^= 1) { \
    if (!(cs_lane->post & CS_GO)) \
      goto cs_meet; \
    switch (CS_SITE(cs_lane->post)) {
#define CS_RESUMABLE_END \
  cs_meet:; \
  local cs_uint *cs_tally = (local cs_uint *)cs_scratch + cs_round; \
  if (cs_rank == 0) \
    *cs_tally = 0; \
  cs_sync_block(); \
  if (cs_rank % 32 == 0) \
    atomic_add(cs_tally, cs_warp_decide(cs_lane, min(cs_index_threads() - cs_rank, 32U))); \
  cs_sync_block(); \
  if (!*cs_tally) \
    break; \
  cs_warp_open_barrier(cs_lane, *cs_tally); \
  }

#endif
#endif

#endif
