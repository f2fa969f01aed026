// Checks integer fetches, objects kept in device memory, the other surface shapes, array copies,
// and the errors that bad arguments and bad accesses give.
#include "../support/check.cuh"

#include <numeric>

#define REFUSED(call, error) (EQ(call, error), EQ(cudaGetLastError(), error))

__global__ void fetch(const cudaTextureObject_t *textures, int4 *out) {
  int i = int(threadIdx.x) - 1;
  short2 pair = tex1Dfetch<short2>(textures[0], i);
  out[threadIdx.x] = {pair.y, tex1Dfetch<int>(textures[0], i), tex1Dfetch<uchar4>(textures[1], i).x,
                      int(tex1Dfetch<uint2>(textures[1], i).y)};
}

static cudaResourceDesc linear(void *data, cudaChannelFormatDesc format, size_t size) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, format, size};
  return resource;
}

static cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  return resource;
}

static void check_fetches() {
  short *data = upload(std::vector<short>{-1, -2, 3, 4, -5, 6, 7, 8});
  cudaResourceDesc pairs = linear(data, cudaCreateChannelDesc<short2>(), 12), seen;
  cudaResourceDesc bytes = linear(data, cudaCreateChannelDesc<unsigned char>(), 3);
  cudaTextureDesc desc = {};
  desc.borderColor[0] = 0.3f;
  desc.addressMode[0] = cudaAddressModeBorder;
  std::vector<cudaTextureObject_t> textures(2);
  CK(cudaCreateTextureObject(&textures[0], &pairs, &desc, nullptr));
  CK(cudaCreateTextureObject(&textures[1], &bytes, &desc, nullptr));
  int4 *out = upload(std::vector<int4>(5));
  fetch<<<1, 5>>>(upload(textures), out);
  const int want[5][3] = {{0, 0, 0}, {-2, -1, 255}, {4, 3, 255}, {6, -5, 254}, {0, 0, 0}};
  std::vector<int4> got = download(out, 5);
  for (int i = 0; i < 5; i++) {
    AT(i, got[i].x, want[i][0]);
    AT(i, got[i].y, want[i][1]);
    AT(i, got[i].z, want[i][2]);
    AT(i, got[i].w, 0);
  }
  CK(cudaGetTextureObjectResourceDesc(&seen, textures[1]));
  EQ(seen.res.linear.sizeInBytes, 3);
  desc = {};
  CK(cudaGetTextureObjectTextureDesc(&desc, textures[1]));
  EQ(desc.addressMode[0], cudaAddressModeBorder);
  CK(cudaDestroyTextureObject(textures[0]));
  CK(cudaDestroyTextureObject(textures[0]));
}

__global__ void transfer(cudaSurfaceObject_t volume, cudaSurfaceObject_t layers, int shift) {
  int x = int(threadIdx.x) * 16 + shift, y = int(threadIdx.y), z = int(threadIdx.z);
  int4 value = surf3Dread<int4>(volume, x, y, z);
  value.w = surf3Dread<unsigned char>(volume, x + 4, y, z + 1, cudaBoundaryModeClamp);
  surf2DLayeredwrite(value, layers, x, y, 1 - z);
}

