/* Contexts, and each thread's stack of them. A context is a device and the owner of what was made
 * while it was current. When a device's last one goes and the runtime has not used it, the device
 * is reset, which is how a program gets over a fault. */
#include "driver.h"
#include "src/core/lifecycle/lifecycle.h"

#include <stdlib.h>

enum { MAGIC = 0x43545854 };

/* These are never freed, so a stale handle is safe to look at. */
struct CUctx_st {
  int magic, device;
  bool primary;
  atomic_int holds;
  atomic_uint flags;
  unsigned long long id;
};

typedef struct frame {
  CUcontext context;
  struct frame *below;
} frame;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for holds to change */
static struct CUctx_st primaries[CS_MAX_DEVICES];
static int living[CS_MAX_DEVICES];
static _Atomic unsigned long long last_id;
static pthread_key_t stack_key;
static _Thread_local frame *top;

static bool is_alive(CUcontext context) {
  return context->holds || (context->primary && cs_runtime_devices >> context->device & 1);
}

static void free_stack(void *unused) {
  (void)unused;
  for (frame *gone; (gone = top); free(gone))
    top = gone->below;
}

__attribute__((constructor(101))) static void prepare(void) {
  pthread_key_create(&stack_key, free_stack);
  for (int i = 0; i < CS_MAX_DEVICES; i++)
    primaries[i] = (struct CUctx_st){MAGIC, i, .primary = true, .id = ++last_id};
}

CUcontext cs_context_current(void) { return top ? top->context : NULL; }
CUcontext cs_context_primary(int device) { return &primaries[device]; }

cudaError_t cs_context_device(CUcontext context, int *device) {
  if (!context || context->magic != MAGIC)
    return cs_refuse(CS_INVALID_CONTEXT, "there is no context");
  return is_alive(context) ? CS_GIVE(device, context->device) : cudaErrorContextIsDestroyed;
}

cudaError_t cs_context_check_current(void) {
  return cs_context_device(cs_context_current(), &cs_current_device);
}

static cudaError_t push(CUcontext context) {
  if (!context || context->magic != MAGIC)
    return context ? CS_INVALID_CONTEXT : cudaErrorInvalidValue;
  frame *added = malloc(sizeof *added);
  if (!added)
    return cudaErrorMemoryAllocation;
  *added = (frame){context, top};
  top = added;
  pthread_setspecific(stack_key, added);
  cs_current_device = context->device;
  return cudaSuccess;
}

static cudaError_t pop(CUcontext *context) {
  frame *gone = top;
  if (!gone)
    return CS_INVALID_CONTEXT;
  if (context)
    *context = gone->context;
  top = gone->below;
  free(gone);
  if (top)
    cs_current_device = top->context->device;
  return cudaSuccess;
}

static cudaError_t set_current(CUcontext context) {
  if (context && context->magic != MAGIC)
    return CS_INVALID_CONTEXT;
  (void)pop(NULL);
  return context ? push(context) : cudaSuccess;
}

void cs_context_catch_up(void) {
  int device = cs_runtime_device;
  cs_runtime_device = -1;
  if (device >= 0 && (!top || top->context->device != device || !is_alive(top->context)))
    (void)set_current(&primaries[device]);
}

static cudaError_t check_flags(unsigned flags) {
  unsigned schedule = flags & CU_CTX_SCHED_MASK;
  return flags & ~CU_CTX_FLAGS_MASK || schedule & (schedule - 1) ? cudaErrorInvalidValue
                                                                 : cudaSuccess;
}

static cudaError_t hold(CUcontext context) {
  pthread_mutex_lock(&lock);
  cs_device *device;
  cudaError_t error = cs_device_get(context->device, &device);
  if (!error && !device->open)
    error = cs_device_use(device);
  if (!error && !context->holds++)
    living[context->device]++;
  pthread_mutex_unlock(&lock);
  return error;
}

/* With the lock held. `others` is how many contexts still live on the device. */
static cudaError_t clear(CUcontext context, int others, bool despite_runtime) {
  int outer = cs_current_device;
  cs_current_device = context->device;
  cs_destroy_all_owned(context);
  bool needed = others || (!despite_runtime && cs_runtime_devices >> context->device & 1);
  cudaError_t error = needed ? cudaSuccess : cudaDeviceReset();
  cs_current_device = outer;
  return error;
}

static cudaError_t release(CUcontext context, bool wholly) {
  pthread_mutex_lock(&lock);
  cudaError_t error = context->holds ? cudaSuccess : CS_INVALID_CONTEXT;
  if (!error && (wholly || context->holds == 1)) {
    context->holds = 0;
    living[context->device]--;
    if (!is_alive(context))
      error = clear(context, living[context->device], false);
  } else if (!error) {
    context->holds--;
  }
  pthread_mutex_unlock(&lock);
  return error;
}

