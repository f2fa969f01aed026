/* `cudashim selftest` is a CUDA program, tools/selftest, that was compiled when cudashim was. */
#include "tool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int selftest_command(List words) {
  const char *program = tree_path("libexec/cudashim-selftest");
  execl(program, program, words.count ? words.strings[0] : NULL, NULL);
  fatal("cannot run %s: %s", program, strerror(errno));
}