// Ends with a fault, so it comes last.
static void check_surfaces() {
  std::vector<int> data(4 * 3 * 2 * 2);
  std::iota(data.begin(), data.end(), 0);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int4>();
  cudaArray_t arrays[2];
  cudaSurfaceObject_t surfaces[2];
  for (unsigned i = 0; i < 2; i++) {
    CK(cudaMalloc3DArray(&arrays[i], &format, {3, 2, 2},
                         cudaArraySurfaceLoadStore | i * cudaArrayLayered));
    cudaResourceDesc resource = resource_of(arrays[i]);
    CK(cudaCreateSurfaceObject(&surfaces[i], &resource));
  }
  cudaPitchedPtr host = make_cudaPitchedPtr(data.data(), 48, 3, 2);
  cudaMemcpy3DParms in = {nullptr, {}, host, arrays[0], {}, {}, {3, 2, 2}, cudaMemcpyHostToDevice};
  cudaMemcpy3DParms out = {arrays[1], {}, {}, nullptr, {}, host, {3, 2, 2}, cudaMemcpyDeviceToHost};
  CK(cudaMemcpy3D(&in));
  transfer<<<1, dim3(3, 2, 2)>>>(surfaces[0], surfaces[1], 0);
  CK(cudaMemcpy3D(&out));
  for (int i = 0; i < 48; i++)
    AT(i, data[i], i % 4 == 3 ? i % 24 + 22 : (i + 24) % 48);

  transfer<<<1, dim3(3, 2, 2)>>>(surfaces[0], surfaces[1], 16);
  EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

static void check_copies() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t a, b;
  CK(cudaMallocArray(&a, &format, 4, 4));
  CK(cudaMallocArray(&b, &format, 4, 4));
  int data[16], seen[16];
  std::iota(data, data + 16, 100);
  cudaStream_t stream;
  CK(cudaStreamCreate(&stream));
  CK(cudaMemcpy2DToArrayAsync(a, 0, 0, data, 16, 16, 4, cudaMemcpyHostToDevice, stream));
  CK(cudaMemcpy2DToArray(b, 0, 0, data, 0, 16, 1, cudaMemcpyHostToDevice));
  CK(cudaMemcpyToArray(b, 0, 1, data, 48, cudaMemcpyDefault));
  CK(cudaMemcpyArrayToArray(b, 12, 0, a, 8, 2, 12));
  CK(cudaMemcpy2DArrayToArray(b, 8, 2, a, 0, 0, 4, 2));
  CK(cudaMemcpyFromArray(seen, b, 0, 0, sizeof seen, cudaMemcpyDeviceToHost));
  const int want[16] = {0, 1, 2, 10, 11, 12, 2, 3, 4, 5, 0, 7, 8, 9, 4, 11};
  for (int i = 0; i < 16; i++)
    AT(i, seen[i], 100 + want[i]);
  CK(cudaMemcpy2DFromArrayAsync(seen, 8, a, 4, 1, 4, 2, cudaMemcpyDeviceToHost, stream));
  CK(cudaStreamSynchronize(stream));
  EQ(seen[0] * 1000 + seen[2], 105109);

  REFUSED(cudaMemcpyToArray(a, 4, 1, data, 48, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  REFUSED(cudaMemcpyToArray(a, 20, 0, data, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  REFUSED(cudaMemcpyToArray(a, 0, 0, data, 4, cudaMemcpyDeviceToHost),
          cudaErrorInvalidMemcpyDirection);
  REFUSED(cudaMemcpy2DToArray(a, 4, 0, data, 16, 16, 1, cudaMemcpyHostToDevice),
          cudaErrorInvalidValue);
  REFUSED(cudaMemcpy2DToArray(a, 0, 0, data, 8, 16, 2, cudaMemcpyHostToDevice),
          cudaErrorInvalidPitchValue);
  REFUSED(cudaMemcpy2DToArray(nullptr, 0, 0, data, 16, 16, 1, cudaMemcpyHostToDevice),
          cudaErrorInvalidResourceHandle);
  CK(cudaFreeArray(a));
  CK(cudaFreeArray(nullptr));
}

static void check_refusals() {
  cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>(),
                        three = cudaCreateChannelDesc<float3>();
  cudaChannelFormatDesc mixed = cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindSigned);
  cudaArray_t array;
  REFUSED(cudaMallocArray(&array, &three, 4, 4), cudaErrorInvalidChannelDescriptor);
  REFUSED(cudaMallocArray(&array, &mixed, 4, 4), cudaErrorInvalidChannelDescriptor);
  REFUSED(cudaMallocArray(&array, &ints, 0), cudaErrorInvalidValue);
  REFUSED(cudaMallocArray(&array, &ints, 1 << 20), cudaErrorInvalidValue);
  REFUSED(cudaMalloc3DArray(&array, &ints, {4, 0, 4}), cudaErrorInvalidValue);
  REFUSED(cudaMalloc3DArray(&array, &ints, {4, 5, 6}, cudaArrayCubemap), cudaErrorInvalidValue);
  REFUSED(cudaMalloc3DArray(&array, &ints, {4, 4, 0}, cudaArrayLayered), cudaErrorInvalidValue);

  CK(cudaMallocArray(&array, &ints, 4));
  cudaResourceDesc resource = resource_of(array), none = resource_of(nullptr),
                   null = linear(nullptr, ints, 64);
  cudaTextureDesc plain = {}, filtered = {}, normalized = {};
  filtered.filterMode = cudaFilterModeLinear;
  normalized.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t object;
  REFUSED(cudaCreateTextureObject(&object, &resource, &filtered, nullptr),
          cudaErrorInvalidFilterSetting);
  REFUSED(cudaCreateTextureObject(&object, &resource, &normalized, nullptr),
          cudaErrorInvalidNormSetting);
  REFUSED(cudaCreateTextureObject(&object, &none, &plain, nullptr), cudaErrorInvalidResourceHandle);
  REFUSED(cudaCreateTextureObject(&object, &null, &plain, nullptr), cudaErrorInvalidValue);
  REFUSED(cudaCreateSurfaceObject(&object, &none), cudaErrorInvalidResourceHandle);
}

int main() {
  check_fetches();
  check_copies();
  check_refusals();
  check_surfaces();
  return verdict();
}
