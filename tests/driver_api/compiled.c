/* Code that is compiled as the program runs, and the driver API's ways to load and launch it. */
#include "driver.h"

#include <cuda_runtime_api.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <pthread.h>

typedef struct {
  char *bytes;
  size_t size;
} image;

/* A cubin if the first option names a real architecture, and otherwise PTX. */
static image compile(nvrtcProgram program, const char *const *options) {
  int count = 0;
  while (options[count])
    count++;
  image made = {calloc(1, 1 << 20), 0};
  if (nvrtcCompileProgram(program, count, options)) {
    nvrtcGetProgramLog(program, made.bytes);
    puts(made.bytes);
    exit(1);
  }
  int real = strstr(options[0], "sm_") != NULL;
  CK((real ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &made.size));
  EQ(made.size < 1 << 20, 1);
  CK((real ? nvrtcGetCUBIN : nvrtcGetPTX)(program, made.bytes));
  return made;
}
#define OPTIONS(...) ((const char *[]){__VA_ARGS__, NULL})

static image build(const char *source, const char *const *options) {
  nvrtcProgram program;
  CK(nvrtcCreateProgram(&program, source, NULL, 0, NULL, NULL));
  image made = compile(program, options);
  CK(nvrtcDestroyProgram(&program));
  return made;
}

static CUmodule loaded(image code) {
  CUmodule module;
  CK(cuModuleLoadData(&module, code.bytes));
  free(code.bytes);
  return module;
}

