#include "job.h"

#include <argz.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool cs_bytes_append(cs_bytes *to, const void *bytes, size_t size) {
  char *grown = realloc(to->data, to->size + size + 1);
  if (!grown)
    return false;
  *(char *)mempcpy(grown + to->size, bytes, size) = 0;
  *to = (cs_bytes){grown, to->size + size};
  return true;
}

static bool append_formatted(cs_bytes *to, bool with_nul, const char *format, va_list arguments) {
  char *text;
  int length = vasprintf(&text, format, arguments);
  if (length < 0)
    return false;
  bool added = cs_bytes_append(to, text, (size_t)length + with_nul);
  free(text);
  return added;
}

void cs_bytes_print(cs_bytes *to, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_formatted(to, false, format, arguments);
  va_end(arguments);
}

void cs_bytes_free(cs_bytes *bytes) {
  free(bytes->data);
  *bytes = (cs_bytes){0};
}

bool cs_bytes_read(cs_bytes *to, const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  char piece[1 << 14];
  ssize_t got;
  do
    got = TEMP_FAILURE_RETRY(read(file, piece, sizeof piece));
  while (got >= 0 && cs_bytes_append(to, piece, got) && got);
  close(file);
  return !got;
}

void cs_job_word(cs_job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!append_formatted(&job->words, true, format, arguments))
    job->error = ENOMEM;
  va_end(arguments);
}

const char *cs_job_folder(cs_job *job) {
  if (!*job->folder) {
    const char *parent = getenv("TMPDIR");
    snprintf(job->folder, sizeof job->folder, "%s/cudashim-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    job->has_folder = mkdtemp(job->folder);
    if (!job->has_folder)
      job->error = errno;
  }
  return job->folder;
}

static const char *path_in(cs_job *job, const char *name, char path[PATH_MAX]) {
  if (snprintf(path, PATH_MAX, "%s/%s", cs_job_folder(job), name) >= PATH_MAX)
    job->error = ENAMETOOLONG;
  return path;
}

void cs_job_file(cs_job *job, const char *name, const void *bytes, size_t size) {
  char path[PATH_MAX];
  path_in(job, name, path);
  FILE *file = job->error ? NULL : fopen(path, "wxe");
  if (file ? (fwrite(bytes, 1, size, file) != size) | fclose(file) : !job->error)
    job->error = errno;
}

static char compiler[PATH_MAX] = "cudashim-cc";

/* Beside this library, or else on the PATH. It is found now because the library's own path may be
 * relative to a working folder that the program then leaves. */
__attribute__((constructor)) static void find_compiler(void) {
  Dl_info self;
  char library[PATH_MAX], path[PATH_MAX + 32];
  if (!dladdr(compiler, &self) || !realpath(self.dli_fname, library))
    return;
  snprintf(path, sizeof path, "%.*s/../bin/cudashim-cc", (int)(strrchr(library, '/') - library),
           library);
  if (realpath(path, library))
    memcpy(compiler, library, sizeof compiler);
}

/* The options and headers that these give to a build are not meant for a program's own kernels. */
static char **child_environment(void) {
  static const char *const dropped[] = {"NVCC_",
                                        "CPATH=", "CPLUS_INCLUDE_PATH=", "C_INCLUDE_PATH="};
  size_t count = 0, kept = 0;
  while (environ && environ[count])
    count++;
  char **list = (char **)calloc(count + 1, sizeof *list);
  for (size_t i = 0; list && i < count; i++) {
    bool wanted = true;
    for (size_t k = 0; k < CS_COUNT(dropped); k++)
      wanted &= strncmp(environ[i], dropped[k], strlen(dropped[k])) != 0;
    if (wanted)
      list[kept++] = environ[i];
  }
  return list;
}

/* An errno. A program that ignores SIGCHLD gets no status, so success is told by the output. */
static int spawn_and_wait(const cs_bytes *words, const char *messages) {
  char **argv = (char **)calloc(argz_count(words->data, words->size) + 2, sizeof *argv),
       **environment = child_environment();
  int error = ENOMEM;
  pid_t child;
  if (argv && environment) {
    argv[0] = compiler;
    argz_extract(words->data, words->size, argv + 1);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, messages, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t settings;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigdefault(&settings, &all);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGDEF);
    error = posix_spawnp(&child, compiler, &files, &settings, argv, environment);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
  }
  if (!error)
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
  free((void *)argv);
  free((void *)environment);
  return error;
}

/* Its files are then known by the names that the program gave. */
static void append_without_folder(cs_bytes *log, const char *text, const char *folder) {
  size_t length = strlen(folder);
  for (const char *found; (found = strstr(text, folder)); text += *text == '/') {
    cs_bytes_append(log, text, found - text);
    text = found + length;
  }
  cs_bytes_append(log, text, strlen(text));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

void cs_job_end(cs_job *job) {
  cs_bytes_free(&job->words);
  if (job->has_folder)
    nftw(job->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

cudaError_t cs_job_run(cs_job *job, cs_bytes *output, cs_bytes *log) {
  char made[PATH_MAX], messages[PATH_MAX];
  cs_job_word(job, "--output-file=%s", path_in(job, ".output", made));
  path_in(job, ".messages", messages);
  int error = job->error ? job->error : spawn_and_wait(&job->words, messages);
  cudaError_t result = cudaSuccess;
  cs_bytes said = {0};
  cs_bytes_free(output);
  if (error) {
    result = job->error ? cudaErrorOperatingSystem : cudaErrorJitCompilerNotFound;
    cs_bytes_print(log, "cannot %s %s: %s\n", job->error ? "write in" : "run",
                   job->error ? job->folder : compiler, strerror(error));
  } else if (!cs_bytes_read(output, made)) {
    result = cudaErrorInvalidSource;
  }
  if (!error && cs_bytes_read(&said, messages) && said.data)
    append_without_folder(log, said.data, job->folder);
  cs_bytes_free(&said);
  cs_job_end(job);
  return result;
}
