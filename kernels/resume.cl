/* The frame of a kernel whose threads wait for each other in any but the simplest way. The kernel
 * picks one of its forms by defining CS_ROUTE. turns.cl, waves.cl and subgroup.cl have more.
 *
 * _direct:  no frame. Each wait is a native or plain operation from sync.cl.
 * _meeting: the resumable route. The body sits in a loop. A thread that has to wait posts what it
 *           waits for, notes its site and jumps to the loop's end. There the whole block meets at
 *           the same two OpenCL barriers, and between them warp.cl decides which threads go on.
 * _serial:  the same, but one work-item runs every thread in turn and there is no OpenCL barrier.
 *           What a thread keeps across a wait, and its arrays, lie in a row of structs.
 * _folded:  between those two. Each of CS_ITEMS work-items runs several threads. */
#ifndef CUDASHIM_RESUME_CL
#define CUDASHIM_RESUME_CL
#include <cudashim/warp.cl>

#ifndef CS_SERIAL_BLOCKS
#define CS_SERIAL_BLOCKS 0
#endif

/* For a block that reaches every wait together, and for one that may not. */
#if CS_NATIVE_WARPS
#define CS_ROUTE_TOGETHER _direct
#define CS_ROUTE_APART _direct
#elif CS_SERIAL_BLOCKS
#define CS_ROUTE_TOGETHER _serial
#define CS_ROUTE_APART _serial
#elif defined(CS_FOLDED)
#define CS_ROUTE_TOGETHER _folded
#define CS_ROUTE_APART _folded
#else
#define CS_ROUTE_TOGETHER _direct
#define CS_ROUTE_APART _meeting
#endif

/* A kernel may open with waits that the whole block reaches together. On these routes that part is
 * _direct, and the frame holds only the rest, which then takes fewer registers and rounds. */
#if defined(CS_TURNS) || defined(CS_RESUMABLE)
#define CS_PLAIN_OPENING 1
#define CS_GO_TO_IN_OPENING(label, number) goto label;
#else
#define CS_PLAIN_OPENING 0
#define CS_GO_TO_IN_OPENING CS_GO_TO
#endif

/* The kernel declares what each thread keeps between these, and names it after CS_OWN or CS_ARRAY.
 */
#if CS_SERIAL_BLOCKS || defined(CS_FOLDED)
#define CS_OWN_BEGIN                                                                               \
  struct cs_own_t {                                                                                \
    uint cs_index[3];
#define CS_OWN_END                                                                                 \
  }                                                                                                \
  ;                                                                                                \
  __private struct cs_own_t *cs_own;
#define CS_UNSET
#define CS_OWN cs_own->
#define CS_ARRAYS_BEGIN                                                                            \
  struct cs_arrays_t {                                                                             \
    uchar cs_never_empty;
#define CS_ARRAYS_END                                                                              \
  }                                                                                                \
  ;                                                                                                \
  __private struct cs_arrays_t *cs_arrays;
#define CS_ARRAY cs_arrays->
#else
#define CS_OWN_BEGIN
#define CS_OWN_END
#define CS_UNSET = 0
#define CS_OWN
#define CS_ARRAYS_BEGIN
#define CS_ARRAYS_END
#define CS_ARRAY
#endif

#define CS_BEGIN CS_ROUTED(CS_BEGIN)()
/* `search` jumps to the thread's site by halving. A switch would be an indirect jump, which takes a
 * CPU several times as long. Site 0 is the start. */
#define CS_RESUME(search) CS_ROUTED(CS_RESUME)(search)
#define CS_BEFORE(site) (CS_ROUTED(CS_POST)() < site << 10)
#define CS_POST_AT(site, kind, b, c)                                                               \
  (site << 10 | kind | (kind >= CS_SHUFFLE_IDX ? cs_sync_source(kind, cs_rank & 31, b, c) << 5 : 0))
#define CS_WAIT(site, kind, mask, value, b, c) CS_ROUTED(CS_WAIT)(site, kind, mask, value, b, c)
/* A wait that covers up the program's data race, which a checker should see. */
#ifdef CS_CHECKING
#define CS_WAIT_UNLESS_CHECKING(site, kind, mask, value, b, c) cs_site##site :;
#else
#define CS_WAIT_UNLESS_CHECKING CS_WAIT
#endif
/* After a yield: whether to end the thread, since whoever it waits for may have failed. Few yields
 * look, so that a GPU's threads do not all queue for one word. */
#define CS_GIVES_UP                                                                                \
  (++CS_OWN cs_yields % 64 == 0 && CS_ROUTED(CS_AGREED)(cs_status_failed(cs_status)))
