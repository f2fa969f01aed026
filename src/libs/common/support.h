/* What the libraries share: their own OpenCL C kernels, and their messages. Each library links a
 * private copy, which sees that library's embedded text. */
#ifndef CUDASHIM_LIBS_SUPPORT_H
#define CUDASHIM_LIBS_SUPPORT_H

#include <cuda_runtime.h>
#include <cudashim/opencl.h>
#include <stdbool.h>

#define CS_COUNT(array) (sizeof(array) / sizeof *(array))

/* One launch. The program is the library's embedded files, joined, and is built once for each
 * distinct `options`. */
typedef struct {
  const char *name, *options;
  dim3 grid, block;
  const cudashimArg *arguments;
  unsigned count;
  cudaStream_t stream;
  size_t shared_bytes;
} cs_lib_launch;

cudaError_t cs_lib_run(cs_lib_launch launch);

/* What the choice of a kernel depends on, for the current device. */
typedef struct {
  bool cpu;           /* not Oclgrind, which is used to check the code that a GPU would run */
  bool shares_memory; /* the host can use device pointers */
  bool addresses;     /* kernels can follow a pointer that is stored in memory */
  bool ptx;           /* the driver is NVIDIA's */
  bool tensor_cores;  /* and the card has those of compute capability 8.0 */
  bool no_doubles;    /* the driver has none */
  int processors;
} cs_lib_facts;

cs_lib_facts cs_lib_device(void);

/* The libraries' kernels have no doubles in software. If the device has none, this says so. */
bool cs_lib_refuses_doubles(void);

typedef struct {
  size_t room;   /* bytes to the allocation's end; 0 if kernels cannot reach the pointer */
  cl_mem buffer; /* null for host memory that only the library's own kernels can be given */
  size_t offset;
} cs_lib_place;

cs_lib_place cs_lib_locate(const void *pointer);

/* Blocks of `threads` for `count` items, capped so that a kernel must loop over the rest. */
unsigned cs_lib_blocks(size_t count, unsigned threads);

/* Many programs ignore a library's status, so what real CUDA would have done and this cannot is
 * also said on stderr. */
__attribute__((format(printf, 1, 2))) void cs_lib_explain(const char *format, ...);

/* For the libraries' GetProperty. Returns 0 if there is no such property. */
int cs_lib_version_part(int part, int major, int minor, int patch, int *value);

#endif
