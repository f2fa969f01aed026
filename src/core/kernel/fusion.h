/* Small launches of one shape that follow one another, run as one launch. */
#ifndef CUDASHIM_CORE_FUSION_H
#define CUDASHIM_CORE_FUSION_H

#include "kernel.h"

/* The words fit in the least room for arguments that OpenCL allows. */
enum { CS_FUSED_KERNELS = 8, CS_FUSED_WORDS = 124 };

/* What a build depends on. */
typedef struct {
  cs_kernel *kernels[CS_FUSED_KERNELS];
  dim3 block;
  unsigned count;
} cs_fusion_key;

/* It starts with its key and `launches` as zeros. */
typedef struct {
  cs_fusion_key key;
  dim3 grid;
  const cs_route *route;
  unsigned launches, used;
  cl_ulong words[CS_FUSED_WORDS]; /* for each launch, its kernel's place and then its arguments */
} cs_fusion;

/* False, with nothing changed, if the launch cannot join those that are there. */
bool cs_fusion_add(cs_fusion *fusion, const cs_launch *launch, cs_device *device);
/* Builds it, if the driver can. */
void cs_fusion_prepare(const cs_fusion *fusion, cs_device *device);
/* cudaErrorNotReady means that it has no build, and that nothing was done. */
cudaError_t cs_fusion_run(const cs_fusion *fusion, cs_stream *stream);
/* For the builds that a kernel's state keeps. */
void cs_fusion_release(cs_kernel_state *state, const cs_device *device);

#endif
