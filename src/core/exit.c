/* At exit, work in flight is finished where that matters: kernels may have output left to print,
 * and a CPU driver's threads crash if they are still compiling when LLVM's static objects are
 * destroyed. Exit handlers run newest first, and LLVM adds its own as it goes. Only the main
 * thread's thread-local destructors are sure to run before them all, so the first wait is one of
 * those. */
#include "exit.h"

#include "stream.h"
#include "trace.h"

#include <stdlib.h>
#include <unistd.h>

/* glibc's, and behind every C++ thread_local. */
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object,
                                                   void *library);

static _Atomic pid_t owner; /* a forked child has the queues but not the driver's threads */
static atomic_bool compiler_gone;

static void finish_work(void *unused) {
  (void)unused;
  cs_device *device;
  for (int i = 0; owner == getpid() && !cs_in_host_function && !cs_device_get(i, &device); i++)
    if (device->open && (device->can.cpu || device->unread_reports || cs_trace_clock()))
      (void)cs_streams_wait_all(device);
}

__attribute__((constructor)) static void watch_main_thread(void) {
  if (__cxa_thread_atexit_impl && gettid() == getpid())
    __cxa_thread_atexit_impl(finish_work, NULL, &compiler_gone);
}

static void finish_late(void) {
  finish_work(NULL);
  compiler_gone = true;
}

/* The handlers that the drivers added when they were loaded come next. From here on, calls fail as
 * they do in CUDA. */
static void close_devices(void) {
  finish_late();
  cs_device *device;
  for (int i = 0; !cs_device_get(i, &device); i++)
    if (!device->can.outlives_exit)
      device->sticky_error = cudaErrorCudartUnloading;
}

void cs_exit_note_open(void) {
  if (!atomic_exchange(&owner, getpid()))
    (void)atexit(close_devices);
}

/* A handler added just after the compiler's first use runs just before its objects are destroyed.
 */
static _Atomic enum { UNUSED, PARTLY_USED, USED } compiler_state;

void cs_exit_note_build(bool complete) {
  if (compiler_state != UNUSED)
    return;
  compiler_state = complete ? USED : PARTLY_USED;
  (void)atexit(finish_late);
}

void cs_exit_note_wait(void) {
  if (compiler_state != PARTLY_USED)
    return;
  compiler_state = USED;
  (void)atexit(finish_late);
}

bool cs_exit_took_compiler(void) { return compiler_gone; }
