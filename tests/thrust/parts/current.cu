// What only a current CCCL has. `make ci` builds this with one.
#include "../../support/check.cuh"

#include <cuda/atomic>
#include <cuda/std/span>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

static_assert(THRUST_MAJOR_VERSION >= 3);

__global__ void count(cuda::std::span<int> values, unsigned char *total) {
  values[threadIdx.x] = int(values.size());
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(*total) += 3;
}

int main() {
  thrust::device_vector<int> values(100);
  unsigned char *total = upload(std::vector<unsigned char>(4));
  count<<<1, 100>>>({thrust::raw_pointer_cast(values.data()), values.size()}, total);
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  EQ(int(values.back()), 10000);
  EQ(download(total, 4) == std::vector<unsigned char>({44, 0, 0, 0}), true);
  return verdict();
}
