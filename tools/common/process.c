/* A fatal signal only sets a flag and is passed on to the children. The wait for them then ends,
 * and the clean-up runs from exit(), outside the handler. */
#include "process.h"

#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CHILDREN = 4 };
static volatile sig_atomic_t children[MAX_CHILDREN], fatal_signal;
static const char *scratch, *unfinished;

static void pass_signal_on(int number) {
  fatal_signal = number;
  for (int i = 0; i < MAX_CHILDREN; i++)
    if (children[i])
      kill(children[i], SIGTERM);
}

static int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  for (int i = 0; i < MAX_CHILDREN; i++)
    if (children[i] == child)
      children[i] = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void stop_process(pid_t child) {
  if (child <= 0)
    return;
  kill(child, SIGTERM);
  reap(child);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

static void clean_up(void) {
  for (int i = 0; i < MAX_CHILDREN; i++)
    stop_process(children[i]);
  struct stat status;
  if (unfinished && lstat(unfinished, &status) == 0 && S_ISREG(status.st_mode))
    unlink(unfinished);
  /* A child's own child may still be adding a file. */
  for (int tries = 0; scratch && tries < 10 && exists(scratch); tries++)
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  if (fatal_signal) {
    signal(fatal_signal, SIG_DFL);
    raise(fatal_signal);
  }
}

static void arrange_clean_up(void) {
  static bool arranged;
  if (arranged)
    return;
  arranged = true;
  atexit(clean_up);
  signal(SIGCHLD, SIG_DFL);
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction old, handler = {.sa_handler = pass_signal_on};
    if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaction(numbers[i], &handler, NULL);
  }
}

static void exit_if_signalled(void) {
  if (fatal_signal)
    exit(1);
}

pid_t start_process(process what) {
  arrange_clean_up();
  exit_if_signalled();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int flags = O_WRONLY | O_CREAT | O_TRUNC;
  if (what.out)
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, what.out, flags, 0666);
  if (what.err && what.err == what.out)
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  else if (what.err)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, what.err, flags, 0666);
  if (what.input)
    posix_spawn_file_actions_adddup2(&actions, what.input, what.input);
  fflush(NULL);
  pid_t child;
  const char **argv = what.argv.strings;
  int error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    fatal("cannot run %s: %s", argv[0], strerror(error));
  int slot = 0;
  while (slot < MAX_CHILDREN - 1 && children[slot])
    slot++;
  children[slot] = child;
  exit_if_signalled();
  return child;
}

int finish_process(pid_t child) {
  int status = reap(child);
  exit_if_signalled();
  return status;
}

const char *process_output(List argv, int *status) {
  const char *path = scratch_path("output");
  *status = finish_process(start_process((process){.argv = argv, .out = path, .err = path}));
  return read_whole(path, (size_t)64 << 20).bytes;
}

static bool is_program(const char *path) { return access(path, X_OK) == 0 && !is_folder(path); }

const char *find_program(const char *name) {
  if (strchr(name, '/'))
    return is_program(name) ? name : NULL;
  const char *search = getenv("PATH");
  List folders = split(search ? search : "/usr/bin:/bin", ":");
  for (size_t i = 0; i < folders.count; i++) {
    const char *path = format("%s/%s", folders.strings[i], name);
    if (is_program(path))
      return path;
  }
  return NULL;
}

const char *scratch_path(const char *name) {
  if (!scratch) {
    arrange_clean_up();
    const char *parent = getenv("TMPDIR");
    if (!parent || !is_folder(parent))
      parent = "/tmp";
    scratch = mkdtemp(format("%s/cudashim-XXXXXX", resolved(".", parent)));
    if (!scratch)
      fatal("cannot make a folder in %s: %s", parent, strerror(errno));
    setenv("TMPDIR", scratch, 1);
  }
  return format("%s/%s", scratch, name);
}

void set_unfinished(const char *path) {
  arrange_clean_up();
  unfinished = path;
}

static bool copy_and_close(int from, int to) {
  char buffer[1 << 16];
  ssize_t got;
  while ((got = read(from, buffer, sizeof buffer)) > 0)
    for (ssize_t done = 0; done < got;) {
      ssize_t put = write(to, buffer + done, (size_t)(got - done));
      if (put < 0)
        return false;
      done += put;
    }
  return got == 0 && close(from) == 0 && close(to) == 0;
}

void deliver(const char *from, const char *to) {
  exit_if_signalled();
  struct stat status;
  /* /dev/null, /dev/stdout and pipes are written to, not replaced. */
  bool special = stat(to, &status) == 0 && (!S_ISREG(status.st_mode) || equal(to, "/dev/stdout"));
  if (!special && rename(from, to) == 0)
    return;
  int source = open(from, O_RDONLY | O_CLOEXEC);
  if (source < 0 || fstat(source, &status) != 0)
    fatal("cannot read %s: %s", from, strerror(errno));
  char *sibling = format("%s/.cudashim-XXXXXX", folder_of(to));
  int target = special ? open(to, O_WRONLY | O_APPEND | O_CLOEXEC) : mkstemp(sibling);
  if (target >= 0 && !special) {
    set_unfinished(sibling);
    fchmod(target, status.st_mode & 0777);
  }
  if (target < 0 || !copy_and_close(source, target) || (!special && rename(sibling, to) != 0))
    fatal("cannot write %s: %s", to, strerror(errno));
  set_unfinished(NULL);
}
