/* At exit, work in flight is finished where that matters: kernels may have output left to print,
 * and a CPU driver's threads crash if they are still compiling when LLVM's static objects are
 * destroyed. Exit handlers run newest first, and LLVM adds its own as it goes. Only the main
 * thread's thread-local destructors are sure to run before them all, so the first wait is one of
 * those. CUDA does not wait at all, so a kernel that spins must not keep the process alive. */
#include "lifecycle.h"

#include "src/core/build/compiler_life.h"
#include "src/core/build/late_links.h"
#include "src/core/stream/report.h"
#include "src/core/stream/trace.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* glibc's, and behind every C++ thread_local. */
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object,
                                                   void *library);

/* How long work may take: any work, work that may still print or build, and a build. */
enum { PATIENCE_SECONDS = 1, REPORT_SECONDS = 10, BUILD_SECONDS = 60 };

static atomic_bool opened, thread_has_ended;

static bool is_busy(cs_device *device) {
  bool busy = false;
  for (cs_stream *stream = device->streams; stream && !cs_device_gone(device);
       stream = stream->next)
    busy |= cs_stream_query(stream) == cudaErrorNotReady;
  return busy;
}

/* Returns the device if its work was finished. All calls draw on one allowance. */
static void *wait_for_work(void *argument) {
  enum { SECOND = 1000000000, LONGEST_PAUSE = SECOND / 200 };
  static _Atomic uint64_t running, building;
  cs_device *device = argument;
  for (long pause = 20000; is_busy(device); pause += pause < LONGEST_PAUSE ? pause / 2 : 0) {
    bool builds = cs_late_link_under_way();
    uint64_t seconds = builds ? BUILD_SECONDS
                       : device->unread_reports || cs_late_links_due() || !device->can.links_late
                           ? REPORT_SECONDS
                           : PATIENCE_SECONDS;
    if (running > (uint64_t)PATIENCE_SECONDS * SECOND)
      cs_reports_release_waiters(device);
    if (atomic_fetch_add(builds ? &building : &running, pause) > seconds * SECOND)
      return NULL;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
  }
  return device;
}

/* Returns whether it was finished. A GPU may take its queues in turn, and then even reading a
 * report waits for a kernel that spins. So another thread waits, and can be left behind. */
static bool finish(cs_device *device) {
  static atomic_bool stuck[CS_MAX_DEVICES];
  if (!device->open || !(device->can.cpu || device->unread_reports || cs_trace_clock()))
    return true;
  /* Oclgrind has thread-local objects, which every call uses. */
  if (device->can.checker && thread_has_ended)
    return true;
  if (stuck[device->index])
    return false;
  pthread_t thread;
  if (device->can.cpu || device->can.checker ||
      pthread_create(&thread, NULL, wait_for_work, device))
    return wait_for_work(device);
  void *finished = NULL;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += REPORT_SECONDS + PATIENCE_SECONDS;
  stuck[device->index] = pthread_timedjoin_np(thread, &finished, &deadline) != 0;
  return finished;
}

void cs_exit_finish_work(void) {
  cs_device *device;
  for (int i = 0; opened && !cs_forked && !cs_in_host_function && !cs_device_get(i, &device); i++)
    finish(device);
}

static void finish_at_thread_exit(void *unused) {
  (void)unused;
  cs_exit_finish_work();
  thread_has_ended = true;
}

__attribute__((constructor)) static void watch_main_thread(void) {
  if (__cxa_thread_atexit_impl && gettid() == getpid())
    __cxa_thread_atexit_impl(finish_at_thread_exit, NULL, (void *)&opened);
}

/* The handlers that the drivers added when they were loaded come next. From here on, calls fail as
 * they do in CUDA. */
static void close_devices(void) {
  cs_compiler_retire();
  cs_device *device;
  for (int i = 0; !cs_forked && !cs_device_get(i, &device); i++)
    if (!device->can.outlives_exit || (!cs_in_host_function && !finish(device)))
      device->sticky_error = cudaErrorCudartUnloading;
}

void cs_exit_note_open(void) {
  if (atomic_exchange(&opened, true))
    return;
  (void)atexit(close_devices);
  /* Again, so as to come before the driver's own. */
  watch_main_thread();
}
