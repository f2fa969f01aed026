// Checks addressing and filtering against a model of the GPU's fixed point, for every address mode,
// filter, format and shape. Built by nvcc, it confirms the model.
#include "../support/check.cuh"

#include <algorithm>
#include <cuda_fp16.h>
#include <random>

constexpr int W = 7, H = 5, D = 6, N = 1024;

enum Shape { LINE, PLANE, VOLUME, LINES, PLANES, CUBE, LEVEL, GRADIENT, GATHER };

template <Shape S> __global__ void sample(cudaTextureObject_t t, float4 *values) {
  float4 &out = values[blockIdx.x * blockDim.x + threadIdx.x], p = out;
  if constexpr (S == LINE)
    out = {tex1D<float>(t, p.x), 0, 0, 0};
  else if constexpr (S == PLANE)
    out = tex2D<float4>(t, p.x, p.y);
  else if constexpr (S == VOLUME)
    tex3D(&out.x, t, p.x, p.y, p.z);
  else if constexpr (S == LINES)
    out.x = tex1DLayered<float>(t, p.x, int(p.w));
  else if constexpr (S == PLANES)
    out.x = tex2DLayered<float>(t, p.x, p.y, int(p.w));
  else if constexpr (S == CUBE)
    out.x = texCubemapLayered<float>(t, p.x, p.y, p.z, int(p.w));
  else if constexpr (S == LEVEL)
    out.x = tex2DLod<float>(t, p.x, p.y, p.w);
  else if constexpr (S == GRADIENT)
    out.x = tex2DGrad<float>(t, p.x, p.y, {p.w, 0}, {0, p.w / 2});
  else
    out = tex2Dgather<float4>(t, p.x, p.y, 1);
}

// NOLINTNEXTLINE(bugprone-random-generator-seed,bugprone-throwing-static-initialization)
static std::mt19937 generator(1);
static float uniform(double low, double high) {
  return float(low + (high - low) * std::ldexp(double(generator()), -32));
}

static void fill(cudaArray_t array, const void *data) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  CK(cudaArrayGetInfo(&format, &copy.extent, nullptr, array));
  copy.extent.height = std::max<size_t>(copy.extent.height, 1);
  copy.extent.depth = std::max<size_t>(copy.extent.depth, 1);
  size_t pitch = copy.extent.width * (format.x + format.y + format.z + format.w) / 8;
  copy.srcPtr =
      make_cudaPitchedPtr(const_cast<void *>(data), pitch, copy.extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  CK(cudaMemcpy3D(&copy));
}

static cudaResourceDesc array_of(const void *data, cudaChannelFormatDesc format, cudaExtent extent,
                                 unsigned flags = 0) {
  cudaResourceDesc resource = {};
  CK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill(resource.res.array.array, data);
  return resource;
}

static cudaTextureDesc settings(int address, int filter, int normalized) {
  cudaTextureDesc desc = {};
  std::fill_n(desc.addressMode, 3, cudaTextureAddressMode(address));
  desc.filterMode = cudaTextureFilterMode(filter);
  desc.normalizedCoords = normalized;
  return desc;
}

template <Shape S>
static std::vector<float4> run(cudaResourceDesc resource, cudaTextureDesc desc,
                               const std::vector<float4> &places,
                               const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture;
  CK(cudaCreateTextureObject(&texture, &resource, &desc, view));
  float4 *values = upload(places);
  sample<S><<<N / 64, 64>>>(texture, values);
  std::vector<float4> got = download(values, N);
  CK(cudaDestroyTextureObject(texture));
  CK(cudaFree(values));
  return got;
}

// Inside and outside, often exactly on or just before a texel's edge.
static std::vector<float4> places(bool normalized) {
  std::vector<float4> all(N);
  auto along = [&](int size) {
    float x = generator() % 2 ? uniform(-2, 3)
                              : float(int(generator() % (4 * size)) - size) / float(size);
    x = x != 0 && generator() % 4 == 0 ? std::nextafter(x, -9.0f) : x;
    return normalized ? x : x * float(size);
  };
  for (float4 &p : all)
    p = {along(W), along(H), along(D), float(int(generator() % (D + 2)) - 1)};
  all[0].x = NAN, all[1].x = INFINITY, all[2].x = -1e20f;
  return all;
}

