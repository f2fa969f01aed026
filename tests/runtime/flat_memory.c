/* Checks that memory stays flat over a million launches and event records that nothing waits for,
 * and that an allocation costs the host little. */
#include "../support/expect.h"
#include "parts/module.h"

#include <malloc.h>

enum { CALLS = 1000000, ALLOCATIONS = 100000 };

static long long heap_bytes(void) {
  struct mallinfo2 heap = mallinfo2();
  return (long long)heap.uordblks;
}

int main(void) {
  static test_module module;
  static void *live[ALLOCATIONS];
  write_module(&module);
  register_module(&module);
  unsigned *count, one = 1, seen;
  cudaEvent_t event;
  CK(cudaMalloc((void **)&count, sizeof *count));
  CK(cudaMemset(count, 0, sizeof *count));
  CK(cudaMemcpyToSymbol(module.variable, &one, sizeof one, 0, cudaMemcpyHostToDevice));
  CK(cudaEventCreate(&event));
  CK(launch_step(&module, count, 1, 0, NULL));
  CK(cudaDeviceSynchronize());

  /* The margin is for the few thousand commands that may be queued at once. */
  long long before = heap_bytes();
  for (int i = 1; i <= CALLS; i++) {
    CK(launch_step(&module, count, 1, 1, NULL));
    CK(cudaEventRecord(event, NULL));
    if (i % 100000 == 0)
      AT(i, heap_bytes() - before < 12 << 20, 1);
  }
  CK(cudaMemcpy(&seen, count, sizeof seen, cudaMemcpyDeviceToHost));
  EQ(seen, CALLS);

  before = heap_bytes();
  for (int i = 0; i < ALLOCATIONS; i++)
    CK(cudaMalloc(&live[i], 64));
  long long each = (heap_bytes() - before) / ALLOCATIONS;
  printf("%lld bytes an allocation\n", each);
  EQ(each < 256, 1);
  for (int i = 0; i < ALLOCATIONS; i++)
    CK(cudaFree(live[i * 7919L % ALLOCATIONS]));
  puts("PASS");
  return 0;
}
