/* The C library's rand() and random() share one state, which can be swapped for another. */
#include "random.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int depth;
static char *programs_state;

void cs_random_set_aside(void) {
  static int32_t own_state[32];
  pthread_mutex_lock(&lock);
  if (depth++ == 0)
    programs_state = initstate(1, (char *)own_state, sizeof own_state);
  pthread_mutex_unlock(&lock);
}

void cs_random_restore(void) {
  pthread_mutex_lock(&lock);
  if (--depth == 0)
    setstate(programs_state);
  pthread_mutex_unlock(&lock);
}
