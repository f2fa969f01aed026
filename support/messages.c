#include "messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void report_list(const char *level, const char *pattern, va_list arguments) {
  fprintf(stderr, "%s: %s: ", program_name, level);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
}

void report(const char *level, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_list(level, pattern, arguments);
  va_end(arguments);
}

void fatal(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_list("error", pattern, arguments);
  va_end(arguments);
  exit(1);
}
