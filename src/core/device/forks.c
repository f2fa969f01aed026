/* Mesa's exit handlers join its threads. In a forked child the C library has freed their stacks, so
 * that crashes. A handler cannot be taken back, and _exit would skip the program's older ones too.
 * So a pair of ours stands round the drivers', and between them a crash goes on to the next
 * handler, which is what glibc does when exit is called again. */
#include "forks.h"

#include "device.h"

#include <signal.h>
#include <stdlib.h>

static struct sigaction programs;
static bool guarding;
static int exit_status;

static void go_on_exiting(int number) {
  (void)number;
  exit(exit_status);
}

static void start_guarding(int status, void *unused) {
  (void)unused;
  const struct sigaction ours = {.sa_handler = go_on_exiting, .sa_flags = SA_NODEFER};
  exit_status = status;
  guarding = cs_forked && sigaction(SIGSEGV, &ours, &programs) == 0;
}

static void stop_guarding(void) {
  if (guarding)
    sigaction(SIGSEGV, &programs, NULL);
  guarding = false;
}

static void note_fork(void) { cs_forked = true; }

bool cs_forks_before_drivers(void) {
  return pthread_atfork(NULL, NULL, note_fork) == 0 && atexit(stop_guarding) == 0;
}

bool cs_forks_after_drivers(void) { return on_exit(start_guarding, NULL) == 0; }
