/* Porting by hand: kernels written in OpenCL C, launched the CUDA way.
 *
 *   cudashimArg args[] = {CUDASHIM_POINTER(data + 5), CUDASHIM_VALUE(count)};
 *   cudashimLaunchKernel(kernel, grid, block, args, 2, 0, stream);
 *
 * The block is the work-group, and the grid counts blocks. The source can include the helpers, as
 * in
 * `#include <cudashim/memory.cl>`. */
#ifndef CUDASHIM_RUNTIME_PROGRAMS_H
#define CUDASHIM_RUNTIME_PROGRAMS_H

#include "errors.h"

typedef struct cudashimProgram_st *cudashimProgram_t;
typedef struct cudashimKernel_st *cudashimKernel_t;

typedef enum cudashimArgKind {
  cudashimArgValue = 0,   /* the `size` bytes at `data`, copied at the launch */
  cudashimArgPointer = 1, /* `data` is a device pointer, for a `global` or `constant` parameter */
  cudashimArgShared = 2   /* the launch's dynamic shared memory, for one `local` parameter */
} cudashimArgKind;

typedef struct cudashimArg {
  cudashimArgKind kind;
  const void *data;
  size_t size;
} cudashimArg;

#define CUDASHIM_VALUE(variable) {cudashimArgValue, &(variable), sizeof(variable)}
#define CUDASHIM_POINTER(pointer) {cudashimArgPointer, (pointer), 0}
#define CUDASHIM_SHARED {cudashimArgShared, 0, 0}

/* Builds the program for the current device; other devices build it at their first launch. If the
 * driver refuses it, its log goes to stderr and the result is cudaErrorInvalidSource. `options` are
 * for the OpenCL compiler, and may be null. */
__CUDASHIM_API cudaError_t cudashimProgramCreate(cudashimProgram_t *program, const char *source,
                                                 const char *options);
__CUDASHIM_API cudaError_t cudashimProgramLoad(cudashimProgram_t *program, const char *path,
                                               const char *options);
/* Its kernels go with it. Launches already made still run. */
__CUDASHIM_API cudaError_t cudashimProgramDestroy(cudashimProgram_t program);
__CUDASHIM_API cudaError_t cudashimProgramGetKernel(cudashimKernel_t *kernel,
                                                    cudashimProgram_t program, const char *name);
__CUDASHIM_API cudaError_t cudashimLaunchKernel(cudashimKernel_t kernel, dim3 grid, dim3 block,
                                                const cudashimArg *arguments, unsigned int count,
                                                size_t sharedBytes, cudaStream_t stream)
    __CUDASHIM_STREAMED(cudashimLaunchKernel);

/* As cudaLaunchHostFunc, for work that a library does on the host in place of a kernel. The
 * function gets a copy of the `size` bytes at `data`, which a graph keeps with its node. If the
 * stream is idle it runs before this returns. A null stream is the legacy one. */
#define CUDASHIM_HOST_WORK_BYTES 1024
__CUDASHIM_API cudaError_t cudashimLaunchHostWork(cudaStream_t stream, void (*function)(void *),
                                                  const void *data, size_t size);

#endif
