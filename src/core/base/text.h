/* Text that is built in a memory stream. */
#ifndef CUDASHIM_CORE_TEXT_H
#define CUDASHIM_CORE_TEXT_H

#include "log.h"

#include <stdio.h>
#include <stdlib.h>

/* Closes a memory stream. If anything went wrong, its text is freed and null. */
static inline cudaError_t cs_close_text(FILE *out, char **text, cudaError_t error) {
  bool failed = ferror(out);
  if ((fclose(out) != 0 || failed) && !error)
    error = cudaErrorMemoryAllocation;
  if (error) {
    free(*text);
    *text = NULL;
  }
  return error;
}

#endif
