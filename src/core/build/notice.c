#include "notice.h"

#include "cache.h"
#include "src/core/base/shield.h"

#include <errno.h>
#include <unistd.h>

enum { SECOND = 1000000000, PATIENCE = 2 * SECOND, LONGEST_TITLE = 100 };

/* Nanoseconds of building since the last notice. */
static _Atomic uint64_t silent;

static void *watch(void *data) {
  cs_notice *notice = data;
  uint64_t spent = silent, due = notice->start + (spent < PATIENCE ? PATIENCE - spent : 0);
  struct timespec deadline = {(time_t)(due / SECOND), (long)(due % SECOND)};
  while (sem_clockwait(&notice->built, CLOCK_MONOTONIC, &deadline) != 0) {
    if (errno == EINTR)
      continue;
    cs_say("building %.*s%s", LONGEST_TITLE, notice->title,
           cs_cache_is_on() ? " (the next run will find it in the cache)" : "");
    silent = 0;
    return NULL;
  }
  silent += cs_now() - notice->start;
  return NULL;
}

void cs_notice_begin(cs_notice *notice, const char *title) {
  *notice = (cs_notice){.title = title, .start = cs_now()};
  if (!isatty(STDERR_FILENO) || sem_init(&notice->built, 0, 0) != 0)
    return;
  cs_heritage programs = cs_heritage_set_aside();
  notice->watching = pthread_create(&notice->thread, NULL, watch, notice) == 0;
  cs_heritage_restore(&programs);
}

void cs_notice_end(cs_notice *notice) {
  if (!notice->watching)
    return;
  sem_post(&notice->built);
  pthread_join(notice->thread, NULL);
  sem_destroy(&notice->built);
}
