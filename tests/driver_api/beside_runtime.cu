// What programs on the runtime ask of the driver: a stream's device, by way of its context, and
// virtual memory management and tensor maps where the device has them.
#include "../support/expect.h"

#include <cuda.h>
#include <cudaTypedefs.h>

__global__ void put(int *p) { *p = 7; }

int main() {
  cudaStream_t stream;
  CUcontext context = nullptr;
  CUdevice device = -1;
  CK(cudaStreamCreate(&stream));
  CK(cuStreamGetCtx(stream, &context));
  CK(cuCtxPushCurrent(context));
  CK(cuCtxGetDevice(&device));
  EQ(device, 0);

  int has_mapping = -1, value = 0, *p;
  const char *text = nullptr;
  CK(cuGetErrorString(cuDeviceGet(&device, 0), &text));
  EQ(text != nullptr, true);
  CK(cuDeviceGetAttribute(&has_mapping, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                          device));
  CUmemAllocationProp what = {};
  what.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  what.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  CUdeviceptr at = 0;
  size_t page = 0;
  EQ(cuMemGetAllocationGranularity(&page, &what, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED),
     has_mapping ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
  if (has_mapping) {
    CUmemGenericAllocationHandle piece;
    CUmemAccessDesc who = {what.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CK(cuMemAddressReserve(&at, page, 0, 0, 0));
    CK(cuMemCreate(&piece, page, &what, 0));
    CK(cuMemMap(at, page, 0, piece, 0));
    CK(cuMemRelease(piece));
    CK(cuMemSetAccess(at, page, &who, 1));
    p = (int *)at;
  } else {
    CK(cudaMalloc(&p, 4));
  }
  put<<<1, 1>>>(p);
  CK(cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost));
  EQ(value, 7);
  if (has_mapping) {
    CK(cuMemUnmap(at, page));
    CK(cuMemAddressFree(at, page));
  }

  int major = 0;
  void *entry = nullptr;
  CUtensorMap map;
  const uint64_t size = 4;
  const uint32_t box = 4, step = 1;
  CK(cudaMalloc(&p, size * sizeof *p));
  CK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  CK(cuGetProcAddress("cuTensorMapEncodeTiled", &entry, 12000, 0, nullptr));
  EQ(((PFN_cuTensorMapEncodeTiled_v12000)entry)(
         &map, CU_TENSOR_MAP_DATA_TYPE_INT32, 1, p, &size, &size, &box, &step,
         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
     major >= 9 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
  puts("PASS");
}
