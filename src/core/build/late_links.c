#include "late_links.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* PoCL has a further build for grids from this width on. */
enum { LARGE_GRID = 65535, REMEMBERED = 4096 };

static _Atomic uint64_t seen[REMEMBERED], builds;
static atomic_int due, under_way;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int holds;
static bool borrowed;
static struct sigaction programs;

/* If the program ignores its children or reaps them all, PoCL's wait fails and it aborts. */
static bool may_lose_a_child(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL || action->sa_flags & SA_NOCLDWAIT;
}

static void hold_children(void) {
  struct sigaction now;
  pthread_mutex_lock(&lock);
  holds++;
  if (sigaction(SIGCHLD, NULL, &now) == 0 && may_lose_a_child(&now))
    borrowed = sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &programs) == 0;
  pthread_mutex_unlock(&lock);
}

/* The program's own children that ended meanwhile get what it asked for. */
static void release_children(void) {
  struct sigaction now;
  siginfo_t ended = {0};
  pthread_mutex_lock(&lock);
  if (--holds == 0 && borrowed && sigaction(SIGCHLD, NULL, &now) == 0 && !may_lose_a_child(&now)) {
    sigaction(SIGCHLD, &programs, NULL);
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
      kill(getpid(), SIGCHLD);
    while ((programs.sa_handler == SIG_IGN || programs.sa_flags & SA_NOCLDWAIT) &&
           waitpid(-1, NULL, WNOHANG) > 0)
      continue;
  }
  borrowed &= holds > 0;
  pthread_mutex_unlock(&lock);
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *unused) {
  (void)event, (void)unused;
  under_way += (status == CL_SUBMITTED) - (status == CL_RUNNING);
  due -= status == CL_RUNNING;
  if (status != CL_SUBMITTED)
    release_children();
}

static void watch(cl_event event, cl_int status) {
  if (!event || clSetEventCallback(event, status, note_status, NULL) != CL_SUCCESS)
    note_status(event, status, NULL);
}

/* Two launches that share a slot are only watched more often than need be. */
static bool is_new(cl_kernel kernel, const size_t global[3], const size_t local[3]) {
  uint64_t key = (uintptr_t)kernel ^ builds << 48;
  for (int axis = 0; axis < 3; axis++)
    key = (key ^ (2 * local[axis] + (global[axis] >= LARGE_GRID))) * 0x9e3779b97f4a7c15u;
  _Atomic uint64_t *slot = &seen[(key >> 32) % REMEMBERED];
  return *slot != key && atomic_exchange(slot, key) != key;
}

cudaError_t cs_enqueue_kernel(const cs_device *device, cl_command_queue queue, cl_kernel kernel,
                              const size_t global[3], const size_t local[3], cl_event *event) {
  bool first = device->can.links_late && is_new(kernel, global, local);
  cl_event own = NULL;
  if (first) {
    due++;
    hold_children();
    event = event ? event : &own;
  }
  cl_int code = clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL, event);
  if (first) {
    watch(code ? NULL : *event, CL_SUBMITTED);
    watch(code ? NULL : *event, CL_RUNNING);
  }
  if (own)
    clReleaseEvent(own);
  if (code)
    cs_late_links_forget();
  return cs_cl(code, "clEnqueueNDRangeKernel");
}

void cs_late_links_forget(void) { builds++; }

static _Thread_local int opened;

void cs_late_links_open(const cs_device *device) {
  if (!device->can.links_late)
    return;
  opened++;
  hold_children();
}

void cs_late_links_close(cl_command_queue queue) {
  if (!opened)
    return;
  opened--;
  pthread_mutex_lock(&lock);
  bool matters = queue && borrowed;
  pthread_mutex_unlock(&lock);
  cl_event marker = NULL;
  if (matters && clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS)
    marker = NULL;
  watch(marker, CL_COMPLETE);
  if (marker)
    clReleaseEvent(marker);
}

int cs_late_links_due(void) { return due; }

bool cs_late_link_under_way(void) { return under_way > 0; }
