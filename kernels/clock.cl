/* clock64. OpenCL has no clock, so where the hardware's cannot be reached a thread's own count of
 * its calls stands in. That still only goes forward, so a loop that waits for it ends. */
#ifndef CUDASHIM_CLOCK_CL
#define CUDASHIM_CLOCK_CL
#include <cudashim/base.cl>

CS_FUNCTION ulong cs_clock_read(ulong *ticks) {
#if CS_PTX
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(*ticks) : : "memory");
#elif defined(__x86_64__)
  *ticks = __builtin_readcyclecounter();
#else
  *ticks += 64;
#endif
  return *ticks;
}

/* CUDA lets a sleep be as short as zero. A real one keeps threads that poll from crowding memory.
 */
CS_FUNCTION void cs_clock_sleep(uint nanoseconds) {
#if CS_PTX && CS_PTX_ARCH >= 70
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
#endif
}

/* PTX's %globaltimer, which is the same on every multiprocessor. */
CS_FUNCTION ulong cs_clock_timer(ulong *ticks) {
#if CS_PTX
  ulong nanoseconds;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds) : : "memory");
  return nanoseconds;
#else
  return cs_clock_read(ticks);
#endif
}

#endif
