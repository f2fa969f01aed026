#ifndef CUDASHIM_CORE_FOLDERS_H
#define CUDASHIM_CORE_FOLDERS_H

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Makes a folder and those above it, for this user alone. A failure shows when it is used. */
static inline void cs_make_folders(const char *folder) {
  char path[PATH_MAX + 1];
  snprintf(path, sizeof path, "%s/", folder);
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(path, 0700);
  }
}

#endif
