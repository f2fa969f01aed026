/* The host's link, and static libraries. The toolkit folder has something under each of NVIDIA's
 * library names, and is searched before any folder that holds theirs. Elsewhere such a name is the
 * user's own. */
#include "driver.h"

#include "tools/common/missing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "cudart" for /any/libcudart.so.12, or null. */
static const char *library_name_of(const char *path) {
  const char *file = base_name(path);
  if (!starts_with(file, "lib") || !(ends_with(file, ".a") || strstr(file, ".so")))
    return NULL;
  return format("%.*s", (int)strcspn(file + 3, "."), file + 3);
}

static bool holds_rival_libraries(const char *folder) {
  static const char *const names[] = {"libcudart.so",   "libcudart_static.a", "libcuda.so",
                                      "libcublas.so",   "libcufft.so",        "libcurand.so",
                                      "libcusolver.so", "libcusparse.so",     "libgomp.so"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (exists(format("%s/%s", folder, names[i])))
      return true;
  return false;
}

List link_inputs(List inputs) {
  List result = {0};
  for (size_t i = 0; i < inputs.count; i++) {
    const char *input = inputs.strings[i];
    const char *name = starts_with(input, "-l:") ? library_name_of(input + 3)
                       : input[0] == '-'         ? NULL
                                                 : library_name_of(input);
    bool ours = name && (exists(toolkit_path(format("lib64/lib%s.so", name))) ||
                         exists(toolkit_path(format("lib64/lib%s.a", name))) ||
                         missing_part_of_library(name));
    if (ours && exists(input) && !holds_rival_libraries(folder_of(input)))
      ours = false;
    list_add(&result, ours ? format("-l%s", name) : input);
  }
  return result;
}

/* A program often names a library that it never calls, so this alone does not stop the link. */
static void report_missing_libraries(List inputs, const char *level) {
  for (size_t i = 0; i < inputs.count; i++) {
    const char *input = inputs.strings[i];
    const char *part = starts_with(input, "-l") ? missing_part_of_library(input + 2) : NULL;
    if (part)
      report(level, "%s links nothing: %s is not in this build of cudashim", input, part);
  }
}

/* The system refuses a long command line, which is why a build would use an options file. */
static List shortened(List argv) {
  size_t size = 0;
  for (size_t i = 0; i < argv.count; i++)
    size += strlen(argv.strings[i]) + sizeof(char *);
  if (size < 100000)
    return argv;
  List lines = {0}, result = {0};
  for (size_t i = 1; i < argv.count; i++) {
    char *line = allocate(2 * strlen(argv.strings[i]) + 1);
    list_add(&lines, line);
    for (const char *at = argv.strings[i]; *at; at++) {
      *line++ = '\\';
      *line++ = *at;
    }
  }
  const char *path = scratch_path("arguments"), *all = join(lines, "\n");
  write_whole(path, all, strlen(all));
  ADD(&result, argv.strings[0], format("@%s", path));
  return result;
}

static void add_library_folders(const request *job, List *argv) {
  List folders = job->library_folders;
  size_t i = 0;
  for (; i < folders.count && !holds_rival_libraries(folders.strings[i]); i++)
    list_add(argv, format("-L%s", folders.strings[i]));
  ADD(argv, format("-L%s", toolkit_path("lib64")), format("-L%s", toolkit_path("unprovided")));
  for (; i < folders.count; i++)
    list_add(argv, format("-L%s", folders.strings[i]));
}

static void add_runtime(const request *job, List *argv) {
  if (!job->runtime || !equal(job->runtime, "none"))
    list_add(argv, "-lcudart");
  /* nvcc's C++ library is there whichever compiler links. */
  ADD(argv, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl");
  /* The new kind of run path gives way to LD_LIBRARY_PATH. */
  ADD(argv, "-Wl,--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", tree_path("lib"));
}

void link_program(const request *job, List inputs, const char *output) {
  const char *made = scratch_path(format("linked-%.200s", base_name(output)));
  List argv = {0};
  ADD(&argv, host_compiler(job, false), "-o", output);
  add_library_folders(job, &argv);
  if (job->optimisation)
    list_add(&argv, format("-O%s", job->optimisation));
  if (job->shared || job->partial_link)
    list_add(&argv, job->shared ? "-shared" : "-r");
  /* With nvcc, a library may come before the objects that need it. */
  ADD(&argv, "-Wl,--no-as-needed", "-Wl,--start-group");
  for (size_t i = 0; i < inputs.count; i++) {
    if (starts_with(inputs.strings[i], "-Xlinker="))
      ADD(&argv, "-Xlinker", inputs.strings[i] + strlen("-Xlinker="));
    else
      list_add(&argv, inputs.strings[i]);
  }
  list_add(&argv, "-Wl,--end-group");
  list_extend(&argv, job->host_flags);
  if (!job->partial_link)
    add_runtime(job, &argv);
  if (!announce(job, argv))
    return;
  argv.strings[2] = made;
  int status = finish_process(start_process((process){.argv = shortened(argv)}));
  if (status || !job->no_warnings)
    report_missing_libraries(inputs, status ? "error" : "warning");
  require_success(argv.strings[0], status);
  deliver(made, output);
}

void make_archive(const request *job, List inputs, const char *output) {
  const char *made = scratch_path("archive.a");
  /* As with nvcc, the objects join those that the library has. */
  if (exists(output) && !job->dry_run) {
    contents old = read_whole(output, MAX_MODULE_BYTES);
    if (starts_with(old.bytes, "!<arch>\n"))
      write_whole(made, old.bytes, old.size);
  }
  List argv = {0};
  ADD(&argv, job->archiver ? job->archiver : "ar", "crs");
  list_extend(&argv, job->archive_flags);
  list_add(&argv, made);
  for (size_t i = 0; i < inputs.count; i++)
    if (inputs.strings[i][0] != '-')
      list_add(&argv, inputs.strings[i]);
  run_stage(job, shortened(argv));
  finish_output(job, made, output);
}
