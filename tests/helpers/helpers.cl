/* Kernels that expose the helpers for hand-written OpenCL C to test_helpers.c. */
#include <cudashim/atomic.cl>
#include <cudashim/block.cl>
#include <cudashim/cuda.cl>
#include <cudashim/memory.cl>
#include <cudashim/shared.cl>

enum { ROW = 96 };
#define ALIGNED __attribute__((aligned(16)))

#define COPY(to, from, count)                                                                      \
  for (int i = 0; i < (count); i++)                                                                \
  (to)[i] = (from)[i]

/* Runs one operation on a row that starts as `pattern`, with a source that is its second row. */
#define TRY(target, operation)                                                                     \
  COPY(target, pattern, ROW);                                                                      \
  operation;                                                                                       \
  COPY(out, target, ROW);                                                                          \
  out += ROW
#define TRY_SOURCES(space, target)                                                                 \
  TRY(target, cs_memcpy_##space##_global(target + to, global_source + from, bytes));               \
  TRY(target, cs_memcpy_##space##_local(target + to, local_source + from, bytes));                 \
  TRY(target, cs_memcpy_##space##_private(target + to, private_source + from, bytes));             \
  TRY(target, cs_memcpy_##space##_constant(target + to, pattern + ROW + from, bytes));             \
  TRY(target, cs_memmove_##space##_constant(target + to, pattern + ROW + from, bytes));            \
  TRY(target, cs_memmove_##space##_##space(target + to, target + from, bytes));                    \
  TRY(target, cs_memset_##space(target + to, 0x1a5, bytes))

/* A block of one thread for each case: to, from and bytes. */
__global__ void memory(global uchar *results, global uchar *scratch, global const int *cases,
                       constant uchar *pattern) {
  local uchar local_target[ROW] ALIGNED, local_source[ROW] ALIGNED;
  uchar private_target[ROW] ALIGNED, private_source[ROW] ALIGNED;
  global uchar *global_target = scratch + blockIdx.x * 2 * ROW,
               *global_source = global_target + ROW;
  global uchar *out = results + blockIdx.x * 21 * ROW;
  const int to = cases[3 * blockIdx.x], from = cases[3 * blockIdx.x + 1];
  const int bytes = cases[3 * blockIdx.x + 2];
  COPY(global_source, pattern + ROW, ROW);
  COPY(local_source, pattern + ROW, ROW);
  COPY(private_source, pattern + ROW, ROW);
  TRY_SOURCES(global, global_target);
  TRY_SOURCES(local, local_target);
  TRY_SOURCES(private, private_target);
}

/* Copies rows into a zeroed tile, and from there to the same places in `out`. Then `tile_out` gets
 * the whole tile. A pitch of 0 asks for the contiguous copies. */
__global__ void block(global uchar *out, global uchar *tile_out, global const uchar *in, int place,
                      int tile_pitch, int pitch, int bytes, int rows) {
  local uchar tile[1024] ALIGNED;
  const int me = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = me; i < 1024; i += blockDim.x * blockDim.y)
    tile[i] = 0;
  if (pitch) {
    cs_block_copy_strided_local_global(tile + place, tile_pitch, in, pitch, bytes, rows);
    cs_block_copy_strided_global_local(out, pitch, tile + place, tile_pitch, bytes, rows);
  } else {
    cs_block_copy_local_global(tile + place, in, bytes);
    cs_block_copy_global_local(out, tile + place, bytes);
  }
  const event_t first = cs_block_start_global_local(tile_out, tile, 500, 0);
  cs_block_wait(cs_block_start_global_local(tile_out + 500, tile + 500, 524, first));
}

/* Each thread writes its own element of three arrays, and reports its neighbour's. */
__global__ void carve(global int *out, local uint4 *dynamic) {
  cs_shared rest = cs_shared_begin(dynamic);
  const int me = threadIdx.x, next = (me + 1) % blockDim.x;
  local char *bytes = CS_SHARED_TAKE(&rest, char, blockDim.x);
  local int4 *vectors = CS_SHARED_TAKE(&rest, int4, blockDim.x);
  local short *shorts = CS_SHARED_TAKE(&rest, short, blockDim.x);
  bytes[me] = me, vectors[me] = (int4)(10 * me), shorts[me] = 100 * me;
  __syncthreads();
  out[me] = bytes[next] + vectors[next].w + shorts[next];
  if (me == 0)
    out[blockDim.x] = rest - cs_shared_begin(dynamic);
}

/* Blocks that run at the same time must each have their own array. */
__global__ void keep_apart(global uint *out) {
  __shared__ uint tile[64];
  tile[threadIdx.x] = blockIdx.x;
  for (int round = 0; round < 50; round++) {
    __syncthreads();
    const uint other = tile[63 - threadIdx.x];
    __syncthreads();
    tile[threadIdx.x] = other;
  }
  atomic_add(out, tile[threadIdx.x] == blockIdx.x);
}

__global__ void places(global uint *out) {
  const uint thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const uint block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const uint index = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[index] = index + 1000 * gridDim.z;
}

#define SUM(type)                                                                                  \
  __global__ void sum_##type(global type *total, global int *tickets) {                            \
    __shared__ type part;                                                                          \
    if (threadIdx.x == 0)                                                                          \
      part = 0;                                                                                    \
    __syncthreads();                                                                               \
    atomic_inc(tickets + (int)cs_atomic_add_##type##_local(&part, 1));                             \
    __syncthreads();                                                                               \
    cs_atomic_add_##type##_global(total, part / 4);                                                \
  }
SUM(float)
#if CS_FP64 && CS_ATOMICS64
SUM(double)
#endif
