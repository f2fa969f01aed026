// CUB's device-wide scans have each block wait for earlier ones. That ends as long as the driver
// never lets later blocks take every processor while an earlier one has yet to start. The chain
// here is the worst case of that: each block waits for the one before it.
#include "../support/check.cuh"

#include <cub/device/device_scan.cuh>

__global__ void chain(volatile unsigned *links) {
  if (threadIdx.x != 0)
    return;
  unsigned before;
  while (!(before = links[blockIdx.x]))
    continue;
  links[blockIdx.x + 1] = before + 1;
}

static void checkChain(unsigned blocks) {
  std::vector<unsigned> links(blocks + 1);
  links[0] = 1;
  unsigned *device = upload(links);
  chain<<<blocks, 32>>>(device);
  expect("end of the chain", blocks, download(device, blocks + 1).back(), blocks + 1);
}

// With 64-bit sums, a block publishes its state and its sum in one 16-byte store.
static void checkScan(int count) {
  std::vector<long long> in(count);
  for (int i = 0; i < count; ++i)
    in[i] = (1ll << 33) + i % 1001;
  long long *values = upload(in);
  size_t bytes = 0;
  CK(cub::DeviceScan::InclusiveSum(nullptr, bytes, values, values, count));
  CK(cub::DeviceScan::InclusiveSum(upload(std::vector<char>(bytes)), bytes, values, values, count));
  const auto got = download(values, count);
  long long sum = 0;
  for (int i = 0; i < count; ++i)
    expect("sum", i, got[i], sum += in[i]);
}

int main() {
  for (unsigned blocks : {2, 3, 17, 100, 5000})
    checkChain(blocks);
  checkScan(500009);
  return verdict();
}
