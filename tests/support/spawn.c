/* Runs another program, with no shell. Its output goes to files, so it never blocks on a pipe. */
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool redirect(int descriptor, const char *path, int flags) {
  int opened = open(path, flags | O_CLOEXEC, 0600);
  return opened >= 0 && dup2(opened, descriptor) >= 0;
}

static _Noreturn void become(command what, const char *out, const char *err) {
  /* Its own group lets a time-out kill its children too, but hides it from Check's clean-up. */
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const char *const *change = what.env; change && *change; change++) {
    if (strchr(*change, '='))
      putenv((char *)*change);
    else
      unsetenv(*change);
  }
  if (redirect(0, "/dev/null", O_RDONLY) && redirect(1, out, O_WRONLY) &&
      redirect(2, err, O_WRONLY) && (!what.folder || chdir(what.folder) == 0))
    execvp(what.argv[0], (char *const *)what.argv);
  perror(what.argv[0]);
  _exit(127);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

outcome run_command(command what) {
  const char *folder = temp_folder();
  const char *out = write_file(folder, "out", ""), *err = write_file(folder, "err", "");
  double deadline = now() + (what.seconds ? what.seconds : 540);
  pid_t child = fork();
  ck_assert_msg(child >= 0, "fork: %s", strerror(errno));
  if (child == 0)
    become(what, out, err);

  outcome result = {0};
  int status = 0;
  pid_t ended;
  while ((ended = waitpid(child, &status, result.timed_out ? 0 : WNOHANG)) == 0) {
    result.timed_out = now() > deadline;
    if (result.timed_out)
      kill(-child, SIGKILL);
    else
      usleep(5000);
  }
  ck_assert_msg(ended == child, "waitpid: %s", strerror(errno));
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  result.out = read_file(out, NULL);
  result.err = read_file(err, NULL);
  return result;
}

outcome expect_success(outcome result) {
  ck_assert_msg(result.status == 0, "status %d%s\n%.3000s%.3000s", result.status,
                result.timed_out ? " (timed out)" : "", result.out, result.err);
  return result;
}

outcome expect_pass(outcome result) {
  const char *lines = format("\n%s", expect_success(result).out), *last = "\nPASS\n";
  size_t length = strlen(lines);
  ck_assert_msg(length >= strlen(last) && strcmp(lines + length - strlen(last), last) == 0,
                "the last line is not PASS\n%.3000s%.3000s", result.out, result.err);
  return result;
}
