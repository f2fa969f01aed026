// Checks the texture and surface references of CUDA 11 and before, which nvcc 12 cannot build.
#include "../support/check.cuh"

texture<int> numbers;
static texture<unsigned char, cudaTextureType2D, cudaReadModeNormalizedFloat> shades;
texture<float2, 2> pitched(1, cudaFilterModePoint, cudaAddressModeWrap);
texture<float> unbound;
static surface<void, cudaSurfaceType2D> canvas;

// NOLINTNEXTLINE(performance-unnecessary-value-param): old code passes them by value.
__device__ int element(texture<int> from, int i) { return tex1Dfetch(from, i); }

__global__ void step(int *next) {
  int i = int(threadIdx.x);
  next[i] = tex1Dfetch(numbers, i) + element(numbers, i - 1) + int(tex1Dfetch(unbound, i));
}

__global__ void paint() {
  surf2Dwrite((unsigned char)(51 * (threadIdx.x + 2 * threadIdx.y)), canvas, int(threadIdx.x),
              int(threadIdx.y));
}

__global__ void look(float *out, float x, float y) {
  out[0] = tex2D(shades, x, y);
  out[1] = tex2D(pitched, x + 1, y).y;
}

// Each launch must see the binding that was current when it was made.
static void check_rebinding() {
  int *buffers[2] = {upload(std::vector<int>{1, 0, 0, 0, 0, 0, 0, 0}), upload(std::vector<int>(8))};
  cudaStream_t stream;
  CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int row = 0; row < 6; row++) {
    size_t offset = 1;
    CK(row % 2 ? cudaBindTexture(&offset, numbers, buffers[1])
               : cudaBindTexture(&offset, numbers, buffers[0], 32));
    EQ(offset, 0);
    step<<<1, 8, 0, stream>>>(buffers[1 - row % 2]);
    CK(cudaUnbindTexture(numbers));
  }
  CK(cudaStreamSynchronize(stream));
  EQ(download(buffers[0], 8) == std::vector<int>({1, 6, 15, 20, 15, 6, 1, 0}), true);
}

static void check_settings() {
  cudaArray_t array;
  CK(cudaMallocArray(&array, &shades.channelDesc, 2, 2, cudaArraySurfaceLoadStore));
  CK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, dim3(2, 2)>>>();
  CK(cudaBindTextureToArray(shades, array));
  float2 *rows = upload(std::vector<float2>{{0, 1}, {0, 2}, {}, {}, {0, 3}, {0, 4}});
  CK(cudaBindTexture2D(nullptr, pitched, rows, 2, 2, 32));

  float *out = upload(std::vector<float>(2));
  look<<<1, 1>>>(out, 0.75f, 0.25f);
  expect("point", 0, download(out, 2)[0], 0);
  expect("pitched", 0, download(out, 2)[1], 2);
  // No new binding is needed.
  shades.normalized = 1;
  shades.filterMode = cudaFilterModeLinear;
  look<<<1, 1>>>(out, 0.5f, 0.75f);
  expect("linear", 0, download(out, 2)[0], 0.5, 1e-5);
  expect("pitched", 1, download(out, 2)[1], 4);
}

static void check_errors() {
  size_t offset;
  textureReference stray = {};
  const textureReference *found;
  int *data = upload(std::vector<int>(8)), host[8];
  EQ(cudaBindTexture(&offset, &stray, data, &numbers.channelDesc, 32), cudaErrorInvalidTexture);
  EQ(cudaBindTexture(&offset, numbers, host, 32), cudaErrorInvalidValue);
  EQ(cudaBindTexture2D(&offset, pitched, data, 2, 9, 32), cudaErrorInvalidValue);
  EQ(cudaBindTextureToArray(shades, cudaArray_t(data)), cudaErrorInvalidResourceHandle);
  EQ(cudaGetTextureAlignmentOffset(&offset, numbers), cudaErrorInvalidTextureBinding);
  CK(cudaGetTextureAlignmentOffset(&offset, shades));
  CK(cudaGetTextureReference(&found, &numbers));
  EQ(found == &numbers, true);
  cudaGetLastError();
}

int main() {
  check_rebinding();
  check_settings();
  check_errors();
  CK(cudaDeviceReset());
  check_rebinding();
  return verdict();
}
