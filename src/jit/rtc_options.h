/* NVRTC's options, as cudashim-cc's. */
#ifndef CUDASHIM_JIT_RTC_OPTIONS_H
#define CUDASHIM_JIT_RTC_OPTIONS_H

#include "job.h"

typedef struct {
  /* Directives that go between the prelude and the source. As options, each set of them would need
   * a precompiled prelude of its own. */
  cs_bytes preamble;
  bool wants_cubin, is_relocatable, wants_lto, default_device;
} cs_rtc_options;

/* False, with a line in the log, if one is refused. */
bool cs_rtc_take_options(cs_rtc_options *result, cs_job *job, int count, const char *const *words,
                         cs_bytes *log);

#endif