#define CS_REGROUP CS_ROUTED(CS_REGROUP)()
#define CS_RESULT CS_ROUTED(CS_RESULT)()
#define CS_EXIT CS_ROUTED(CS_EXIT)()
#define CS_END CS_ROUTED(CS_END)()

#define CS_BEGIN_direct() uint cs_result, cs_turn = 0;
#define CS_RESUME_direct(search)
#define CS_WAIT_direct(site, kind, mask, value, b, c)                                              \
  cs_result = CS_TOGETHER(kind, mask, value, b, c);
#if CS_NATIVE_WARPS
#define CS_AGREED_direct(vote) vote
#else
#define CS_AGREED_direct(vote) CS_TOGETHER(CS_COUNT, 0, vote, 0, 0)
#endif
#define CS_REGROUP_direct()
#define CS_RESULT_direct() cs_result
#define CS_EXIT_direct() return;
#define CS_END_direct()

#define CS_BEGIN_meeting()                                                                         \
  uint cs_rank = cs_index_rank();                                                                  \
  local cs_lane_t *cs_lane = CS_LANES(cs_scratch) + cs_rank;                                       \
  cs_lane->post = CS_GO;                                                                           \
  for (uint cs_round = 0;; cs_round ^= 1) {                                                        \
    if (!(cs_lane->post & CS_GO))                                                                  \
      goto cs_meet;
#define CS_POST_meeting() cs_lane->post
#define CS_RESUME_meeting(search) search cs_site0 :;
#define CS_WAIT_meeting(site, kind, lanes, operand, b, c)                                          \
  cs_lane->post = CS_POST_AT(site, kind, b, c);                                                    \
  cs_lane->mask = lanes;                                                                           \
  cs_lane->value = operand;                                                                        \
  goto cs_meet;                                                                                    \
  cs_site##site :;
#define CS_AGREED_meeting(vote) vote
#define CS_REGROUP_meeting()
#define CS_RESULT_meeting() cs_lane->mask
#define CS_EXIT_meeting()                                                                          \
  cs_lane->post = CS_DONE;                                                                         \
  goto cs_meet;
#define CS_END_meeting()                                                                           \
  cs_meet:;                                                                                        \
  uint cs_tally =                                                                                  \
      cs_resume_meet(cs_scratch, cs_round, cs_rank, cs_index_threads(), cs_index_threads());       \
  if (!cs_tally)                                                                                   \
    break;                                                                                         \
  cs_warp_open_barrier(cs_lane, cs_tally);                                                         \
  }
#define cs_index_thread_meeting cs_index_thread_direct
#define cs_index_block_size_meeting cs_index_block_size_direct
#define cs_index_in_grid_meeting cs_index_in_grid_direct

#define CS_EACH_OWN_THREAD                                                                         \
  for (uint cs_rank = get_local_id(0); cs_rank < cs_index_threads(); cs_rank += CS_ITEMS)
#define CS_FOLDS ((CS_BLOCK_X * CS_BLOCK_Y * CS_BLOCK_Z - 1) / CS_ITEMS + 1)
#define CS_BEGIN_folded()                                                                          \
  struct cs_own_t cs_all_own[CS_FOLDS];                                                            \
  struct cs_arrays_t cs_all_arrays[CS_FOLDS];                                                      \
  CS_EACH_OWN_THREAD CS_LANES(cs_scratch)[cs_rank].post = CS_GO;                                   \
  for (uint cs_round = 0;; cs_round ^= 1) {                                                        \
    CS_EACH_OWN_THREAD {                                                                           \
      local cs_lane_t *cs_lane = CS_LANES(cs_scratch) + cs_rank;                                   \
      if (!(cs_lane->post & CS_GO))                                                                \
        continue;                                                                                  \
      cs_own = cs_all_own + cs_rank / CS_ITEMS;                                                    \
      cs_arrays = cs_all_arrays + cs_rank / CS_ITEMS;
#define CS_POST_folded CS_POST_meeting
#define CS_RESUME_folded CS_RESUME_meeting
#define CS_WAIT_folded CS_WAIT_meeting
#define CS_REGROUP_folded()
#define CS_AGREED_folded(vote) vote
#define CS_RESULT_folded CS_RESULT_meeting
#define CS_EXIT_folded CS_EXIT_meeting
#define CS_END_folded()                                                                            \
  cs_meet:;                                                                                        \
  }                                                                                                \
  uint cs_tally =                                                                                  \
      cs_resume_meet(cs_scratch, cs_round, get_local_id(0), CS_ITEMS, cs_index_threads());         \
  if (!cs_tally)                                                                                   \
    break;                                                                                         \
  CS_EACH_OWN_THREAD cs_warp_open_barrier(CS_LANES(cs_scratch) + cs_rank, cs_tally);               \
  }
