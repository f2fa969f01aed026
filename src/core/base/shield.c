/* The work stays on the caller's thread, which may be running a library's constructor and so hold
 * the loader's lock, without which no other thread could load a driver. */
#include "shield.h"

#include "random.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { ENOUGH_STACK = 6 << 20, OWN_STACK = 16 << 20, GUARD = 64 << 10 };

/* <fenv.h> would add libm to what a program must link. */
#if defined(__x86_64__)
static const uint64_t usual_floating_point = 0x37fULL << 32 | 0x1f80;

static uint64_t exchange_floating_point(uint64_t wanted) {
  uint16_t x87, wanted_x87 = (uint16_t)(wanted >> 32);
  uint32_t sse = __builtin_ia32_stmxcsr();
  __asm__ volatile("fnstcw %0" : "=m"(x87));
  /* A flag that the driver raised would trap as soon as it was unmasked. */
  if (~wanted_x87 & 0x3f)
    __asm__ volatile("fnclex");
  __asm__ volatile("fldcw %0" : : "m"(wanted_x87));
  __builtin_ia32_ldmxcsr((uint32_t)wanted);
  return (uint64_t)x87 << 32 | sse;
}
#elif defined(__aarch64__)
static const uint64_t usual_floating_point = 0;

static uint64_t exchange_floating_point(uint64_t wanted) {
  uint64_t old;
  __asm__ volatile("mrs %0, fpcr; msr fpcr, %1" : "=&r"(old) : "r"(wanted));
  return old;
}
#else
static const uint64_t usual_floating_point = 0;

static uint64_t exchange_floating_point(uint64_t wanted) { return wanted; }
#endif

cs_heritage cs_heritage_set_aside(void) {
  /* These are about the thread itself. */
  static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < CS_COUNT(own); i++)
    sigdelset(&blocked, own[i]);
  cs_heritage programs = {.floating_point = exchange_floating_point(usual_floating_point)};
  pthread_sigmask(SIG_BLOCK, &blocked, &programs.signals);
  return programs;
}

void cs_heritage_restore(const cs_heritage *programs) {
  exchange_floating_point(programs->floating_point);
  pthread_sigmask(SIG_SETMASK, &programs->signals, NULL);
}

typedef struct {
  cs_driver_work *work;
  void *data;
  cudaError_t result;
  struct sigaction actions[SIGSYS + 1];
  stack_t signal_stack;
  ucontext_t outside, inside;
} shielded_call;

static _Thread_local shielded_call *current;

/* A coroutine's stack is none of the thread's, and counts as short. */
static bool stack_is_short(void) {
  static _Thread_local void *lowest;
  static _Thread_local size_t size;
  pthread_attr_t attributes;
  if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
  return left < ENOUGH_STACK || left > size;
}

static void do_work(void) { current->result = current->work(current->data); }

static void work_on_own_stack(shielded_call *call) {
  void *stack = mmap(NULL, OWN_STACK, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED)
    return;
  if (mprotect(stack, GUARD, PROT_NONE) == 0 && getcontext(&call->inside) == 0) {
    call->inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = OWN_STACK};
    call->inside.uc_link = &call->outside;
    makecontext(&call->inside, do_work, 0);
    swapcontext(&call->outside, &call->inside);
  }
  munmap(stack, OWN_STACK);
}

/* Another of the program's threads may have set it meanwhile. */
static bool is_programs_choice(void (*handler)(int)) {
  Dl_info its, programs;
  return handler == SIG_DFL || handler == SIG_IGN ||
         (dladdr((void *)handler, &its) && dladdr((void *)getauxval(AT_PHDR), &programs) &&
          its.dli_fbase == programs.dli_fbase);
}

/* LLVM puts up 15 handlers at its first temporary file, and never again. */
cudaError_t cs_shield_build(cs_driver_work *work, void *data) {
  if (current)
    return work(data);
  shielded_call call = {.work = work, .data = data, .result = cudaErrorMemoryAllocation};
  for (int number = 1; number <= SIGSYS; number++)
    sigaction(number, NULL, &call.actions[number]);
  sigaltstack(NULL, &call.signal_stack);
  uint64_t floating_point = exchange_floating_point(usual_floating_point);
  current = &call;
  if (stack_is_short())
    work_on_own_stack(&call);
  else
    do_work();
  current = NULL;
  exchange_floating_point(floating_point);
  sigaltstack(&call.signal_stack, NULL);
  for (int number = 1; number <= SIGSYS; number++) {
    struct sigaction now;
    if (number != SIGCHLD && sigaction(number, NULL, &now) == 0 &&
        now.sa_handler != call.actions[number].sa_handler && !is_programs_choice(now.sa_handler))
      sigaction(number, &call.actions[number], NULL);
  }
  return call.result;
}

cudaError_t cs_shield_start(cs_driver_work *work, void *data) {
  cs_heritage programs = cs_heritage_set_aside();
  cs_random_set_aside();
  cudaError_t error = cs_shield_build(work, data);
  cs_random_restore();
  cs_heritage_restore(&programs);
  return error;
}