/* Memory and a stream from the runtime, too. */
static void templates_and_headers(void) {
  const char *headers[] =
      {"#include \"../factor.h\"\n"
       "template <class T> __device__ T step(T x) { return x * K + sqrtf(16); }",
       "#define K FACTOR"},
             *header_names[] = {"a/step.h", "../factor.h"}, *name = "work::apply<double, 2>",
             *lowered;
  const char *source = "#include \"a/step.h\"\n"
                       "typedef long long int64_t;\n"
                       "namespace work {\n"
                       "__constant__ int64_t added;\n"
                       "template <class T, int TIMES> __global__ void apply(T *v, int n) {\n"
                       "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                       "  T x = i < n ? v[i] : 0;\n"
                       "  for (int k = 0; k < TIMES; k++) x = step(x);\n"
                       "  x += __shfl_xor_sync(~0u, x, 1);\n"
                       "  if (i < n) v[i] = x + added;\n"
                       "}}";
  nvrtcProgram program;
  CK(nvrtcCreateProgram(&program, source, "apply.cu", 2, headers, header_names));
  CK(nvrtcAddNameExpression(program, name));
  CK(nvrtcAddNameExpression(program, "&work::added"));
  EQ(nvrtcGetLoweredName(program, name, &lowered), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  CUmodule module = loaded(
      compile(program, OPTIONS("--gpu-architecture=compute_75", "-DFACTOR=3", "--std=c++17")));
  CUdeviceptr added;
  CK(nvrtcGetLoweredName(program, "&work::added", &lowered));
  CK(cuModuleGetGlobal(&added, NULL, module, lowered));
  CK(cuMemsetD32(added, 1000, 1));
  CK(nvrtcGetLoweredName(program, name, &lowered));

  double values[100];
  int n = 100;
  for (int i = 0; i < n; i++)
    values[i] = i;
  void *v;
  cudaStream_t stream;
  CK(cudaMalloc(&v, sizeof values));
  CK(cudaMemcpy(v, values, sizeof values, cudaMemcpyHostToDevice));
  CK(cudaStreamCreate(&stream));
  CK(cuLaunchKernel(function_in(module, lowered), 2, 1, 1, 64, 1, 1, 0, stream,
                    (void *[]){(void *)&v, &n}, NULL));
  CK(cudaMemcpy(values, v, sizeof values, cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; i++)
    AT(i, values[i], 9 * (i + (i ^ 1)) + 1032);
  CK(nvrtcDestroyProgram(&program));
}

static void mistakes(void) {
  static char log[4096];
  nvrtcProgram program;
  CK(nvrtcCreateProgram(&program, "\n__global__ void k() { nonesuch(); }", "bad.cu", 0, 0, 0));
  EQ(nvrtcCompileProgram(program, 1, OPTIONS("--nonesuch")), NVRTC_ERROR_INVALID_OPTION);
  EQ(nvrtcCompileProgram(program, 0, NULL), NVRTC_ERROR_COMPILATION);
  CK(nvrtcGetProgramLog(program, log));
  EQ(!strncmp(log, "bad.cu", 6) && log[7] == '2' && strstr(log, "nonesuch"), 1);
  CK(nvrtcDestroyProgram(&program));
  CK(nvrtcCreateProgram(&program, "\n#include <lost.h>", "bad.cu", 0, 0, 0));
  EQ(nvrtcCompileProgram(program, 0, NULL), NVRTC_ERROR_COMPILATION);
  CK(nvrtcGetProgramLog(program, log));
  EQ(!strncmp(log, "bad.cu(2): ", 11) && strstr(log, "cannot open source file \"lost.h\""), 1);
  CK(nvrtcDestroyProgram(&program));
}

static void *compile_and_run(void *number) {
  char option[32];
  snprintf(option, sizeof option, "-DN=%d", *(int *)number);
  enter_context();
  CUmodule module = loaded(build("int own() { return N; }\n"
                                 "extern \"C\" __global__ void k(int *p) { *p = own(); }",
                                 OPTIONS("-arch=sm_90", "-default-device", option)));
  CUdeviceptr word = upload(option, 4);
  LAUNCH(function_in(module, "k"), 1, &word);
  EQ(word_at(word), *(int *)number);
  return NULL;
}

static void many_threads(void) {
  pthread_t threads[4];
  int numbers[] = {3, 5, 7, 9};
  for (int i = 0; i < 4; i++)
    CK(pthread_create(&threads[i], NULL, compile_and_run, &numbers[i]));
  for (int i = 0; i < 4; i++)
    CK(pthread_join(threads[i], NULL));
}

/* The callee is real PTX, which has integers where the caller has a pointer and a float. */
static void linking(void) {
  static char callee[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                         ".visible .func put(.param .b64 p, .param .b32 x) {\n"
                         "  .reg .b64 a; .reg .f32 f; .reg .s32 i; ld.param.b64 a, [p];\n"
                         "  ld.param.f32 f, [x]; cvt.rni.s32.f32 i, f; red.add.s32 [a], i; ret; }";
  image caller = build("extern \"C\" __device__ void put(int *, float);\n"
                       "extern \"C\" __global__ void k(int *p) { put(p, 20.75f); }",
                       OPTIONS("-arch=compute_75", "-rdc=true"));
  CUdeviceptr word = upload(&(int){0}, 4);
  CUlinkState state;
  CUmodule module;
  void *cubin;
  size_t size;
  CK(cuLinkCreate(0, NULL, NULL, &state));
  CK(cuLinkAddData(state, CU_JIT_INPUT_PTX, caller.bytes, caller.size, "caller", 0, NULL, NULL));
  CK(cuLinkAddData(state, CU_JIT_INPUT_PTX, callee, sizeof callee, "callee", 0, NULL, NULL));
  CK(cuLinkComplete(state, &cubin, &size));
  CK(cuModuleLoadData(&module, cubin));
  CK(cuLinkDestroy(state));
  LAUNCH(function_in(module, "k"), 1, &word);
  EQ(word_at(word), 21);

  static char linked[1 << 20];
  for (int whole = 0; whole < 2; whole++) {
    nvJitLinkHandle link;
    CK(nvJitLinkCreate(&link, 1, OPTIONS("-arch=sm_90")));
    CK(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, caller.bytes, caller.size, "caller"));
    if (whole)
      CK(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, callee, sizeof callee, "callee"));
    EQ(nvJitLinkComplete(link) == NVJITLINK_SUCCESS, whole);
    CK(whole ? nvJitLinkGetLinkedCubin(link, linked) : nvJitLinkGetErrorLog(link, linked));
    EQ(whole || strstr(linked, "put"), 1);
    CK(nvJitLinkDestroy(&link));
  }
  CUlibrary library;
  CUkernel kernel;
  CK(cuLibraryLoadData(&library, linked, NULL, NULL, 0, NULL, NULL, 0));
  CK(cuLibraryGetKernel(&kernel, library, "k"));
  LAUNCH((CUfunction)kernel, 2, &word);
  EQ(word_at(word), 63);
  CK(cuLibraryUnload(library));
  free(caller.bytes);
}

static void barrier_of_libcudacxx(void) {
  CUmodule module = loaded(build("#include <cuda/barrier>\n"
                                 "extern \"C\" __global__ void k(int *p) {\n"
                                 "  __shared__ cuda::barrier<cuda::thread_scope_block> all;\n"
                                 "  __shared__ int parts[8];\n"
                                 "  if (!threadIdx.x) init(&all, 8);\n"
                                 "  __syncthreads();\n"
                                 "  parts[threadIdx.x] = threadIdx.x;\n"
                                 "  all.arrive_and_wait();\n"
                                 "  atomicAdd(p, parts[7 - threadIdx.x] * threadIdx.x); }",
                                 OPTIONS("-arch=sm_90")));
  CUdeviceptr word = upload(&(int){0}, 4);
  LAUNCH(function_in(module, "k"), 8, &word);
  EQ(word_at(word), 56);
}

static const char kernels[] =
    "extern \"C\" __global__ void add(char amount, int *p) { atomicAdd(p, amount); }\n"
    "extern \"C\" __global__ void fetch(cudaTextureObject_t t, int *p) {\n"
    "  *p = __float2int_rn(255 * tex2D<float>(t, 1, 1)); }\n"
    "extern \"C\" __global__ void fail() { __trap(); }";

static void other_launches(CUmodule module) {
  CUfunction add = function_in(module, "add");
  CUdeviceptr word = upload(&(int){0}, 4);
  struct {
    char amount;
    CUdeviceptr word;
  } packed = {2, word};
  size_t size = sizeof packed;
  CK(cuFuncSetBlockShape(add, 3, 1, 1));
  CK(cuParamSetv(add, 0, &packed, sizeof packed));
  CK(cuParamSetSize(add, sizeof packed));
  CK(cuLaunchGrid(add, 2, 2));
  EQ(word_at(word), 24);
  EQ(cuLaunchKernel(add, 1, 1, 1, 2048, 1, 1, 0, NULL, (void *[]){&packed, &word}, NULL),
     CUDA_ERROR_INVALID_VALUE);

  CUgraph graph;
  CUgraphNode fill, launch;
  CUgraphExec exec;
  CUcontext context;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  CUDA_KERNEL_NODE_PARAMS node = {add, 1, 1, 1, 5, 1, 1, .extra = extra};
  CK(cuCtxGetCurrent(&context));
  CK(cuGraphCreate(&graph, 0));
  CK(cuGraphAddMemsetNode(&fill, graph, NULL, 0, &(CUDA_MEMSET_NODE_PARAMS){word, 4, 100, 4, 1, 1},
                          context));
  CK(cuGraphAddKernelNode(&launch, graph, &fill, 1, &node));
  packed.amount = 7;
  CK(cuGraphInstantiate(&exec, graph, 0));
  CK(cuGraphLaunch(exec, NULL));
  EQ(word_at(word), 110);
  CK(cuGraphExecKernelNodeSetParams(exec, launch, &node));
  CK(cuGraphLaunch(exec, NULL));
  EQ(word_at(word), 135);

  int grid, block, blocks;
  CK(cuOccupancyMaxPotentialBlockSize(&grid, &block, add, NULL, 0, 300));
  CK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, block, 0));
  EQ(block > 0 && block <= 300 && grid % blocks == 0, 1);
}

