/* CUDA's names for a thread's place and for the block barrier, in hand-written OpenCL C. */
#ifndef CUDASHIM_CUDA_CL
#define CUDASHIM_CUDA_CL
#include <cudashim/index.cl>

#define CS_CUDA_AXES(index) ((uint3)(index(0), index(1), index(2)))
#define threadIdx CS_CUDA_AXES(cs_index_thread)
#define blockIdx CS_CUDA_AXES(cs_index_block)
#define blockDim CS_CUDA_AXES(cs_index_block_size)
#define gridDim CS_CUDA_AXES(cs_index_grid_size)

#define __global__ __kernel
#define __device__
#define __shared__ __local
#define __restrict__ restrict

/* Unlike CUDA's, it must be reached by every thread of the block, even one with nothing to do. */
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#endif
