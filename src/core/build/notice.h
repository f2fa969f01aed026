/* Tells a user at a terminal what the program is waiting for, whenever another two seconds have
 * gone into building kernels. */
#ifndef CUDASHIM_CORE_NOTICE_H
#define CUDASHIM_CORE_NOTICE_H

#include "src/core/base/log.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct {
  const char *title;
  uint64_t start;
  pthread_t thread;
  sem_t built;
  bool watching;
} cs_notice;

void cs_notice_begin(cs_notice *notice, const char *title);
void cs_notice_end(cs_notice *notice);

#endif
