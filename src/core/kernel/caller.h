/* An OpenCL kernel takes whole buffers, and a CUDA pointer may point anywhere in one. So a
 * hand-written kernel is called through a generated one, cs_call_NAME, that takes a buffer and an
 * offset for each pointer, as translated kernels do. From there on the two kinds share the launch
 * path, graphs and the cache. */
#ifndef CUDASHIM_CORE_CALLER_H
#define CUDASHIM_CORE_CALLER_H

#include <stdio.h>

typedef struct {
  const char *name;
  char **parameters; /* lines of its signature */
  unsigned count;
} cs_callee;

/* Writes the program's source, with the caller round it. */
void cs_write_with_caller(FILE *out, const char *source, const cs_callee *kernel);

#endif
