// Checks pitched and large copies, fills, the edges of allocations, managed memory and pools, and
// the error codes that real CUDA gives for their misuse.
#include "../support/check.cuh"

#include <cstring>

using bytes = std::vector<unsigned char>;

#define REFUSED(call, code) (EQ(call, code), EQ(cudaGetLastError(), code))

static bytes noise(size_t size) {
  static unsigned state = 1;
  bytes values(size);
  for (auto &value : values)
    value = (state = state * 1664525u + 1013904223u) >> 24;
  return values;
}

// A box of bytes and what it should hold.
struct Box {
  cudaPitchedPtr view;
  bytes model;
  unsigned char &at(cudaPos p, size_t x, size_t y, size_t z) {
    return model[((p.z + z) * view.ysize + p.y + y) * view.pitch + p.x + x];
  }
  void compare(int line) {
    bytes seen(model.size());
    CK(cudaMemcpy(seen.data(), view.ptr, seen.size(), cudaMemcpyDefault));
    for (size_t i = 0; i < seen.size(); i++)
      same(line, "byte", (long long)i, seen[i], model[i]);
  }
};

static void boxes() {
  constexpr size_t ROWS = 9, SLICES = 5;
  bytes pageable(100 * ROWS * SLICES);
  Box all[5] = {{{nullptr, 0, 0, 0}, {}},
                {{nullptr, 112, 112, ROWS}, {}},
                {{nullptr, 97, 97, ROWS}, {}},
                {{nullptr, 128, 128, ROWS}, {}},
                {{pageable.data(), 100, 100, ROWS}, {}}};
  CK(cudaMalloc3D(&all[0].view, make_cudaExtent(90, ROWS, SLICES)));
  CK(cudaMalloc(&all[1].view.ptr, 112 * ROWS * SLICES));
  CK(cudaMallocHost(&all[2].view.ptr, 97 * ROWS * SLICES));
  CK(cudaMallocManaged(&all[3].view.ptr, 128 * ROWS * SLICES));
  cudaStream_t stream;
  CK(cudaStreamCreate(&stream));
  const cudaExtent extents[] = {{37, 4, 3}, {64, 7, 1}, {16, 1, 2}};
  for (cudaExtent e : extents)
    for (Box &from : all)
      for (Box &to : all) {
        if (&from == &to)
          continue;
        for (Box *box : {&from, &to}) {
          box->model = noise(box->view.pitch * ROWS * SLICES);
          CK(cudaMemcpy(box->view.ptr, box->model.data(), box->model.size(), cudaMemcpyDefault));
        }
        cudaMemcpy3DParms copy = {nullptr, {e.width % 8, 1, 2}, from.view,
                                  nullptr, {16, 2, 1},          to.view,
                                  e,       cudaMemcpyDefault};
        CK(e.depth == 1 ? cudaMemcpy3D(&copy) : cudaMemcpy3DAsync(&copy, stream));
        for (size_t z = 0; z < e.depth; z++)
          for (size_t y = 0; y < e.height; y++)
            for (size_t x = 0; x < e.width; x++)
              to.at(copy.dstPos, x, y, z) = from.at(copy.srcPos, x, y, z);
        CK(cudaStreamSynchronize(stream));
        to.compare(__LINE__);
      }
  for (Box *box : {&all[0], &all[1], &all[3]}) {
    cudaPitchedPtr inside = box->view;
    inside.ptr = (char *)inside.ptr + 3;
    CK(cudaMemset3DAsync(inside, 0x1a7, {45, 4, 2}, stream));
    CK(cudaMemset2D((char *)inside.ptr + 50, inside.pitch, 5, 33, ROWS * SLICES));
    for (size_t row = 0; row < ROWS * SLICES; row++) {
      if (row % ROWS < 4 && row / ROWS < 2)
        memset(&box->at({}, 3, row, 0), 0xa7, 45);
      memset(&box->at({}, 53, row, 0), 5, 33);
    }
    box->compare(__LINE__);
  }
  void *device = all[1].view.ptr;
  REFUSED(cudaMemcpy2D(device, 8, pageable.data(), 64, 16, 2, cudaMemcpyHostToDevice),
          cudaErrorInvalidPitchValue);
  REFUSED(
      cudaMemcpy2D(device, 112, pageable.data(), 1, 1, ROWS * SLICES + 1, cudaMemcpyHostToDevice),
      cudaErrorInvalidValue);
  REFUSED(cudaMemset2D(device, 8, 0, 16, 2), cudaErrorInvalidValue);
  all[1].compare(__LINE__);
}

