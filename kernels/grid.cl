/* grid.sync() among blocks that all run at once, and the reasons why one cannot be done. */
#ifndef CUDASHIM_GRID_CL
#define CUDASHIM_GRID_CL
#include <cudashim/fence.cl>
#include <cudashim/index.cl>
#include <cudashim/status.cl>

static constant char cs_grid_reasons[4][80] = {
    "grid.sync() was reached in a launch that is not cooperative",
    "grid.sync() and grid.is_valid() are not supported in a recursive function",
    "a block's first thread ended while others waited at grid.sync()",
    "a cooperative grid's blocks did not all start: is the GPU shared?"};

CS_FUNCTION void cs_grid_refuse(global uchar *status, uint reason) {
  cs_status_explain(status, CS_LAUNCH_FAILURE, cs_grid_reasons[reason], sizeof *cs_grid_reasons);
}

/* Blocks meet at one word. Their arrivals add up to its top bit, which so changes at each meeting.
 */
#define CS_GRID_ABANDONED 1U
#define CS_GRID_LEFT 2U
#define CS_GRID_PATIENT 4U
#define CS_GRID_ARRIVAL 8U
#define CS_GRID_MET 0x80000000U
/* Reads of the word: about a millisecond's, and a minute's. */
#define CS_GRID_PATIENCE 4096
#define CS_GRID_LONG_PATIENCE (CS_GRID_PATIENCE << 16)

/* These orders cost less than a fence on each side. */
CS_FUNCTION uint cs_grid_release(volatile global uint *word, uint value) {
#if CS_PTX && CS_PTX_ARCH >= 70
  __asm__ volatile("atom.add.release.gpu.global.u32 %0, [%1], %0;"
                   : "+r"(value)
                   : "l"(word)
                   : "memory");
  return value;
#else
  cs_fence_device();
  return atomic_add(word, value);
#endif
}

CS_FUNCTION uint cs_grid_acquire(volatile global uint *word) {
  uint value;
#if CS_PTX && CS_PTX_ARCH >= 70
  __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
#else
  value = *word;
  cs_fence_device();
#endif
  return value;
}

/* A block's leader learns whether all have come. The `first` meeting, before the kernel has done
 * anything, proves that they are resident: if one runs out of patience there, all give up. */
CS_FUNCTION uint cs_grid_meet(volatile global uint *word, bool leads, bool first, bool later_block,
                              uint blocks, global uchar *status) {
  if (!leads)
    return 0;
  uint before = cs_grid_release(word, later_block ? CS_GRID_ARRIVAL
                                                  : CS_GRID_MET - CS_GRID_ARRIVAL * (blocks - 1));
  uint now, patience = before & CS_GRID_PATIENT ? CS_GRID_LONG_PATIENCE : CS_GRID_PATIENCE;
  for (uint reads = 1; now = cs_grid_acquire(word), !((now ^ before) & CS_GRID_MET); reads++) {
    if (now & (CS_GRID_ABANDONED | CS_GRID_LEFT) ||
        (reads % CS_GRID_PATIENCE == 0 && cs_status_failed(status)))
      return 0;
    if (first && reads >= patience && atomic_cmpxchg(word, now, now | CS_GRID_ABANDONED) == now &&
        now & CS_GRID_PATIENT)
      cs_grid_refuse(status, 3);
  }
  return !(now & CS_GRID_ABANDONED);
}

#define CS_GRID_MEET(word, leads, first)                                                           \
  cs_grid_meet((global uint *)(word), leads, first,                                                \
               cs_index_block(0) | cs_index_block(1) | cs_index_block(2),                          \
               cs_index_grid_size(0) * cs_index_grid_size(1) * cs_index_grid_size(2), cs_status)

CS_FUNCTION void cs_grid_leave(volatile global uint *word, bool leads) {
  if (leads)
    atomic_or(word, CS_GRID_LEFT);
}

#endif
