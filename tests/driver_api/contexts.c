/* The driver API with no kernel: contexts and their stack, what they own, memory, copies, arrays,
 * and finding functions by name. */
#include "../support/expect.h"

#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static CUcontext current(void) {
  CUcontext context;
  CK(cuCtxGetCurrent(&context));
  return context;
}

static void *other_thread(void *context) {
  EQ(current(), NULL);
  CK(cuCtxSetCurrent(context));
  CK(cuCtxSynchronize());
  return NULL;
}

static void stack_and_ownership(void) {
  CUcontext first, second, popped, owner;
  CUdeviceptr kept, lost;
  CUstream stream;
  unsigned flags;
  EQ(cuMemAlloc(&kept, 4), CUDA_ERROR_INVALID_CONTEXT);
  EQ(cuCtxPopCurrent(&popped), CUDA_ERROR_INVALID_CONTEXT);
  EQ(cuCtxCreate(&first, NULL, 0, 99), CUDA_ERROR_INVALID_DEVICE);
  CK(cuCtxCreate(&first, NULL, CU_CTX_SCHED_YIELD, 0));
  CK(cuCtxGetFlags(&flags));
  EQ(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
  CK(cuMemAlloc(&kept, 64));
  CK(cuMemsetD32(kept, 7, 16));

  CK(cuCtxCreate(&second, NULL, 0, 0));
  CK(cuMemAlloc(&lost, 64));
  CK(cuStreamCreate(&stream, 0));
  CK(cuStreamGetCtx(stream, &owner));
  EQ(owner, second);
  CK(cuPointerGetAttribute((void *)&owner, CU_POINTER_ATTRIBUTE_CONTEXT, kept + 5));
  EQ(owner, first);
  CK(cuCtxPopCurrent(&popped));
  EQ(popped, second);
  EQ(current(), first);
  pthread_t thread;
  CK(pthread_create(&thread, NULL, other_thread, second));
  CK(pthread_join(thread, NULL));

  CK(cuCtxPushCurrent(second));
  CK(cuCtxDestroy(second));
  EQ(current(), first);
  EQ(cuMemGetAddressRange(NULL, NULL, lost), CUDA_ERROR_NOT_FOUND);
  CK(cuMemcpyDtoH(&flags, kept + 60, 4));
  EQ(flags, 7);
  CK(cuCtxDestroy(first));
  EQ(current(), NULL);
}

static void beside_the_runtime(void) {
  CUcontext primary;
  unsigned flags;
  int active, value = 0;
  void *memory;
  CK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EQ(active, 0);
  CK(cudaMalloc(&memory, 4));
  CK(cuDevicePrimaryCtxRetain(&primary, 0));
  EQ(current(), primary);
  CK(cuMemsetD16((CUdeviceptr)memory, 0x1234, 2));
  CK(cuDevicePrimaryCtxRelease(0));
  CK(cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost));
  EQ(value, 0x12341234);
  EQ(cuMemFree((CUdeviceptr)memory + 1), CUDA_ERROR_INVALID_VALUE);
  CK(cudaGetLastError());
  CK(cuMemFree((CUdeviceptr)memory));
}

static void pointers(void) {
  CUdeviceptr pointer, base;
  size_t size;
  unsigned long long first_id, second_id;
  unsigned type = 9;
  EQ(cuMemAlloc(&pointer, 0), CUDA_ERROR_INVALID_VALUE);
  CK(cuMemAlloc(&pointer, 1024));
  CK(cuMemGetAddressRange(&base, &size, pointer + 1000));
  EQ(base, pointer);
  EQ(size, 1024);
  CK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer));
  EQ(type, CU_MEMORYTYPE_DEVICE);
  CK(cuPointerGetAttribute(&first_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, pointer));
  CK(cuMemFree(pointer));
  CK(cuMemAlloc(&pointer, 1024));
  CK(cuPointerGetAttribute(&second_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, pointer));
  EQ(first_id != second_id, 1);
  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void *answers[] = {&type};
  EQ(cuPointerGetAttribute(&type, asked, (CUdeviceptr)&size), CUDA_ERROR_INVALID_VALUE);
  CK(cuPointerGetAttributes(1, &asked, answers, (CUdeviceptr)&size));
  EQ(type, 0);
}

