/* At exit, work in flight is finished where that matters: kernels may have output left to print,
 * and a CPU driver's threads crash if they are still compiling when LLVM's static objects are
 * destroyed. Exit handlers run newest first, and LLVM adds its own as it goes. Only the main
 * thread's thread-local destructors are sure to run before them all, so the first wait is one of
 * those. */
#include "lifecycle.h"

#include "src/core/build/compiler_life.h"
#include "src/core/stream/stream.h"
#include "src/core/stream/trace.h"

#include <stdlib.h>
#include <unistd.h>

/* glibc's, and behind every C++ thread_local. */
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object,
                                                   void *library);

static _Atomic pid_t owner; /* a forked child has the queues but not the driver's threads */

void cs_exit_finish_work(void) {
  cs_device *device;
  for (int i = 0; owner == getpid() && !cs_in_host_function && !cs_device_get(i, &device); i++)
    if (device->open && (device->can.cpu || device->unread_reports || cs_trace_clock()))
      (void)cs_streams_wait_all(device);
}

static void finish_at_thread_exit(void *unused) {
  (void)unused;
  cs_exit_finish_work();
}

__attribute__((constructor)) static void watch_main_thread(void) {
  if (__cxa_thread_atexit_impl && gettid() == getpid())
    __cxa_thread_atexit_impl(finish_at_thread_exit, NULL, (void *)&owner);
}

/* The handlers that the drivers added when they were loaded come next. From here on, calls fail as
 * they do in CUDA. */
static void close_devices(void) {
  cs_compiler_retire();
  cs_device *device;
  for (int i = 0; !cs_device_get(i, &device); i++)
    if (!device->can.outlives_exit)
      device->sticky_error = cudaErrorCudartUnloading;
}

void cs_exit_note_open(void) {
  if (!atomic_exchange(&owner, getpid()))
    (void)atexit(close_devices);
}
