/* One use of cudashim-cc. All compiling at run time is done in that child process, so this library
 * needs no LLVM, a compiler that crashes takes nothing with it, and threads share no state. */
#ifndef CUDASHIM_JIT_JOB_H
#define CUDASHIM_JIT_JOB_H

#include "src/core/base/log.h"

#include <limits.h>
#include <string.h>

/* On the heap, with a NUL after the bytes. All zeros is empty. */
typedef struct {
  char *data;
  size_t size;
} cs_bytes;

bool cs_bytes_append(cs_bytes *to, const void *bytes, size_t size);
CS_PRINTF(2) void cs_bytes_print(cs_bytes *to, const char *format, ...);
void cs_bytes_free(cs_bytes *bytes);
/* False, with errno set, if the file cannot be read. */
bool cs_bytes_read(cs_bytes *to, const char *path);

/* Defines the pair of functions by which an API hands out a result: one gives its size, and one
 * copies it. `bytes` may use `handle`; a text's size counts its NUL. */
#define CS_GETTERS(Result, Handle, name, Buffer, bytes, is_text, bad_handle, bad_argument)         \
  Result name##Size(Handle handle, size_t *size) {                                                 \
    if (!handle)                                                                                   \
      return bad_handle;                                                                           \
    if (size)                                                                                      \
      *size = (bytes).size + (is_text);                                                            \
    return size ? 0 : (bad_argument);                                                              \
  }                                                                                                \
  Result name(Handle handle, Buffer to) {                                                          \
    if (!handle)                                                                                   \
      return bad_handle;                                                                           \
    if (to)                                                                                        \
      memcpy(to, (bytes).data ? (bytes).data : "", (bytes).size + (is_text));                      \
    return to || !(bytes).size ? 0 : (bad_argument);                                               \
  }

/* Starts as {0}. A step that fails is remembered, and cs_job_run reports it. */
typedef struct {
  char folder[PATH_MAX];
  bool has_folder;
  cs_bytes words; /* each with its NUL */
  int error;
} cs_job;

CS_PRINTF(2) void cs_job_word(cs_job *job, const char *format, ...);
/* Makes it at the first call. */
const char *cs_job_folder(cs_job *job);
/* Writes a file in the job's folder. `name` has no slash. */
void cs_job_file(cs_job *job, const char *name, const void *bytes, size_t size);
/* Gives the compiler's output, adds its messages to the log, and ends the job. The error is
 * cudaErrorInvalidSource if the compiler refused its input. */
cudaError_t cs_job_run(cs_job *job, cs_bytes *output, cs_bytes *log);
void cs_job_end(cs_job *job);

#endif