struct Axis {
  int index[2], fraction; // -1 is the border
  Axis(double x, int size, const cudaTextureDesc &desc) {
    int mode = desc.addressMode[0];
    if (!desc.normalizedCoords && mode != cudaAddressModeBorder)
      mode = cudaAddressModeClamp;
    bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    x = x != x || (repeats && std::fabs(x) > 1e9) ? 0 : std::clamp(x, -1e3, 1e3);
    if (desc.normalizedCoords)
      x = std::floor(x * 0x1p21) * 0x1p-21 * size;
    x = desc.filterMode == cudaFilterModeLinear ? std::floor(x * 256 + 0.5) / 256 - 0.5
                                                : std::floor(x);
    if (mode == cudaAddressModeClamp)
      x = std::clamp(x, 0.0, size - 1.0);
    fraction = int((x - std::floor(x)) * 256);
    for (int side = 0; side < 2; side++) {
      int i = int(std::floor(x)) + side, turn = (i % (2 * size) + 2 * size) % (2 * size);
      const int by_mode[] = {turn % size, std::clamp(i, 0, size - 1),
                             std::min(turn, 2 * size - 1 - turn), i < 0 || i >= size ? -1 : i};
      index[side] = by_mode[mode];
    }
  }
  int share(int whole, int side, int half) const {
    return side ? (whole * fraction + half) / 256 : whole - share(whole, 1, half);
  }
};

// `texel` gives the value at an index. An axis that the shape lacks has size 0.
template <class Texel>
static double model(float4 p, int3 size, const cudaTextureDesc &desc, double border, Texel texel) {
  Axis x(p.x, size.x, desc), y(p.y, std::max(size.y, 1), desc), z(p.z, std::max(size.z, 1), desc);
  if (size.y == 0)
    y.index[0] = y.fraction = 0;
  if (size.z == 0)
    z.index[0] = z.fraction = 0;
  double sum = 0;
  for (int n = 0; n < 8; n++) {
    int i = x.index[n & 1], j = y.index[n >> 1 & 1], k = z.index[n >> 2];
    if (int weight = y.share(x.share(z.share(256, n & 4, 128), n & 1, 128), n & 2, 127 + n % 2))
      sum += weight *
             (i < 0 || j < 0 || k < 0 ? border
                                      : double(texel((k * std::max(size.y, 1) + j) * size.x + i))) /
             256;
  }
  return sum;
}