// Each size takes another route between the host and the device.
static void sizes() {
  for (size_t size : {size_t(100), size_t(70001), size_t(5 << 20) + 3, size_t(17 << 20) + 1}) {
    bytes data = noise(size), seen(size);
    unsigned char *a, *b;
    CK(cudaMalloc(&a, size + 1));
    CK(cudaMalloc(&b, size));
    CK(cudaMemcpy(a + 1, data.data(), size, cudaMemcpyHostToDevice));
    CK(cudaMemcpy(b, a + 1, size, cudaMemcpyDeviceToDevice));
    CK(cudaMemset(b + 7, 9, size / 2));
    memset(&data[7], 9, size / 2);
    CK(cudaMemcpy(a, b, size, cudaMemcpyDeviceToDevice));
    CK(cudaMemcpy(seen.data(), a, size, cudaMemcpyDeviceToHost));
    AT(size, seen == data, true);
    CK(cudaFree(a));
    CK(cudaFree(b));
  }
}

static void bad_pointers() {
  bytes data = noise(100), host(200);
  unsigned char *device = upload(data), *freed, *pinned;
  CK(cudaMallocHost(&pinned, 100));
  CK(cudaMalloc(&freed, 100));
  CK(cudaFree(freed));
  REFUSED(cudaMemcpy(device, host.data(), 101, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  REFUSED(cudaMemcpy(host.data(), device + 1, 100, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  REFUSED(cudaMemset(device, 0, 101), cudaErrorInvalidValue);
  REFUSED(cudaMemcpy(device, host.data(), 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  REFUSED(cudaMemcpy(host.data(), device, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  REFUSED(cudaMemcpy(freed, host.data(), 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  REFUSED(cudaMemset(host.data(), 1, 8), cudaErrorInvalidValue);
  REFUSED(cudaFree(pinned), cudaErrorInvalidValue);
  REFUSED(cudaFreeHost(device), cudaErrorInvalidValue);
  REFUSED(cudaHostRegister(pinned, 16, 0), cudaErrorInvalidValue);
  REFUSED(cudaHostUnregister(pinned), cudaErrorInvalidValue);
  EQ(download(device, 100) == data, true);
  EQ(host == bytes(200), true);
  // A direction that names the host for a device pointer is let through.
  CK(cudaMemcpy(host.data(), device, 100, cudaMemcpyHostToHost));
  EQ(memcmp(host.data(), data.data(), 100), 0);
}

__global__ void edges(int *out, const int *one_based, const int *end, const int *none,
                      const int *junk) {
  *out = one_based[1] + 10 * end[-1] + (none ? 100 : 0) + (end ? 1000 : 0) + (junk ? 10000 : 0);
}

// Reads beyond both ends and throws the values away, as old stencil codes do.
__global__ void stray(int *out, const volatile int *data, size_t count) {
  int before = data[-2048], after = data[count + 2047];
  *out = count ? data[0] : before + after;
}

struct Large {
  int values[900];
};

__global__ void pick(int *out, Large large, int index) { *out = large.values[index]; }

__global__ void shape(int *out) { atomicAdd(out, int(blockDim.x * 100 + blockDim.y)); }

static void arguments() {
  int *out = upload(std::vector<int>(8));
  for (size_t count : {size_t(64), size_t(5 << 20)}) {
    std::vector<int> values(count, 2);
    values.back() = 3;
    int *data = upload(values);
    edges<<<1, 1>>>(out, data - 1, data + count, nullptr, (const int *)64);
    AT(count, download(out, 1)[0], 11032);
#ifdef __CUDASHIM__
    stray<<<1, 1>>>(out, data, count);
    AT(count, download(out, 1)[0], 2);
#endif
    CK(cudaFree(data));
  }
  Large large;
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 900; j++)
      large.values[j] = 1000 * i + j;
    pick<<<1, 1>>>(out + i, large, 899 - i);
  }
  std::vector<int> picked = download(out, 8);
  for (int i = 0; i < 8; i++)
    AT(i, picked[i], 999 * i + 899);
  // More block shapes than get a build of their own.
  for (int x : {1, 2, 3, 4, 5, 2}) {
    CK(cudaMemset(out, 0, sizeof(int)));
    shape<<<1, dim3(x, 2)>>>(out);
    AT(x, download(out, 1)[0], 2 * x * (100 * x + 2));
  }
}

__managed__ int total = 5;
__device__ __managed__ int parts[4] = {1, 2, 3, 4};

__global__ void gather(int *same_parts) {
  atomicAdd(&total, parts[threadIdx.x]);
  same_parts[threadIdx.x] *= 10;
}

static void managed() {
  EQ(total, 5);
  parts[3] = 40;
  gather<<<1, 4>>>(parts);
  CK(cudaDeviceSynchronize());
  EQ(total, 51);
  EQ(parts[3], 400);
  total = 0;
  gather<<<1, 2>>>(parts);
  EQ(download(&total, 1)[0], 30);

  int *data, value = -5;
  CK(cudaMallocManaged(&data, 4096));
  CK(cudaMemAdvise(data, 4096, cudaMemAdviseSetPreferredLocation,
                   cudaMemLocation{cudaMemLocationTypeDevice, 0}));
  CK(cudaMemRangeGetAttribute(&value, sizeof value, cudaMemRangeAttributePreferredLocation, data,
                              4096));
  EQ(value, 0);
  CK(cudaMemPrefetchAsync(data, 4096, cudaMemLocation{cudaMemLocationTypeHost, 0}, 0));
  CK(cudaMemRangeGetAttribute(&value, sizeof value, cudaMemRangeAttributeLastPrefetchLocation, data,
                              4096));
  EQ(value, cudaCpuDeviceId);
  CK(cudaFree(data));
}

static void pools() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool, current;
  CK(cudaMemPoolCreate(&pool, &properties));
  CK(cudaDeviceSetMemPool(0, pool));
  CK(cudaDeviceGetMemPool(&current, 0));
  EQ(current, pool);
  // Far more in all than any device has, unless each block is used again.
  unsigned long long used = 0, high = 0;
  for (int i = 0; i < 2000; i++) {
    char *block;
    CK(cudaMallocAsync(&block, 64 << 20, cudaStreamPerThread));
    CK(cudaMemsetAsync(block, i, 1 << 17, cudaStreamPerThread));
    CK(cudaFreeAsync(block, cudaStreamPerThread));
  }
  CK(cudaDeviceSynchronize());
  CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &high));
  EQ(used, 0);
  EQ(high, 64 << 20);
  CK(cudaMemPoolDestroy(pool));
}

__device__ int counter = 7;

__global__ void bump(int *out) { *out = ++counter; }

static void reset() {
  for (int round = 0; round < 2; round++) {
    int *out = upload(std::vector<int>(1));
    bump<<<1, 1>>>(out);
    AT(round, download(out, 1)[0], 8);
    CK(cudaDeviceReset());
    REFUSED(cudaFree(out), cudaErrorInvalidValue);
  }
}

int main() {
  srand(7); // The driver must leave the program's sequence alone.
  int first = rand();
  srand(7);
  boxes();
  sizes();
  bad_pointers();
  arguments();
  managed();
  pools();
  reset();
  EQ(rand(), first);
  return verdict();
}