#define cs_index_thread_folded(axis) cs_index_of_rank(axis, cs_rank)
#define cs_index_block_size_folded cs_index_block_size_direct
#define cs_index_in_grid_folded cs_index_in_grid_serial

#if !CS_NATIVE_WARPS
/* Returns the block's tally. Two alternate, so that one can be cleared while the other is read. */
CS_SYNC_FUNCTION uint cs_resume_meet(local uint4 *scratch, uint round, uint item, uint items,
                                     uint threads) {
  volatile local uint *tally = (volatile local uint *)scratch + round;
  if (item == 0)
    *tally = 0;
  cs_sync_block();
  for (uint rank = item; rank < threads; rank += items)
    if (rank % 32 == 0)
      atomic_add(tally, cs_warp_decide(CS_LANES(scratch) + rank, min(threads - rank, 32U)));
  cs_sync_block();
  return *tally;
}
#endif

#if CS_SERIAL_BLOCKS

/* The rows have room for a class of blocks, since PoCL 7 miscompiles an array of run-time size. */
#ifndef CS_MOST_THREADS
#define CS_MOST_THREADS 1024
#endif
#define CS_BEGIN_serial()                                                                          \
  struct cs_own_t cs_all_own[CS_MOST_THREADS];                                                     \
  struct cs_arrays_t cs_all_arrays[CS_MOST_THREADS];                                               \
  for (uint z = 0, rank = 0; z < cs_shape.z; z++)                                                  \
    for (uint y = 0; y < cs_shape.y; y++)                                                          \
      for (uint x = 0; x < cs_shape.x; x++, rank++) {                                              \
        cs_own = cs_all_own + rank;                                                                \
        cs_own->cs_index[0] = x, cs_own->cs_index[1] = y, cs_own->cs_index[2] = z;                 \
        CS_LANES(cs_scratch)[rank].post = CS_GO;                                                   \
      }                                                                                            \
  cs_round_t cs_round = {0, 0, false};                                                             \
  for (uint cs_rank = 0; cs_rank != ~0U;                                                           \
       cs_rank = cs_resume_next(CS_LANES(cs_scratch), cs_rank, cs_index_threads(), &cs_round)) {   \
    local cs_lane_t *cs_lane = CS_LANES(cs_scratch) + cs_rank;                                     \
    if (!(cs_lane->post & CS_GO))                                                                  \
      continue;                                                                                    \
    cs_own = cs_all_own + cs_rank;                                                                 \
    cs_arrays = cs_all_arrays + cs_rank;
#define CS_POST_serial CS_POST_meeting
#define CS_RESUME_serial CS_RESUME_meeting
#define CS_WAIT_serial CS_WAIT_meeting
#define CS_AGREED_serial(vote) vote
#define CS_REGROUP_serial()
#define CS_RESULT_serial CS_RESULT_meeting
#define CS_EXIT_serial CS_EXIT_meeting
#define CS_END_serial()                                                                            \
  cs_meet:;                                                                                        \
  }
#define cs_index_thread_serial(axis) cs_own->cs_index[axis]
#define cs_index_block_size_serial(axis) cs_shape.s##axis

typedef struct {
  uint tally, turns;
  bool after_barrier;
} cs_round_t;

/* After a warp's lanes have had their turn: the rank to go on from, or ~0 when all are done. A warp
 * goes again, for a while, until it comes to a block barrier or polls, since its state is in the
 * cache. But just after a barrier each warp gets one turn: many block reductions read their result
 * there, with no barrier before the next one overwrites it. */
static __attribute__((noinline)) uint cs_resume_next_warp(local cs_lane_t *lanes, uint first,
                                                          uint threads, cs_round_t *round) {
  uint state = cs_warp_decide(lanes + first, min(threads - first, 32U));
  if (state == CS_TALLY_BUSY && !round->after_barrier && ++round->turns % 64)
    return first;
  round->tally += state;
  if (first + 32 < threads)
    return first + 32;
  uint total = round->tally;
  round->tally = 0;
  round->after_barrier = total < CS_TALLY_BUSY;
  for (uint rank = 0; rank < threads; rank++)
    cs_warp_open_barrier(lanes + rank, total);
  return total ? 0 : ~0U;
}

CS_SYNC_FUNCTION uint cs_resume_next(local cs_lane_t *lanes, uint rank, uint threads,
                                     cs_round_t *round) {
  if (rank % 32 != 31 && rank + 1 < threads)
    return rank + 1;
  return cs_resume_next_warp(lanes, rank & ~31U, threads, round);
}

#endif

#endif
