/* A CCCL that is newer than the distribution's comes before every other folder of ours, so that
 * Thrust, CUB and libcu++ are all of one release. */
#include "driver.h"

#include <limits.h>
#include <stdlib.h>

/* `root` is a checkout, a prefix, or the folder of the headers. One that is part of NVIDIA's
 * toolkit counts only if it was named. */
static List folders_under(const char *root, bool named) {
  List found = {0};
  if (exists(format("%s/libcudacxx/include/nv/target", root)))
    ADD(&found, format("%s/libcudacxx/include", root), format("%s/cub", root),
        format("%s/thrust", root));
  for (const char *const *inner = WORDS("/include/cccl", "/include", ""); *inner && !found.count;
       inner++) {
    char folder[PATH_MAX];
    if (realpath(format("%s%s", root, *inner), folder) &&
        exists(format("%s/cuda/version", folder)) && !is_nvidia_include_folder(folder) &&
        (named || !is_nvidia_include_folder(folder_of(folder))))
      list_add(&found, format("%s", folder));
  }
  return found;
}

static bool is_part_of_cccl(const char *folder) {
  for (const char *const *file = WORDS("thrust/version.h", "cub/version.cuh", "cuda/std/cstddef");
       *file; file++)
    if (exists(format("%s/%s", folder, *file)))
      return !is_nvidia_include_folder(folder) && !same_file(folder, "/usr/include");
  return false;
}

List cccl_folders(const request *job) {
  List found = {0};
  for (size_t i = 0; i < job->system_includes.count; i++)
    if (is_part_of_cccl(job->system_includes.strings[i]))
      list_add(&found, job->system_includes.strings[i]);
  const char *named = getenv("CUDASHIM_CCCL"), *data = getenv("XDG_DATA_HOME"),
             *home = getenv("HOME");
  if (found.count || (named && equal(named, "system")))
    return found;
  if (named && *named) {
    found = folders_under(named, true);
    if (!found.count)
      fatal("CUDASHIM_CCCL names %s, which holds no CCCL of release 2.3 or later", named);
    return found;
  }
  found = folders_under(format("%s/cudashim/cccl",
                               data && *data ? data : format("%s/.local/share", home ? home : "")),
                        false);
  return found.count ? found : folders_under("/usr/local/include/cccl", false);
}
