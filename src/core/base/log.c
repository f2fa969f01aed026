/* Messages. Each is one line that starts with the library's name, written whole. */
#include "log.h"

#include "src/check_format.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool cs_logging(cs_log_level level) {
  static atomic_int chosen = -1;
  int known = atomic_load_explicit(&chosen, memory_order_relaxed);
  if (known < 0) {
    const char *value = getenv("CUDASHIM_LOG");
    if (!value || !*value || strcmp(value, "0") == 0)
      known = CS_LOG_OFF;
    else
      known = strcmp(value, "errors") == 0 ? CS_LOG_ERRORS : CS_LOG_CALLS;
    chosen = known;
  }
  return known >= (int)level;
}

static void print_line(const char *format, va_list arguments) {
  flockfile(stderr);
  fputs("cudashim: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
}

void cs_log(cs_log_level level, const char *format, ...) {
  if (!cs_logging(level))
    return;
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

void cs_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

void cs_tell_checker(const char *format, ...) {
  const char *path = getenv(CS_CHECK_LOG);
  FILE *log = path ? fopen(path, "ae") : NULL;
  if (!log)
    return;
  va_list arguments;
  va_start(arguments, format);
  vfprintf(log, format, arguments);
  va_end(arguments);
  fputc('\n', log);
  fclose(log);
}

/* Running short is ordinary, and the program's to report. Anything else is the driver's doing. */
void cs_cl_explain(cl_int code, const char *call) {
  bool ordinary = code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                  code == CL_INVALID_BUFFER_SIZE || code == CL_OUT_OF_RESOURCES ||
                  code == CL_INVALID_WORK_GROUP_SIZE;
  if (!ordinary || cs_logging(CS_LOG_ERRORS))
    cs_say("%s failed with OpenCL error %d", call, code);
}

uint64_t cs_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}
