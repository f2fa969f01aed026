/* A three-point moving average, ported from CUDA by hand: pointers name their address space, and
 * dynamic shared memory is a parameter. */
#include <cudashim/block.cl>
#include <cudashim/cuda.cl>

__global__ void smooth(global float *out, global const float *in, local float *tile) {
  const uint first = blockIdx.x * blockDim.x, me = threadIdx.x;
  cs_block_copy_local_global(tile, in + first, (blockDim.x + 2) * sizeof(float));
  out[first + me] = (tile[me] + 2 * tile[me + 1] + tile[me + 2]) * 0.25f;
}
