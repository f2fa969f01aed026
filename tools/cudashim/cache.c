/* `cudashim cache`. The runtime owns the cache, so this only asks it. */
#include "tool.h"

#include <cuda_runtime_shim.h>
#include <stdio.h>

static cudashimCacheInfo cache_info(void) {
  cudashimCacheInfo info;
  cudaError_t error = RUNTIME(cudashimCacheGetInfo)(&info);
  if (error)
    fatal("cannot read the cache: %s", RUNTIME(cudaGetErrorString)(error));
  return info;
}

int cache_command(List words) {
  const char *action = words.count ? words.strings[0] : "show";
  if (!is_one_of(action, WORDS("show", "clear", "--clear"))) {
    report("error", "cache takes show or clear, not %s", quoted(action));
    return EXIT_USAGE;
  }
  cudashimCacheInfo info = cache_info();
  const double mebibyte = 1 << 20;
  if (!info.directory) {
    puts("The kernel cache is off.");
  } else if (equal(action, "show")) {
    printf("folder   %s\nentries  %zu\nsize     %.1f MiB\nlimit    %.1f MiB\n", info.directory,
           info.entries, (double)info.bytes / mebibyte, (double)info.limit / mebibyte);
  } else {
    cudaError_t error = RUNTIME(cudashimCacheClear)();
    if (error)
      fatal("cannot clear %s: %s", info.directory, RUNTIME(cudaGetErrorString)(error));
    printf("Removed %zu entries from %s\n", info.entries, info.directory);
  }
  return 0;
}
