/* `cudashim cache`. The runtime owns the cache, so this only asks it. */
#include "tool.h"

#include <cuda_runtime_shim.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static cudashimCacheInfo cache_info(void) {
  cudashimCacheInfo info;
  cudaError_t error = RUNTIME(cudashimCacheGetInfo)(&info);
  if (error)
    fatal("cannot read the cache: %s", RUNTIME(cudaGetErrorString)(error));
  return info;
}

/* Leaves in `kernels` how many it has built. */
static int fill_part(const contents *files, size_t count, unsigned part, unsigned parts,
                     unsigned *kernels) {
  for (size_t i = 0; i < count; i++) {
    unsigned built;
    cudaError_t error =
        RUNTIME(cudashimCacheFill)(files[i].bytes, files[i].size, part, parts, &built);
    if (error == cudaErrorNotSupported && part)
      return 1;
    if (error == cudaErrorNotSupported)
      fatal("cache fill needs a CPU device, and the cache on. On a GPU, run the program once");
    if (error)
      fatal("cannot fill the cache: %s", RUNTIME(cudaGetErrorString)(error));
    *kernels += built;
  }
  return 0;
}

/* A driver builds one kernel at a time, so each core gets a process. */
static int fill(List words) {
  size_t count = words.count - 1;
  contents *files = NEW(contents, count);
  for (size_t i = 0; i < count; i++)
    files[i] = read_whole(words.strings[i + 1], SSIZE_MAX);
  cpu_set_t cores;
  unsigned parts = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores), total = 0;
  unsigned *kernels = mmap(NULL, parts * sizeof *kernels, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (unsigned part = 0; part < parts; part++) {
    pid_t child = kernels == MAP_FAILED ? -1 : fork();
    if (child < 0)
      fatal("cannot start a process: %s", strerror(errno));
    if (!child)
      exit(fill_part(files, count, part, parts, &kernels[part]));
  }
  bool failed = false;
  for (int status; wait(&status) > 0;)
    failed |= status != 0;
  for (unsigned part = 0; part < parts; part++)
    total += kernels[part];
  if (!failed && !total)
    fatal("no kernel was found. Name programs or libraries that cudashim-cc built");
  if (!failed)
    printf("Built %u kernel%s\n", total, total == 1 ? "" : "s");
  return failed;
}

int cache_command(List words) {
  const char *action = words.count ? words.strings[0] : "show";
  if (equal(action, "fill") && words.count > 1)
    return fill(words);
  if (words.count > 1 || !is_one_of(action, WORDS("show", "clear", "--clear"))) {
    report("error", "cache takes show, clear, or fill and some files, not %s",
           quoted(join(words, " ")));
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
