// How the runtime's costs grow with the number of live allocations.
#include "workload.h"

#include <malloc.h>
#include <string>

__global__ void count(unsigned *counter) { ++*counter; }

// Interior pointers into the live allocations: the lookup must not grow with their number.
static void run_launches_among(unsigned allocations) {
  std::vector<unsigned *> live(allocations);
  for (auto &p : live) {
    CHECK(cudaMalloc((void **)&p, 1024));
    CHECK(cudaMemset(p, 0, 1024));
  }
  std::vector<unsigned> want(allocations);
  unsigned launches = 0;
  double us = median_us(1250, [&] {
    unsigned chosen = launches++ * 7919u % allocations;
    count<<<1, 1>>>(live[chosen] + 100), want[chosen]++;
  });
  bool ok = true;
  for (unsigned i = 0; i < allocations; i++) {
    unsigned hits;
    CHECK(cudaMemcpy(&hits, live[i] + 100, sizeof hits, cudaMemcpyDeviceToHost));
    ok &= hits == want[i];
    CHECK(cudaFree(live[i]));
  }
  report(("launch_among_" + std::to_string(allocations)).c_str(), us, ok);
}

// The host's heap, less the device's memory, which a CPU driver takes from it in large mappings.
static double heap_bytes() { return double(mallinfo2().uordblks); }

// This line's figure is in bytes.
static void run_bookkeeping(unsigned allocations) {
  std::vector<void *> live(allocations);
  const double before = heap_bytes();
  for (void *&p : live)
    CHECK(cudaMalloc(&p, 256));
  const double each = (heap_bytes() - before) / allocations;
  std::sort(live.begin(), live.end());
  report("bytes_an_allocation", each, std::adjacent_find(live.begin(), live.end()) == live.end());
  for (void *p : live)
    CHECK(cudaFree(p));
}

int main() {
  // A fixed threshold keeps large blocks out of the heap that is measured.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  CHECK(cudaFree(nullptr));
  run_bookkeeping(100000);
  for (unsigned allocations : {10, 10000, 100000})
    run_launches_among(allocations);
  return wrong_results != 0;
}
