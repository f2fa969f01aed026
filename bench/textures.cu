// Texture reads, one thread for each pixel of a square image, each checked against the host.
// Usage: textures [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#define PIXEL                                                                                      \
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y

__global__ void fetch(cudaTextureObject_t texture, float *out, int n) {
  PIXEL;
  out[y * n + x] = tex1Dfetch<float>(texture, y * n + x);
}

__global__ void box(cudaTextureObject_t texture, float *out, int n) {
  PIXEL;
  float sum = 0;
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++)
      sum += tex2D<float>(texture, float(x + i) + 0.5f, float(y + j) + 0.5f);
  out[y * n + x] = sum;
}

__global__ void rotate(cudaTextureObject_t texture, float *out, int n, float step) {
  PIXEL;
  const float u = float(x) * step - 0.5f, v = float(y) * step - 0.5f;
  out[y * n + x] = tex2D<float>(texture, 0.8f * u - 0.6f * v + 0.5f, 0.8f * v + 0.6f * u + 0.5f);
}

__global__ void magnify(cudaTextureObject_t texture, float *out, int n) {
  PIXEL;
  const float4 colour = tex2D<float4>(texture, float(x) * 0.37f, float(y) * 0.37f);
  out[y * n + x] = colour.x + colour.y + colour.z + colour.w;
}

template <class Texel>
static cudaTextureObject_t texture_of(const void *texels, int n, cudaTextureDesc sampling) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaResourceDesc resource = {};
  cudaTextureObject_t texture;
  CHECK(cudaMallocArray(&resource.res.array.array, &format, n, n));
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, n * sizeof(Texel),
                            n * sizeof(Texel), n, cudaMemcpyHostToDevice));
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

template <class Texel> static double filtered(Texel texel, double x, double y) {
  const int i = int(std::floor(x - 0.5)), j = int(std::floor(y - 0.5));
  const double a = x - 0.5 - i, b = y - 0.5 - j;
  return (1 - b) * ((1 - a) * texel(i, j) + a * texel(i + 1, j)) +
         b * ((1 - a) * texel(i, j + 1) + a * texel(i + 1, j + 1));
}

int main(int argc, char **argv) {
  const int n = wants_small_sizes(argc, argv) ? 1024 : 4096;
  const auto image = random_floats(size_t(n) * n, 1);
  const auto *bytes = reinterpret_cast<const unsigned char *>(image.data());
  DeviceArray<float> flat(image), out(image.size());
  const dim3 block(32, 8), grid(n / 32, n / 8);
  auto clamped = [&](int i, int j) {
    return std::clamp(j, 0, n - 1) * n + std::clamp(i, 0, n - 1);
  };
  auto measure = [&](const char *name, auto launch, auto want) {
    const double us = median_us(10, launch);
    const auto got = out.read();
    bool ok = true;
    for (int s = 0; s < 10000; s++) {
      const int x = s * 131 % n, y = s * 977 / 7 % n;
      ok &= std::fabs(got[y * n + x] - want(x, y)) < 0.03;
    }
    report(name, us, ok);
  };

  cudaTextureDesc sampling = {};
  cudaResourceDesc linear = {};
  cudaTextureObject_t texture;
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {flat.ptr, cudaCreateChannelDesc<float>(), image.size() * sizeof(float)};
  CHECK(cudaCreateTextureObject(&texture, &linear, &sampling, nullptr));
  measure(
      "fetch", [&] { fetch<<<grid, block>>>(texture, out.ptr, n); },
      [&](int x, int y) { return image[y * n + x]; });

  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  texture = texture_of<float>(image.data(), n, sampling);
  measure(
      "box", [&] { box<<<grid, block>>>(texture, out.ptr, n); },
      [&](int x, int y) {
        double sum = 0;
        for (int s = 0; s < 9; s++)
          sum += image[clamped(x + s % 3 - 1, y + s / 3 - 1)];
        return sum;
      });

  sampling.filterMode = cudaFilterModeLinear, sampling.readMode = cudaReadModeNormalizedFloat;
  texture = texture_of<uchar4>(bytes, n, sampling);
  auto brightness = [&](int i, int j) {
    const unsigned char *texel = bytes + size_t(4) * clamped(i, j);
    return (texel[0] + texel[1] + texel[2] + texel[3]) / 255.0;
  };
  measure(
      "magnify", [&] { magnify<<<grid, block>>>(texture, out.ptr, n); },
      [&](int x, int y) { return filtered(brightness, x * 0.37, y * 0.37); });

  sampling.readMode = cudaReadModeElementType, sampling.normalizedCoords = 1;
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeWrap;
  texture = texture_of<float>(image.data(), n, sampling);
  auto wrapped = [&](int i, int j) { return image[(j + n) % n * n + (i + n) % n]; };
  measure(
      "rotate", [&] { rotate<<<grid, block>>>(texture, out.ptr, n, 1.0f / float(n)); },
      [&](int x, int y) {
        const double middle = n / 2.0, u = x - middle, v = y - middle;
        return filtered(wrapped, 0.8 * u - 0.6 * v + middle, 0.8 * v + 0.6 * u + middle);
      });
  return wrong_results != 0;
}
