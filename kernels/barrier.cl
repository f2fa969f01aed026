/* PTX's barriers by number and its mbarrier, on a device without them. Neither waits here: the
 * caller polls, and yields while it does. */
#ifndef CUDASHIM_BARRIER_CL
#define CUDASHIM_BARRIER_CL
#include <cudashim/native.cl>

/* The first operand is the barrier's shared address. */
#define CS_OPERANDS ulong cs_local_shift, uint *out, const uint *in
#define CS_BARRIER_WORDS ((volatile local uint *)CS_SHARED(uint, in[0]))
#define cs_barrier_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* A barrier by number is one word. From the lowest bit: the warps that have arrived (6 bits), their
 * votes (11), the votes when it last opened (11), and how often it has opened (4). A warp arrives
 * with the barrier's thread count and its votes, and gets that last number. */
CS_FUNCTION void cs_barrier_arrive_warp(CS_OPERANDS) {
  cs_barrier_fence();
  uint seen = 0, old;
  do {
    old = seen;
    uint sum = old + 1 + (in[2] << 6);
    uint opened = ((old >> 28) + 1) << 28 | (sum >> 6 & 0x7ff) << 17;
    seen = atomic_cmpxchg(CS_BARRIER_WORDS, old, (sum & 63) * 32 >= in[1] ? opened : sum);
  } while (seen != old);
  out[0] = old >> 28;
}

/* Whether it has opened since, and with how many votes. */
CS_FUNCTION void cs_barrier_opened(CS_OPERANDS) {
  uint word = atomic_or(CS_BARRIER_WORDS, 0);
  cs_barrier_fence();
  out[0] = word >> 28 != in[1];
  out[1] = word >> 17 & 0x7ff;
}

/* An mbarrier's first word is its phase, in the top bit, and the arrivals that are still due. Its
 * second is how many each phase expects. A token is the first word as an arrival found it. */
#define CS_PHASE 0x80000000U

CS_FUNCTION void cs_barrier_init(CS_OPERANDS) { CS_BARRIER_WORDS[0] = CS_BARRIER_WORDS[1] = in[1]; }

CS_FUNCTION void cs_barrier_arrive(CS_OPERANDS, bool drops) {
  volatile local uint *words = CS_BARRIER_WORDS;
  if (drops)
    atomic_sub(words + 1, in[1]);
  cs_barrier_fence();
  out[0] = atomic_sub(words, in[1]), out[1] = 0;
  if ((out[0] & ~CS_PHASE) == in[1])
    atomic_add(words, atomic_or(words + 1, 0) + CS_PHASE);
}

CS_FUNCTION void cs_barrier_test(CS_OPERANDS, bool by_parity) {
  out[0] = atomic_or(CS_BARRIER_WORDS, 0) >> 31 != (by_parity ? in[1] & 1 : in[1] >> 31);
  cs_barrier_fence();
}

CS_FUNCTION void cs_barrier_pending(CS_OPERANDS) { out[0] = in[0] & ~CS_PHASE; }

/* The barrier must not open before the thread's copies are done. */
CS_FUNCTION void cs_barrier_after_copies(CS_OPERANDS, bool arrives) {
  CS_EITHER(CS_HAS_ASYNC, __asm__ volatile("cp.async.wait_all;" : : : "memory"), );
  uint arrival[] = {in[0], 1}, token[2];
  if (arrives)
    cs_barrier_arrive(cs_local_shift, token, arrival, false);
}

#endif