/* Bytes are read as fractions unless a flag says otherwise. */
static void texture_object(CUmodule module) {
  const unsigned char texels[] = {10, 20, 30, 40};
  CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
  CUarray *array = &resource.res.array.hArray;
  CUtexObject texture;
  CK(cuArrayCreate(array, &(CUDA_ARRAY_DESCRIPTOR){2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1}));
  CK(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                 .srcHost = texels,
                                 .srcPitch = 2,
                                 .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                 .dstArray = *array,
                                 .WidthInBytes = 2,
                                 .Height = 2}));
  CK(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){0}, NULL));
  CUdeviceptr word = upload(texels, 4);
  LAUNCH(function_in(module, "fetch"), 1, &texture, &word);
  EQ(word_at(word), 40);
}

#if CUDA_VERSION < 13000
static void texture_reference(void) {
  CUmodule module =
      loaded(build("texture<short, 1> numbers;\n"
                   "extern \"C\" __global__ void k(int *p) { *p = tex1Dfetch(numbers, 2); }",
                   OPTIONS("-arch=sm_70")));
  const short texels[] = {1, 2, -3, 4};
  CUdeviceptr memory = upload(texels, sizeof texels), word = upload(texels, 4);
  CUtexref reference;
  CK(cuModuleGetTexRef(&reference, module, "numbers"));
  CK(cuTexRefSetAddress(NULL, reference, memory, sizeof texels));
  CK(cuTexRefSetFormat(reference, CU_AD_FORMAT_SIGNED_INT16, 1));
  CK(cuTexRefSetFlags(reference, CU_TRSF_READ_AS_INTEGER));
  LAUNCH(function_in(module, "k"), 1, &word);
  EQ(word_at(word), -3);
  CK(cuModuleUnload(module));
}

/* Before the runtime is used, which would keep the device from being reset. */
static void new_context_after_a_fault(const char *code) {
  for (int round = 0; round < 2; round++) {
    CUcontext context;
    CUmodule module;
    CK(cuCtxCreate(&context, 0, 0));
    CK(cuModuleLoadData(&module, code));
    LAUNCH(function_in(module, "fail"), 1, NULL);
    EQ(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
    CK(cuCtxDestroy(context));
  }
}
#endif

int main(void) {
  image code = build(kernels, OPTIONS("-arch=sm_90"));
  CK(cuInit(0));
#if CUDA_VERSION < 13000
  new_context_after_a_fault(code.bytes);
  enter_context();
  texture_reference();
#endif
  enter_context();
  CUmodule module = loaded(code);
  other_launches(module);
  texture_object(module);
  templates_and_headers();
  mistakes();
  many_threads();
  linking();
  barrier_of_libcudacxx();
  puts("PASS");
}
