/* A driver lives in the program's process, and CUDA's leaves that process as it finds it. These
 * keep the two apart while a driver starts or compiles. */
#ifndef CUDASHIM_CORE_SHIELD_H
#define CUDASHIM_CORE_SHIELD_H

#include "log.h"

#include <signal.h>

/* What a new thread takes over from the one that starts it. */
typedef struct {
  sigset_t signals;
  uint64_t floating_point;
} cs_heritage;

/* Threads that start between these take none of the program's signals, round to nearest and never
 * trap on arithmetic. */
cs_heritage cs_heritage_set_aside(void);
void cs_heritage_restore(const cs_heritage *programs);

/* Each calls `work` on the calling thread, with a stack that is large enough for a compiler and
 * with no traps, and then takes down the signal handlers that it put up. The first is for work that
 * may start threads or call rand(). */
typedef cudaError_t cs_driver_work(void *data);
cudaError_t cs_shield_start(cs_driver_work *work, void *data);
cudaError_t cs_shield_build(cs_driver_work *work, void *data);

#endif
