/* Exit handlers run newest first, so one that is added just after the compiler's first use runs
 * just before its objects are destroyed. */
#include "compiler_life.h"

#include "src/core/device/device.h"

#include <stdlib.h>

static _Atomic enum { UNUSED, PARTLY_USED, USED } state;
static atomic_bool gone;

void cs_compiler_retire(void) {
  cs_above.finish_work();
  gone = true;
}

void cs_compiler_note_build(bool complete) {
  if (state != UNUSED)
    return;
  state = complete ? USED : PARTLY_USED;
  (void)atexit(cs_compiler_retire);
}

void cs_compiler_note_wait(void) {
  if (state != PARTLY_USED)
    return;
  state = USED;
  (void)atexit(cs_compiler_retire);
}

bool cs_compiler_gone(void) { return gone; }
