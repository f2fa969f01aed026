/* Runs a few scenarios again and again, with each of the runtime's calls to OpenCL and to the
 * allocator failing in turn. An API call may then fail, but it must work when it is tried again,
 * the data must come out right, and nothing may leak. */
#include "../../support/expect.h"
#include "inject.h"
#include "module.h"

#include <sys/wait.h>
#include <unistd.h>

enum { N = 64, BYTES = N * sizeof(unsigned), NOT_REACHED = 77 };

static test_module module;

static void verify(int line, cudaError_t first, cudaError_t second) {
  if (first && (first != cudaErrorMemoryAllocation || second || !failed_call)) {
    printf("line %d: %s, then %s, after %s failed\n", line, cudaGetErrorName(first),
           cudaGetErrorName(second), failed_call);
    exit(1);
  }
}

#define TRY(call)                                                                                  \
  do {                                                                                             \
    cudaError_t first = (call);                                                                    \
    verify(__LINE__, first, first ? (call) : cudaSuccess);                                         \
  } while (0)

static void add_one(void *data) { ++*(unsigned *)data; }

static cudaError_t capture(cudaStream_t stream, unsigned *data, cudaGraph_t *graph) {
  cudaError_t error = cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (error)
    return error;
  error = launch_step(&module, data, N, 2, stream);
  cudaError_t end = cudaStreamEndCapture(stream, graph);
  return error ? error : end;
}

static cudaError_t poll(cudaStream_t stream) {
  cudaError_t error;
  while ((error = cudaStreamQuery(stream)) == cudaErrorNotReady)
    usleep(1000);
  return error;
}

static void everyday_work(void) {
  static unsigned host[N], registered[N], seen[N];
  unsigned *kept, *scratch, *pinned;
  cudaStream_t stream;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  float time;
  for (int i = 0; i < N; i++)
    host[i] = registered[i] = i;
  TRY(cudaMalloc((void **)&kept, BYTES));
  TRY(cudaMemcpy(kept, host, BYTES, cudaMemcpyHostToDevice));
  TRY(cudaMallocHost((void **)&pinned, BYTES));
  TRY(cudaHostRegister(registered, BYTES, cudaHostRegisterMapped));
  TRY(cudaStreamCreate(&stream));
  TRY(cudaEventCreate(&event));
  TRY(launch_step(&module, registered, N, 5, NULL));
  TRY(cudaMallocAsync((void **)&scratch, 17 << 20, stream));
  TRY(cudaMemsetAsync(scratch, 0, 1 << 17, stream));
  TRY(cudaMemcpyAsync(scratch, host, BYTES, cudaMemcpyHostToDevice, stream));
  TRY(launch_step(&module, scratch, N, 1, stream));
  TRY(cudaMemcpy2DAsync(pinned, 8, scratch, 16, 8, N / 4, cudaMemcpyDeviceToHost, stream));
  TRY(cudaLaunchHostFunc(stream, add_one, pinned));
  TRY(cudaEventRecord(event, stream));
  TRY(cudaStreamWaitEvent(NULL, event, 0));
  TRY(cudaMemcpy(scratch + N, scratch, BYTES, cudaMemcpyDeviceToDevice));
  TRY(capture(stream, scratch + N, &graph));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphLaunch(exec, stream));
  TRY(cudaEventSynchronize(event));
  TRY(cudaEventElapsedTime(&time, event, event));
  TRY(cudaMemcpy(seen, scratch + N, BYTES, cudaMemcpyDeviceToHost));
  TRY(cudaFreeAsync(scratch, stream));
  TRY(poll(stream));
  TRY(cudaHostUnregister(registered));
  for (int i = 0; i < N; i++) {
    AT(i, seen[i], 9 * i + 5);
    AT(i, registered[i], 3 * i + 5);
  }
  EQ(pinned[0], 2);
  EQ(pinned[3], 16);
  TRY(cudaMemcpy(seen, kept, BYTES, cudaMemcpyDeviceToHost));
  EQ(memcmp(seen, host, BYTES), 0);
  TRY(cudaGraphExecDestroy(exec));
  TRY(cudaGraphDestroy(graph));
  TRY(cudaFreeHost(pinned));
  TRY(cudaFree(kept));
}

static void read_program(void) {
  cudashimProgram_t program;
  cudashimKernel_t kernel;
  (void)cudashimCacheClear();
  TRY(cudashimProgramCreate(&program, "kernel void set(global int *p) { *p = 42; }", NULL));
  TRY(cudashimProgramGetKernel(&kernel, program, "set"));
  TRY(cudashimProgramDestroy(program));
}

static void run_program(void) {
  cudashimProgram_t program;
  cudashimKernel_t kernel;
  int *value;
  const dim3 one = {1, 1, 1};
  TRY(cudashimProgramCreate(&program, "kernel void set(global int *p) { *p = 42; }", NULL));
  TRY(cudashimProgramGetKernel(&kernel, program, "set"));
  TRY(cudaMallocManaged((void **)&value, sizeof *value, cudaMemAttachGlobal));
  TRY(cudashimLaunchKernel(kernel, one, one, &(cudashimArg)CUDASHIM_POINTER(value), 1, 0, NULL));
  TRY(cudaDeviceSynchronize());
  EQ(*value, 42);
  TRY(cudashimProgramDestroy(program));
}

/* A host function's thread lets go of its last event just after the stream has moved on. */
static long settled_objects(long expected) {
  CK(cudaDeviceReset());
  for (int i = 0; i < 2000 && held_objects > expected; i++)
    usleep(1000);
  return held_objects;
}

static void fail_each_call(const char *name, void scenario(void)) {
  scenario();
  CK(cudaDeviceReset());
  usleep(100000);
  long held = held_objects, n = 0;
  do {
    failed_call = NULL;
    calls_until_fault = ++n;
    scenario();
    calls_until_fault = 0;
    AT(n, settled_objects(held) <= held, 1);
  } while (failed_call);
  printf("%s: %ld calls\n", name, n - 1);
  EQ(n > 10, 1);
}

/* A process starts up only once. */
static void fail_each_call_of_start_up(void) {
  int status = 0, n = 0;
  while (status == 0) {
    n++;
    pid_t child = fork();
    if (child == 0) {
      calls_until_fault = n;
      TRY(cudaFree(NULL));
      exit(failed_call ? 0 : NOT_REACHED);
    }
    EQ(waitpid(child, &status, 0), child);
  }
  AT(n, WIFEXITED(status) && WEXITSTATUS(status) == NOT_REACHED, 1);
  printf("start-up: %d calls\n", n - 1);
}

/* With an argument, only the scenario that depends on the pointer mode is run. */
int main(int count, char **arguments) {
  (void)arguments;
  write_module(&module);
  register_module(&module);
  if (count == 1) {
    fail_each_call_of_start_up();
    fail_each_call("reading a program", read_program);
    fail_each_call("running a program", run_program);
  }
  fail_each_call("everyday work", everyday_work);
  puts("PASS");
  return 0;
}
