/* `cudashim exec` and `cudashim env`: every variable by which a build finds a CUDA toolkit is
 * pointed at ours. One list serves both commands. */
#include "tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Asking twice changes nothing more. */
static const char *all_first_in(const char *variable, const char *const *folders) {
  List ours = {0};
  for (; *folders; folders++) {
    if (strchr(*folders, ':'))
      fatal("%s cannot go into %s, because of the colon in its name", *folders, variable);
    list_add(&ours, *folders);
  }
  const char *old = getenv(variable), *start = join(ours, ":");
  if (!old || !*old || equal(old, start))
    return start;
  return starts_with(old, format("%s:", start)) ? old : format("%s:%s", start, old);
}

static const char *first_in(const char *variable, const char *folder) {
  return all_first_in(variable, WORDS(folder));
}

/* Names and values, in turn. */
static List settings(void) {
  static const char *const roots[] = {
      "CUDA_HOME",     "CUDA_PATH",         "CUDA_ROOT",        "CUDA_DIR", "CUDA_INSTALL_PATH",
      "CUDA_BIN_PATH", "CUDA_TOOLKIT_ROOT", "CUDAToolkit_ROOT", "CUDAPATH", "CUDA_TOOLKIT_PATH"};
  List all = {0};
  for (size_t i = 0; i < COUNT_OF(roots); i++)
    ADD(&all, roots[i], toolkit_path(""));
  ADD(&all, "CUDACXX", toolkit_path("bin/nvcc"));
  const char *path = first_in("PATH", toolkit_path("bin")), *spare = toolkit_path("spare-bin");
  /* The machine's own nvidia-smi does more than ours, and so comes first. */
  ADD(&all, "PATH", list_has(split(path, ":"), spare) ? path : format("%s:%s", path, spare));
  ADD(&all, "CMAKE_PREFIX_PATH", first_in("CMAKE_PREFIX_PATH", toolkit_path("")));
  /* The host compiler may be run directly, and NVIDIA's files may be on its default paths. */
  ADD(&all, "C_INCLUDE_PATH", first_in("C_INCLUDE_PATH", toolkit_path("default-include")));
  ADD(&all, "CPLUS_INCLUDE_PATH", first_in("CPLUS_INCLUDE_PATH", toolkit_path("default-include")));
  ADD(&all, "LIBRARY_PATH",
      all_first_in("LIBRARY_PATH", WORDS(toolkit_path("lib"), toolkit_path("unprovided"))));
  ADD(&all, "LD_RUN_PATH", first_in("LD_RUN_PATH", tree_path("lib")));
  ADD(&all, "LD_LIBRARY_PATH",
      all_first_in("LD_LIBRARY_PATH", WORDS(tree_path("lib"), toolkit_path("compat"))));
  ADD(&all, "PYTHONPATH", first_in("PYTHONPATH", tree_path("share/cudashim/python")));
  const char *search = getenv("CPATH");
  List folders = split(search, ":"), kept = {0};
  for (size_t i = 0; i < folders.count; i++)
    if (!is_nvidia_include_folder(folders.strings[i]))
      list_add(&kept, folders.strings[i]);
  if (kept.count < folders.count) {
    /* CPATH is searched before all those, so NVIDIA's folders leave it. */
    ADD(&all, "CPATH", join(kept, ":"));
  }
  /* CMake keeps this for later builds, which need not run under cudashim. */
  const char *toolchain = getenv("CMAKE_TOOLCHAIN_FILE");
  if (!toolchain || !*toolchain || ends_with(toolchain, "/cudashim/toolchain.cmake"))
    ADD(&all, "CMAKE_TOOLCHAIN_FILE", tree_path("lib/cmake/cudashim/toolchain.cmake"));
  return all;
}

int env_command(List words) {
  (void)words;
  List all = settings();
  for (size_t i = 0; i < all.count; i += 2)
    printf("export %s=%s\n", all.strings[i], quoted(all.strings[i + 1]));
  return 0;
}

int exec_command(List words) {
  List all = settings();
  for (size_t i = 0; i < all.count; i += 2)
    setenv(all.strings[i], all.strings[i + 1], 1);
  execvp(words.strings[0], (char *const *)words.strings);
  int error = errno;
  report("error", "cannot run %s: %s", words.strings[0], strerror(error));
  return error == ENOENT ? 127 : 126;
}