static cudaError_t create(CUcontext *result, unsigned flags, CUdevice device, bool partitioned) {
  if (partitioned)
    return cs_refuse(cudaErrorUnsupportedExecAffinity, "a context has the whole device");
  if (!result || check_flags(flags))
    return cudaErrorInvalidValue;
  CUcontext context = malloc(sizeof *context);
  if (!context)
    return cudaErrorMemoryAllocation;
  *context = (struct CUctx_st){MAGIC, device, .flags = flags, .id = ++last_id};
  cudaError_t error = hold(context);
  if (error) {
    free(context);
    return error;
  }
  *result = context;
  return push(context);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
  return CS_DRIVER(create(context, flags, device, false));
}

CUresult cuCtxCreate_v3(CUcontext *context, struct CUexecAffinityParam_st *affinities, int count,
                        unsigned flags, CUdevice device) {
  return CS_DRIVER(create(context, flags, device, affinities && count));
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device) {
  return CS_DRIVER(
      create(context, flags, device,
             parameters && (parameters->numExecAffinityParams || parameters->cigParams)));
}

static cudaError_t destroy(CUcontext context, bool wholly) {
  if (!context)
    return cudaErrorInvalidValue;
  if (context->magic != MAGIC || (wholly && context->primary))
    return CS_INVALID_CONTEXT;
  /* A primary context is only let go by cuDevicePrimaryCtxRelease. */
  cudaError_t error = context->primary ? cudaSuccess : release(context, wholly);
  if (!context->primary && !context->holds && context == cs_context_current())
    (void)pop(NULL);
  return error;
}

CUresult cuCtxDestroy_v2(CUcontext context) { return CS_DRIVER(destroy(context, true)); }
CUresult cuCtxDetach(CUcontext context) { return CS_IN_CONTEXT(destroy(context, false)); }

static cudaError_t attach(CUcontext *context, unsigned flags) {
  if (flags || !context)
    return cudaErrorInvalidValue;
  *context = top->context;
  return top->context->primary ? cudaSuccess : hold(top->context);
}

CUresult cuCtxAttach(CUcontext *context, unsigned flags) {
  return CS_IN_CONTEXT(attach(context, flags));
}

CUresult cuCtxPushCurrent_v2(CUcontext context) { return CS_DRIVER(push(context)); }
CUresult cuCtxPopCurrent_v2(CUcontext *context) { return CS_DRIVER(pop(context)); }
CUresult cuCtxSetCurrent(CUcontext context) { return CS_DRIVER(set_current(context)); }

CUresult cuCtxGetCurrent(CUcontext *context) {
  return CS_DRIVER(CS_GIVE(context, cs_context_current()));
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return CS_IN_CONTEXT(CS_GIVE(device, cs_current_device));
}

CUresult cuCtxGetFlags(unsigned *flags) {
  return CS_IN_CONTEXT(CS_GIVE(flags, top->context->flags));
}

static cudaError_t set_flags(CUcontext context, unsigned flags) {
  cudaError_t error = check_flags(flags);
  if (!error)
    context->flags = flags;
  return error;
}

CUresult cuCtxSetFlags(unsigned flags) { return CS_IN_CONTEXT(set_flags(top->context, flags)); }

static cudaError_t named_or_current(CUcontext *context) {
  int device;
  if (!*context)
    *context = cs_context_current();
  return cs_context_device(*context, &device);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  return CS_DRIVER(named_or_current(&context) ?: CS_GIVE(id, context->id));
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  return CS_DRIVER(named_or_current(&context) ?: CS_GIVE(version, 3020));
}

static cudaError_t exists(CUdevice device) {
  cs_device *found;
  return cs_device_get(device, &found);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return CS_DRIVER(exists(device) ?: CS_GIVE(context, &primaries[device]) ?: hold(*context));
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return CS_DRIVER(exists(device) ?: release(&primaries[device], false));
}

static cudaError_t reset(CUcontext primary) {
  pthread_mutex_lock(&lock);
  cudaError_t error = clear(primary, living[primary->device] - (primary->holds > 0), true);
  primary->flags = 0;
  pthread_mutex_unlock(&lock);
  return error;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return CS_DRIVER(exists(device) ?: reset(&primaries[device]));
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return CS_DRIVER(exists(device) ?: set_flags(&primaries[device], flags));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  return CS_DRIVER(exists(device)
                       ?: CS_GIVE(flags, primaries[device].flags)
                       ?: CS_GIVE(active, is_alive(&primaries[device])));
}

CS_SAME_AS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2);
CS_SAME_AS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2);
CS_SAME_AS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2);
CS_SAME_AS(cuCtxDestroy, cuCtxDestroy_v2);
CS_SAME_AS(cuCtxPushCurrent, cuCtxPushCurrent_v2);
CS_SAME_AS(cuCtxPopCurrent, cuCtxPopCurrent_v2);