static void check_addressing() {
  std::vector<float> data(W * H * D);
  for (float &value : data)
    value = float(generator() % 1000);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc line = array_of(data.data(), format, {W, 0, 0}),
                   plane = array_of(data.data(), format, {W, H, 0});
  cudaResourceDesc volume = array_of(data.data(), format, {W, H, D});
  cudaResourceDesc lines = array_of(data.data(), format, {W, 0, D}, cudaArrayLayered);
  cudaResourceDesc planes = array_of(data.data(), format, {W, H, D}, cudaArrayLayered);
  cudaResourceDesc pitched = {};
  pitched.resType = cudaResourceTypePitch2D;
  auto &rows = pitched.res.pitch2D = {nullptr, format, W, H, 0};
  CK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, W * 4, H));
  CK(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, data.data(), W * 4, W * 4, H,
                  cudaMemcpyHostToDevice));

  for (int mode = 0; mode < 16; mode++) {
    cudaTextureDesc desc = settings(mode % 4, mode / 4 % 2, mode / 8);
    desc.borderColor[0] = -8;
    std::vector<float4> at = places(desc.normalizedCoords);
    std::vector<float4> got[] = {run<LINE>(line, desc, at),     run<PLANE>(plane, desc, at),
                                 run<PLANE>(pitched, desc, at), run<VOLUME>(volume, desc, at),
                                 run<LINES>(lines, desc, at),   run<PLANES>(planes, desc, at)};
    for (int i = 0; i < N; i++) {
      int layer = at[i].w < 0 ? D - 1 : std::min(int(at[i].w), D - 1), item = mode * 10000 + i;
      auto want = [&](float4 p, int3 size, int first) {
        return model(p, size, desc, -8, [&](int index) { return data[first + index]; });
      };
      expect("1D", item, got[0][i].x, want({at[i].x, 0, 0, 0}, {W, 1, 0}, 0));
      expect("2D", item, got[1][i].x, want(at[i], {W, H, 0}, 0));
      expect("missing channel", item, got[1][i].w, 0);
      expect("pitched", item, got[2][i].x, want(at[i], {W, H, 0}, 0));
      expect("3D", item, got[3][i].x, want(at[i], {W, H, D}, 0));
      expect("1D layered", item, got[4][i].x, want(at[i], {W, 0, 0}, layer * W));
      expect("2D layered", item, got[5][i].x, want(at[i], {W, H, 0}, layer * W * H));
    }
  }

  cudaResourceViewDesc view = {cudaResViewFormatFloat1, W, H, D, 0, 0, 2, 3, {}};
  std::vector<float4> got =
      run<PLANES>(planes, settings(1, 0, 0), std::vector<float4>(N, {1, 0, 0, 1}), &view);
  expect("view", 0, got[0].x, data[3 * W * H + 1]);
}

// `range` is what an integer's largest value is read as a fraction of, or 1 for floats.
template <class T>
static void check_format(const char *name, cudaChannelFormatDesc format, double range,
                         double border, double tolerance) {
  std::vector<T> data(4 * W * H);
  for (T &value : data)
    value = range == 1 ? T(uniform(1, 2)) : T(int(generator()));
  cudaResourceDesc plane = array_of(data.data(), format, {W, H, 0}, cudaArrayTextureGather);
  std::vector<float4> at = places(false);
  for (int filter = 0; filter < 2; filter++) {
    cudaTextureDesc desc = settings(cudaAddressModeBorder, filter, 0);
    desc.readMode = range == 1 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    std::fill_n(desc.borderColor, 4, 0.3f);
    std::vector<float4> got = run<PLANE>(plane, desc, at);
    for (int i = 0; i < N; i++)
      for (int c = 0; c < 4; c++) {
        double want = std::max(model(at[i], {W, H, 0}, desc, border,
                                     [&](int index) { return float(data[4 * index + c]); }) /
                                   range,
                               -1.0);
        if (filter && range > 1 && std::is_unsigned<T>::value)
          want = std::floor(want * 65535 + 0.5 + 1e-6) / 65535;
        const float channels[] = {got[i].x, got[i].y, got[i].z, got[i].w};
        expect(name, filter * 10000 + i, channels[c], float(want), filter * tolerance);
      }
    got = run<GATHER>(plane, desc, std::vector<float4>(N, {2.75f, 1.5f, 0, 0}));
    auto second = [&](int x, int y) {
      return float(std::max(float(data[4 * (y * W + x) + 1]) / range, -1.0));
    };
    expect(name, -1, got[0].x, second(2, 2), tolerance);
    expect(name, -2, got[0].y, second(3, 2), tolerance);
    expect(name, -3, got[0].z, second(3, 1), tolerance);
    expect(name, -4, got[0].w, second(2, 1), tolerance);
  }
}

static void check_srgb() {
  std::vector<unsigned char> data(N);
  std::vector<float4> at(N);
  for (int i = 0; i < N; i++)
    data[i] = i / 4, at[i].x = float(i % 256);
  cudaTextureDesc desc = settings(1, 0, 0);
  desc.readMode = cudaReadModeNormalizedFloat;
  desc.sRGB = 1;
  std::vector<float4> got =
      run<PLANE>(array_of(data.data(), cudaCreateChannelDesc<uchar4>(), {256, 1, 0}), desc, at);
  for (int i = 0; i < 256; i++) {
    double want = i < 11 ? i / 255.0 / 12.92 : std::pow((i / 255.0 + 0.055) / 1.055, 2.4);
    expect("sRGB", i, got[i].z, want, i == 255 ? 0 : want / 50);
    expect("sRGB alpha", i, got[i].w, float(i / 255.0));
  }
}

