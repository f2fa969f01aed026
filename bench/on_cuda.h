// A workload's memory and launches, in CUDA. on_opencl.h is its twin.
#ifndef BENCH_ON_CUDA_H
#define BENCH_ON_CUDA_H

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

inline void check(int status, const char *call) {
  if (status != 0) {
    printf("%s: status %d\n", call, status);
    exit(2);
  }
}
#define CHECK(call) check(call, #call)

#define LAUNCH(kernel, grid, block, shared, ...) kernel<<<(grid), (block), (shared)>>>(__VA_ARGS__)

inline void finish() {
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}

template <class T> struct DeviceArray {
  T *ptr;
  size_t n;
  explicit DeviceArray(size_t count) : n(count) { CHECK(cudaMalloc((void **)&ptr, n * sizeof(T))); }
  explicit DeviceArray(const std::vector<T> &v) : DeviceArray(v.size()) {
    CHECK(cudaMemcpy(ptr, v.data(), n * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(ptr); }
  void spoil() { CHECK(cudaMemset(ptr, 0xff, n * sizeof(T))); }
  std::vector<T> read() const {
    std::vector<T> v(n);
    CHECK(cudaMemcpy(v.data(), ptr, n * sizeof(T), cudaMemcpyDeviceToHost));
    return v;
  }
};

#endif
