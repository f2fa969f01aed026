/* Programs written by hand in OpenCL C. */
#ifndef CUDASHIM_CORE_PROGRAM_H
#define CUDASHIM_CORE_PROGRAM_H

#include "kernel.h"

typedef struct cudashimProgram_st cs_program;
typedef struct cudashimKernel_st cs_program_kernel;

/* `title` names the source in the driver's messages. */
cudaError_t cs_program_create(cs_device *device, const char *title, const char *source,
                              const char *options, cs_program **result);
void cs_program_destroy(cs_program *program);
cs_program_kernel *cs_program_find(cs_program *program, const char *name);

/* Checks the arguments against the kernel's parameters, and fills in the launch's kernel and its
 * `arguments`, which must have room for `count`. */
cudaError_t cs_program_bind(cs_program_kernel *kernel, const cudashimArg *arguments, unsigned count,
                            cs_launch *launch);

#endif
