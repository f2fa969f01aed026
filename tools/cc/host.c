/* C and C++ files go to the host compiler, as with nvcc. The search for headers is also set up
 * here, for every language: the user's folders, then ours, then the system's. A folder that holds
 * NVIDIA's headers is moved to the very end, since it may hold other things too. */
#include "driver.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const char *host_compiler(const request *job, bool is_c) {
  const char *name = is_c ? "gcc" : "g++", *chosen = job->host_compiler;
  if (!chosen || !*chosen)
    return find_program(name) ? name : clang_program();
  if (is_folder(chosen))
    return format("%s/%s", chosen, name);
  return chosen;
}

static void add_folders(List *argv, const char *flag, List folders) {
  for (size_t i = 0; i < folders.count; i++) {
    const char *folder = folders.strings[i];
    if (is_nvidia_include_folder(folder))
      ADD(argv, "-idirafter", folder);
    else if (flag)
      ADD(argv, flag, folder);
  }
}

void add_preprocessor_flags(const request *job, List *argv) {
  add_folders(argv, "-I", job->includes);
  add_folders(argv, "-isystem", cccl_folders(job));
  ADD(argv, "-isystem", toolkit_path("include"));
  add_folders(argv, "-isystem", job->system_includes);
  /* A folder that is also named as a system one loses its place among the user's. */
  add_folders(argv, NULL, split(getenv("CPATH"), ":"));
  for (size_t i = 0; i < job->host_flags.count; i++)
    if (starts_with(job->host_flags.strings[i], "-I"))
      add_folders(argv, NULL, split(job->host_flags.strings[i] + 2, ""));

  ADD(argv, "-D__NVCC__", "-D__CUDASHIM__", format("-D__CUDACC_VER_MAJOR__=%d", CUDA_MAJOR),
      format("-D__CUDACC_VER_MINOR__=%d", CUDA_MINOR), "-D__CUDACC_VER_BUILD__=0",
      format("-D__CUDA_API_VER_MAJOR__=%d", CUDA_MAJOR),
      format("-D__CUDA_API_VER_MINOR__=%d", CUDA_MINOR));
  list_extend(argv, job->macros);
  for (size_t i = 0; i < job->pre_includes.count; i++)
    ADD(argv, "-include", job->pre_includes.strings[i]);
}

void add_dependency_flags(const request *job, List *argv, const char *target) {
  if (!job->dependency_mode)
    return;
  list_add(argv, job->dependency_mode);
  if (job->dependency_target)
    ADD(argv, "-MT", job->dependency_target);
  else
    ADD(argv, "-MQ", target);
  /* nvcc puts a space before the colon, and projects' copies of FindCUDA look for it. */
  if (equal(job->dependency_mode, "-M"))
    ADD(argv, "-MT", "");
  if (job->last_phase != PHASE_DEPENDENCIES)
    ADD(argv, "-MF",
        job->dependency_file ? job->dependency_file : format("%s.d", without_extension(target)));
  if (job->phony_dependencies)
    list_add(argv, "-MP");
}

/* FindCUDA takes each line of the rule for one file, and drops or trips over a line of two. */
void list_dependencies_by_line(const char *rule) {
  const char *text = read_whole(rule, SIZE_MAX).bytes, *names = strstr(text, ": ");
  if (!names)
    return;
  Text lines = {0};
  const char *separator = " ";
  text_append(&lines, text, (size_t)(++names - text));
  for (const char *at = names; *at;) {
    if (*at != ' ') {
      size_t length = at[0] == '\\' && at[1] ? 2 : 1;
      text_append(&lines, at, length);
      at += length;
      continue;
    }
    while (*at == ' ' || starts_with(at, "\\\n"))
      at += *at == ' ' ? 1 : 2;
    text_print(&lines, "%s", separator);
    separator = " \\\n    ";
  }
  write_whole(rule, lines.data, lines.size);
}

void compile_host(const request *job, const char *source, const char *language, const char *output,
                  const char *target) {
  bool is_c = !equal(language, "c++");
  List argv = {0};
  ADD(&argv, host_compiler(job, is_c), job->last_phase <= PHASE_PREPROCESS ? "-E" : "-c");
  if (job->standard && is_c != starts_with_one_of(job->standard, WORDS("c++", "gnu++")))
    list_add(&argv, format("-std=%s", job->standard));
  if (job->optimisation)
    list_add(&argv, format("-O%s", job->optimisation));
  if (job->no_warnings)
    list_add(&argv, "-w");
  /* As with nvcc, its own -D and -I come after those that it hands on. */
  list_extend(&argv, job->host_flags);
  add_preprocessor_flags(job, &argv);
  refuse_foreign_headers(&argv);
  add_dependency_flags(job, &argv, target);
  ADD(&argv, "-x", language, source, "-o", output);
  run_stage(job, argv);
}
