/* The frame of a kernel that runs a list of launches, which src/core/kernel/fusion.c fills with a
 * case for each of their kernels. It follows those kernels' text. */
#ifndef CUDASHIM_FUSED_CL
#define CUDASHIM_FUSED_CL
#ifdef CS_FUSED_WORDS

typedef struct {
  ulong words[CS_FUSED_WORDS];
} cs_launch_list;

// clang-format off
#define CS_WORD_AS(T, word) ((union { ulong bits; T value; }){word}).value
// clang-format on
#define CS_WORD_AS_PAIR(word)                                                                      \
  (global uchar *)(CS_NULL_BUFFERS ? 0 : word), (long)(CS_NULL_BUFFERS ? word : 0)

/* The word at `meeting` counts the blocks' arrivals, and `goal` is where it will then stand. */
CS_FUNCTION void cs_fused_meet(ulong meeting, uint *goal) {
  barrier(CLK_GLOBAL_MEM_FENCE);
#if CS_PTX && CS_PTX_ARCH >= 70
  if (!meeting)
    return;
  *goal += get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  if (cs_index_rank() == 0) {
    __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(meeting) : "memory");
    for (uint seen = 0; seen < *goal;)
      __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                       : "=r"(seen)
                       : "l"(meeting)
                       : "memory");
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

#define CS_FUSED_BEGIN                                                                             \
  CS_KERNEL void cs_fused(cs_launch_list list, uint used, ulong meeting) {                         \
    for (uint at = 0, goal = 0; at < used; cs_fused_meet(meeting, &goal))                          \
      switch ((uint)list.words[at]) {
#define CS_FUSED_END                                                                               \
  }                                                                                                \
  }

#endif
#endif
