/* Checks kernels written in OpenCL C, and OpenCL code that shares the runtime's memory and queues.
 */
#include "../support/expect.h"

#include <cudashim/opencl.h>
#include <unistd.h>

enum { N = 64 };

typedef struct {
  int scale;
  short add;
} Terms;

static const char source[] =
    "#if 0\n#include <cudashim/base.cl>\n#endif\n"
    "/*\n#include <cudashim/base.cl>\n*/\n"
    "  #  include <cudashim/base.cl> // the helpers' types\r\n"
    "typedef struct { int scale; short add; } Terms;\n"
    "kernel void mirror(global cs_uint *out, constant int *in, Terms terms, local int *dynamic,\n"
    "                   global int *none) {\n"
    "  local int fixed[32];\n"
    "  int t = get_local_id(0), last = get_local_size(0) - 1;\n"
    "  fixed[t] = in[get_global_id(0)];\n"
    "  dynamic[t] = OFFSET;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id(0)] = terms.scale * fixed[last - t] + terms.add + dynamic[last - t] + "
    "!!none;\n"
    "}";

static void stall(void *unused) {
  (void)unused;
  usleep(10000);
}

static void kernels(int *device, cudaStream_t stream) {
  cudashimProgram_t program;
  cudashimKernel_t kernel, missing;
  CK(cudashimProgramCreate(&program, source, "-DOFFSET=1000"));
  CK(cudashimProgramGetKernel(&kernel, program, "mirror"));
  EQ(cudashimProgramGetKernel(&missing, program, "mirro"), cudaErrorSymbolNotFound);

  Terms terms = {3, 7};
  const dim3 grid = {2, 1, 1}, block = {N / 2, 1, 1};
  cudashimArg arguments[] = {CUDASHIM_POINTER(device + N + 3), CUDASHIM_POINTER(device + 1),
                             CUDASHIM_VALUE(terms), CUDASHIM_SHARED, CUDASHIM_POINTER(NULL)};
  EQ(cudashimLaunchKernel(kernel, grid, block, arguments, 4, 128, stream), cudaErrorInvalidValue);
  arguments[0].kind = cudashimArgValue;
  EQ(cudashimLaunchKernel(kernel, grid, block, arguments, 5, 128, stream), cudaErrorInvalidValue);
  arguments[0].kind = cudashimArgPointer;

  /* A graph keeps the arguments, and the kernel when its program has gone. */
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CK(cudashimLaunchKernel(kernel, grid, block, arguments, 5, 128, stream));
  CK(cudaStreamEndCapture(stream, &graph));
  terms.scale = 5;
  CK(cudashimLaunchKernel(kernel, grid, block, arguments, 5, 128, stream));
  CK(cudashimProgramDestroy(program));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  for (int scale = 5; scale >= 3; scale -= 2) {
    int seen[N];
    CK(cudaMemcpy(seen, device + N + 3, sizeof seen, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++)
      AT(i, seen[i], scale * ((i ^ 31) + 1) + 1007);
    CK(cudaGraphLaunch(exec, stream));
  }
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
  EQ(cudashimProgramLoad(&program, "no such file.cl", NULL), cudaErrorFileNotFound);
}

static void sharing(int *device, cudaStream_t stream) {
  cl_context context, owner;
  cl_command_queue queue, kept;
  cl_mem buffer;
  size_t offset, size;
  CK(cudashimGetContext(&context, NULL));
  CK(cudashimGetBuffer(device + 1, &buffer, &offset, &size));
  EQ(size, (3 * N - 1) * sizeof(int));
  CK(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL));
  EQ(owner, context);
  EQ(cudashimGetBuffer(&size, &buffer, &offset, NULL), cudaErrorInvalidValue);

  /* The foreign copy follows the legacy stream's fill, and the legacy stream's copy follows it. */
  int seen[3];
  CK(cudaLaunchHostFunc(NULL, stall, NULL));
  CK(cudaMemsetAsync(device + 1, 1, sizeof(int), NULL));
  CK(cudashimStreamBeginWork(stream, &queue));
  CK(clEnqueueCopyBuffer(queue, buffer, buffer, offset, offset + sizeof(int), sizeof(int), 0, NULL,
                         NULL));
  CK(cudashimStreamEndWork(stream));
  CK(cudaMemcpy(seen, device, sizeof seen, cudaMemcpyDeviceToHost));
  EQ(seen[2], 0x01010101);

  CK(cudashimGetQueue(stream, &kept));
  EQ(kept, queue);
  for (int round = 0; round < 20; round++) {
    CK(clEnqueueFillBuffer(kept, buffer, &round, sizeof round, offset, sizeof round, 0, NULL,
                           NULL));
    CK(cudaMemcpy(seen, device, sizeof seen, cudaMemcpyDeviceToHost));
    EQ(seen[1], round);
  }
}

int main(void) {
  int host[3 * N], *device;
  cudaStream_t stream;
  for (int i = 0; i < 3 * N; i++)
    host[i] = i;
  CK(cudaMalloc((void **)&device, sizeof host));
  CK(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
  CK(cudaStreamCreate(&stream));
  kernels(device, stream);
  sharing(device, stream);
  puts("PASS");
  return 0;
}