static void boxes(void) {
  short in[3][4][5], out[2][2][3] = {0}, rows[2][4] = {0};
  for (int i = 0; i < 60; i++)
    in[i / 20][i / 5 % 4][i % 5] = (short)i;
  CUarray array;
  CUDA_ARRAY3D_DESCRIPTOR shape = {5, 4, 3, CU_AD_FORMAT_SIGNED_INT16, 1, 0}, told;
  CK(cuArray3DCreate(&array, &shape));
  CK(cuArray3DGetDescriptor(&told, array));
  EQ(told.Format == shape.Format && told.Depth == 3 && told.NumChannels == 1, 1);
  CK(cuMemcpy3D(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                 .srcHost = in,
                                 .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                 .dstArray = array,
                                 .WidthInBytes = 10,
                                 .Height = 4,
                                 .Depth = 3}));
  CUDA_MEMCPY3D part = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                        .srcArray = array,
                        .srcXInBytes = 4,
                        .srcY = 2,
                        .srcZ = 1,
                        .dstMemoryType = CU_MEMORYTYPE_HOST,
                        .dstHost = out,
                        .dstPitch = 6,
                        .dstHeight = 2,
                        .WidthInBytes = 6,
                        .Height = 2,
                        .Depth = 2};
  CK(cuMemcpy3D(&part));
  for (int i = 0; i < 12; i++)
    AT(i, out[i / 6][i / 3 % 2][i % 3], in[1 + i / 6][2 + i / 3 % 2][2 + i % 3]);
  part.srcZ = 2;
  EQ(cuMemcpy3D(&part), CUDA_ERROR_INVALID_VALUE);
  CK(cuArrayDestroy(array));

  CUdeviceptr pitched;
  size_t pitch;
  CK(cuMemAllocPitch(&pitched, &pitch, 8, 3, 4));
  CK(cuMemsetD2D8(pitched, pitch, 0, 8, 3));
  CK(cuMemsetD2D16(pitched + pitch + 2, pitch, 5, 2, 1));
  CK(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                 .srcDevice = pitched,
                                 .srcPitch = pitch,
                                 .srcY = 1,
                                 .dstMemoryType = CU_MEMORYTYPE_HOST,
                                 .dstHost = rows,
                                 .dstPitch = 8,
                                 .WidthInBytes = 8,
                                 .Height = 2}));
  for (int i = 0; i < 8; i++)
    AT(i, rows[i / 4][i % 4], i == 1 || i == 2 ? 5 : 0);
}

static void by_name(void) {
  PFN_cuMemAlloc_v3020 allocate;
  void *legacy, *per_thread;
  CUdriverProcAddressQueryResult status;
  CUdeviceptr pointer;
  CK(cuGetProcAddress("cuMemAlloc", (void **)&allocate, 12000, 0, &status));
  CK(allocate(&pointer, 4));
  CK(cuGetProcAddress("cuMemcpy", &legacy, 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL));
  CK(cuGetProcAddress("cuMemcpy", &per_thread, 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
                      NULL));
  EQ(legacy && per_thread && legacy != per_thread, 1);
  cuGetProcAddress("cuLibraryUnload", &legacy, 11080, 0, &status);
  EQ(status, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  cuGetProcAddress("cuNonesuch", &legacy, 12000, 0, &status);
  EQ(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  EQ(legacy, NULL);
  CUresult (*narrow)(unsigned, unsigned, unsigned) = dlsym(dlopen(NULL, RTLD_LAZY), "cuMemsetD32");
  EQ(narrow && narrow(0, 0, 1) != CUDA_SUCCESS, 1);

  const char *text;
  CK(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &text));
  CK(strcmp(text, "CUDA_ERROR_INVALID_PTX"));
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the test.
  EQ(cuGetErrorString((CUresult)12345, &text), CUDA_ERROR_INVALID_VALUE);
}

int main(void) {
  int count, value;
  EQ(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
  CK(cuInit(0));
  for (int attribute = 1; attribute < 130; attribute++)
    AT(attribute, cuDeviceGetAttribute(&value, attribute, 0), 0);
  stack_and_ownership();
  beside_the_runtime();
  pointers();
  boxes();
  by_name();
  puts("PASS");
}
