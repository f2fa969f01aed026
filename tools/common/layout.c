/* The program is bin/NAME in its tree. Links to it, such as the toolkit's nvcc, do not matter. */
#include "layout.h"

#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *tree_path(const char *name) {
  static const char *root;
  if (!root) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
      fatal("cannot find its own file: %s", strerror(errno));
    root = folder_of(folder_of(program));
  }
  return format("%s/%s", root, name);
}

const char *toolkit_path(const char *name) {
  return tree_path(format("lib/cudashim/toolkit%s%s", *name ? "/" : "", name));
}

const char *clang_program(void) {
  const char *chosen = getenv("CUDASHIM_CLANG");
  return chosen && *chosen ? chosen : CUDASHIM_CLANG;
}

bool is_nvidia_include_folder(const char *folder) {
  return exists(format("%s/cuda_runtime_api.h", folder)) &&
         exists(format("%s/driver_types.h", folder)) &&
         !exists(format("%s/cuda_runtime_shim.h", folder));
}
