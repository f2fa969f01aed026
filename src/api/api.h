/* What the API's files share. Each function validates, calls the core, and records the result. */
#ifndef CUDASHIM_API_API_H
#define CUDASHIM_API_API_H

#include "src/core/graph/operation.h"

/* Makes an error the calling thread's last, logs the call if asked to, and returns the error. */
cudaError_t cs_record_error(const char *function, cudaError_t error);
#define CS_RESULT(error) cs_record_error(__func__, error)

/* The driver API calls these functions too. While one of its calls is in progress on the thread,
 * they record nothing. */
extern _Thread_local int cs_driver_calls;
/* In CUDA the runtime initialises the driver, retains the primary context of each device that it
 * uses, and makes that current. The driver API learns of it from these: whether any call was made,
 * a bit for each device used, and the one that this thread used last, or -1. */
extern atomic_bool cs_runtime_started;
extern atomic_uint cs_runtime_devices;
extern _Thread_local int cs_runtime_device;

/* Returns cudaErrorNotSupported, and the first time says why. */
#define CS_UNSUPPORTED(why)                                                                        \
  __extension__({                                                                                  \
    static atomic_flag said = ATOMIC_FLAG_INIT;                                                    \
    if (!atomic_flag_test_and_set(&said))                                                          \
      cs_say("%s is not supported: %s", __func__, why);                                            \
    CS_RESULT(cudaErrorNotSupported);                                                              \
  })

/* Defines the symbol that a file built with per-thread default streams calls in place of `name`. */
#define CS_PER_THREAD_TWIN(name, parameters, arguments)                                            \
  __CUDASHIM_API cudaError_t name##_ptsz parameters {                                              \
    bool outer = cs_null_is_per_thread;                                                            \
    cs_null_is_per_thread = true;                                                                  \
    cudaError_t error = name arguments;                                                            \
    cs_null_is_per_thread = outer;                                                                 \
    return error;                                                                                  \
  }

/* Programs ask for 12.8 before they use a conditional node with ELSE or SWITCH. */
enum { CS_DRIVER_VERSION = 12080 };

/* The operations that both streams and graphs take. */
cs_operation cs_linear_copy(void *dst, const void *src, size_t size, cudaMemcpyKind kind);
cudaError_t cs_box_copy(const cudaMemcpy3DParms *parameters, cs_operation *operation);
cudaError_t cs_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                              cudaMemcpyKind kind, cs_operation *operation);
cudaError_t cs_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset,
                                cudaMemcpyKind kind, cs_operation *operation);

/* Null unless `pointer` is the start of an allocation that the program may free. */
cs_allocation *cs_freeable(const void *pointer);
bool cs_can_access_peer(const cs_device *device, const cs_device *peer);

#endif
