/* Other programs, and the files that they leave.
 *
 * A program is started from an argument vector, never through a shell. However this one ends, short
 * of SIGKILL, its children are stopped and its scratch folder and unfinished outputs are removed.
 */
#ifndef TOOLS_COMMON_PROCESS_H
#define TOOLS_COMMON_PROCESS_H

#include "support/strings.h"

#include <sys/types.h>

typedef struct {
  List argv;
  const char *out, *err; /* files for its two streams; null leaves a stream as it is */
  int input;             /* a descriptor that it gets under the same number, or 0 */
} process;

pid_t start_process(process what);
/* The exit status, or 128 plus the signal. */
int finish_process(pid_t child);
void stop_process(pid_t child);
/* Runs it to its end, and gives what it wrote to both streams. */
const char *process_output(List argv, int *status);

/* Looks in PATH unless the name has a slash. Null if there is no such program. */
const char *find_program(const char *name);

/* The first call makes the scratch folder, which becomes the children's TMPDIR. */
const char *scratch_path(const char *name);

/* The file is removed at exit, unless another is named first. Null names none. */
void set_unfinished(const char *path);
/* Moves a finished file to where the user wants it, so that a part of it is never seen there. */
void deliver(const char *from, const char *to);

#endif
