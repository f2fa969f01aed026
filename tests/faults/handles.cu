// No kind of handle is taken for another, and each survives the attempt. CUDA itself follows many
// such pointers and crashes, so only the calls that it too refuses run under nvcc.
#include "../support/check.cuh"

#include <cstdint>
#include <cstring>

struct Kind {
  const char *name;
  cudaError_t (*use)(void *), (*destroy)(void *);
  void *handle;
};

#define AS(Type, ...)                                                                              \
  [](void *any) {                                                                                  \
    auto it = (Type)(uintptr_t)any;                                                                \
    return __VA_ARGS__;                                                                            \
  }

static cudaResourceDesc resource;
static cudaChannelFormatDesc texel;
static unsigned flags;
static size_t count;
static cudaArray_t level;

template <class Handle, class Create> static void *made(Create create) {
  Handle handle;
  CK(create(&handle));
  return (void *)(uintptr_t)handle;
}
#define MADE(Type, ...) made<Type>([&](Type *it) { return __VA_ARGS__; })

// Each range is refused only where it meets another, however many there are.
static void many_registered_ranges() {
  constexpr size_t COUNT = 3000, STEP = 256, SIZE = 200;
  std::vector<char> all(COUNT * STEP);
  for (size_t i = 0; i < COUNT; i++)
    CK(cudaHostRegister(&all[i * 7 % COUNT * STEP], SIZE, 0));
  EQ(cudaHostRegister(&all[9 * STEP - 1], 2, 0), cudaErrorHostMemoryAlreadyRegistered);
  EQ(cudaHostRegister(&all[9 * STEP + SIZE], 3 * STEP, 0), cudaErrorHostMemoryAlreadyRegistered);
  for (size_t i = 0; i < COUNT; i++)
    CK(cudaHostUnregister(&all[i * STEP]));
  CK(cudaHostRegister(all.data(), all.size(), 0));
  CK(cudaHostUnregister(all.data()));
  cudaGetLastError();
}

int main() {
  many_registered_ranges();
  texel = cudaCreateChannelDesc<float>();
  void *array = MADE(cudaArray_t, cudaMallocArray(it, &texel, 8, 8, cudaArraySurfaceLoadStore));
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = (cudaArray_t)array;
  void *graph = MADE(cudaGraph_t, cudaGraphCreate(it, 0));
  [[maybe_unused]] const cudaTextureDesc sampling = {};
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  const Kind kinds[] = {
      {"memory", AS(void *, cudaMemcpy(&flags, it, 4, cudaMemcpyDeviceToHost)), cudaFree,
       MADE(void *, cudaMalloc(it, 256))},
#ifdef __CUDASHIM__
      {"texture", AS(cudaTextureObject_t, cudaGetTextureObjectResourceDesc(&resource, it)),
       AS(cudaTextureObject_t, cudaDestroyTextureObject(it)),
       MADE(cudaTextureObject_t, cudaCreateTextureObject(it, &resource, &sampling, nullptr))},
      {"surface", AS(cudaSurfaceObject_t, cudaGetSurfaceObjectResourceDesc(&resource, it)),
       AS(cudaSurfaceObject_t, cudaDestroySurfaceObject(it)),
       MADE(cudaSurfaceObject_t, cudaCreateSurfaceObject(it, &resource))},
#endif
      {"array", AS(cudaArray_t, cudaArrayGetInfo(&texel, nullptr, &flags, it)),
       AS(cudaArray_t, cudaFreeArray(it)), array},
      {"mipmap", AS(cudaMipmappedArray_t, cudaGetMipmappedArrayLevel(&level, it, 0)),
       AS(cudaMipmappedArray_t, cudaFreeMipmappedArray(it)),
       MADE(cudaMipmappedArray_t, cudaMallocMipmappedArray(it, &texel, {8, 8, 0}, 2))},
      {"stream", AS(cudaStream_t, cudaStreamSynchronize(it)),
       AS(cudaStream_t, cudaStreamDestroy(it)), MADE(cudaStream_t, cudaStreamCreate(it))},
      {"event", AS(cudaEvent_t, cudaEventSynchronize(it)), AS(cudaEvent_t, cudaEventDestroy(it)),
       MADE(cudaEvent_t, cudaEventCreate(it))},
      {"pool", AS(cudaMemPool_t, cudaMemPoolTrimTo(it, 0)),
       AS(cudaMemPool_t, cudaMemPoolDestroy(it)),
       MADE(cudaMemPool_t, cudaMemPoolCreate(it, &properties))},
      {"executable", AS(cudaGraphExec_t, cudaGraphLaunch(it, nullptr)),
       AS(cudaGraphExec_t, cudaGraphExecDestroy(it)),
       MADE(cudaGraphExec_t, cudaGraphInstantiateWithFlags(it, (cudaGraph_t)graph, 0))},
      {"node", AS(cudaGraphNode_t, cudaGraphNodeGetType(it, (cudaGraphNodeType *)&flags)),
       AS(cudaGraphNode_t, cudaGraphDestroyNode(it)),
       MADE(cudaGraphNode_t, cudaGraphAddEmptyNode(it, (cudaGraph_t)graph, nullptr, 0))},
      {"graph", AS(cudaGraph_t, cudaGraphGetNodes(it, nullptr, &count)),
       AS(cudaGraph_t, cudaGraphDestroy(it)), graph},
      {"pinned memory", AS(void *, cudaHostGetFlags(&flags, it)), cudaFreeHost,
       MADE(void *, cudaMallocHost(it, 256))},
  };
  for (const Kind &wanted : kinds)
    for (const Kind &given : kinds) {
      const bool is_memory = strstr(wanted.name, "memory");
#ifndef __CUDASHIM__
      if (!is_memory)
        continue;
#endif
      if (&wanted == &given)
        continue;
      // CUDA lets a texture or a surface be destroyed when it is not there.
      if (!wanted.destroy(given.handle) && !strstr("texture surface", wanted.name))
        fail("a %s was destroyed as a %s", given.name, wanted.name);
      // Pinned memory is device memory too, and kernels read the other two as if they were.
      if (!(is_memory && strstr("pinned memory texture surface", given.name)) &&
          !wanted.use(given.handle))
        fail("a %s was used as a %s", given.name, wanted.name);
    }
  EQ(cudaFree(array), cudaErrorInvalidValue);
  cudaGetLastError();
  int *other = upload(std::vector<int>(8, 5));
  for (const Kind &kind : kinds) {
    expect(kind.name, 0, kind.use(kind.handle), cudaSuccess);
    expect(kind.name, 1, kind.destroy(kind.handle), cudaSuccess);
  }
  expect("other memory", 7, download(other, 8)[7], 5);
  CK(cudaFree(other));
  return verdict();
}