static void check_cubemap() {
  std::vector<float> data(12 * 16);
  for (size_t i = 0; i < data.size(); i++)
    data[i] = float(i);
  cudaResourceDesc cubes = array_of(data.data(), cudaCreateChannelDesc<float>(), {4, 4, 12},
                                    cudaArrayCubemap | cudaArrayLayered);
  // On each face in turn, these point at the texel in column 3 and row 1.
  const float3 directions[] = {{8, 2, -6}, {-8, 2, 6}, {6, 8, -2},
                               {6, -8, 2}, {6, 2, 8},  {-6, 2, -8}};
  std::vector<float4> at(N);
  for (int i = 0; i < 12; i++)
    at[i] = {directions[i % 6].x, directions[i % 6].y, directions[i % 6].z, i < 6 ? 0.0f : 1.0f};
  std::vector<float4> got = run<CUBE>(cubes, settings(1, 0, 1), at);
  for (int i = 0; i < 12; i++)
    expect("cubemap", i, got[i].x, 16 * i + 7);
}

// Each level holds its own number.
static void check_mipmaps() {
  cudaResourceDesc mipmap = {};
  mipmap.resType = cudaResourceTypeMipmappedArray;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CK(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, {16, 16, 0}, 99));
  cudaArray_t level;
  for (int i = 0; i < 5; i++) {
    CK(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, i));
    fill(level, std::vector<float>(256, float(i)).data());
  }
  EQ(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, 5), cudaErrorInvalidValue);
  cudaGetLastError();

  std::vector<float4> at(N);
  for (float4 &p : at)
    p = {uniform(0, 1), uniform(0, 1), 0, uniform(-1, 5)};
  cudaTextureDesc desc = settings(1, 0, 1);
  desc.mipmapLevelBias = 0.25, desc.minMipmapLevelClamp = 1, desc.maxMipmapLevelClamp = 3.5;
  std::vector<float4> nearest = run<LEVEL>(mipmap, desc, at), plain = run<PLANE>(mipmap, desc, at);
  desc.mipmapFilterMode = cudaFilterModeLinear;
  std::vector<float4> blended = run<LEVEL>(mipmap, desc, at),
                      graded = run<GRADIENT>(mipmap, desc, at);
  for (int i = 0; i < N; i++) {
    double want = std::clamp(std::floor(at[i].w * 256.0) / 256 + 0.25, 1.0, 3.5);
    expect("nearest level", i, nearest[i].x, std::floor(want + 0.5));
    expect("blended levels", i, blended[i].x, want);
    expect("no level", i, plain[i].x, 1);
    expect("gradient", i, graded[i].x,
           std::clamp(std::log2(std::fabs(at[i].w) * 16) + 0.25, 1.0, 3.5), 0.2);
  }
  CK(cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap));
}

int main() {
  check_addressing();
  check_format<unsigned char>("uchar4", cudaCreateChannelDesc<uchar4>(), 255, 76, 0);
  check_format<signed char>("char4", cudaCreateChannelDesc<char4>(), 127, 38, 2.0 / 32767);
  check_format<unsigned short>("ushort4", cudaCreateChannelDesc<ushort4>(), 65535, 19660, 0);
  check_format<short>("short4", cudaCreateChannelDesc<short4>(), 32767, 9830, 0.51 / 32767);
  check_format<__half>("half4", cudaCreateChannelDescHalf4(), 1, 0x1.33p-2, 0x1p-10);
  check_format<float>("float4", cudaCreateChannelDesc<float4>(), 1, 0.3f, 0x1p-21);
  check_srgb();
  check_cubemap();
  check_mipmaps();
  return verdict();
}
