// The host and a kernel add to the same managed counters, and no update may be lost. Where their
// atomics do not exclude each other, that takes a launch that waits.
#include "../support/check.cuh"

constexpr int THREADS = 256, ROUNDS = 4000;
__managed__ unsigned variable;

__global__ void byFunction(unsigned *counter) {
  for (int i = 0; i < ROUNDS; i++)
    atomicAdd_system(counter, 1);
}

__global__ void byPtx(unsigned *counter) {
  for (int i = 0; i < ROUNDS; i++)
    asm volatile("red.sys.add.u32 [%0], 1;" : : "l"(counter) : "memory");
}

__global__ void toVariable() {
  for (int i = 0; i < ROUNDS; i++)
    atomicInc_system(&variable, ~0U);
}

__global__ void awaitHost(volatile unsigned *go, unsigned *counter) {
  while (!*go)
    continue;
  atomicAdd(counter, 1);
}

static void joinIn(const char *what, unsigned *counter, bool launchWaits) {
  CK(cudaGetLastError());
  if (launchWaits)
    expect(what, 0, __atomic_load_n(counter, __ATOMIC_RELAXED), THREADS * ROUNDS);
  for (int i = 0; i < THREADS * ROUNDS; i++)
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  CK(cudaDeviceSynchronize());
  expect(what, 1, *counter, 2 * THREADS * ROUNDS);
}

int main() {
  const bool switchedOff = getenv("EXPECT_WAITING_LAUNCHES");
  int native;
  CK(cudaDeviceGetAttribute(&native, cudaDevAttrHostNativeAtomicSupported, 0));
  EQ(switchedOff && native, false);
  unsigned *counters;
  CK(cudaMallocManaged(&counters, 4 * sizeof *counters));
  memset(counters, 0, 4 * sizeof *counters);

  byFunction<<<THREADS / 32, 32>>>(counters);
  joinIn("atomicAdd_system", counters, switchedOff);
  byPtx<<<THREADS / 32, 32>>>(counters + 1);
  joinIn("red.sys", counters + 1, switchedOff);

  // Atomics of a narrower scope never hold the host. Where a running kernel cannot see the host's
  // writes, the device says so, and test_process.c has the line that such a kernel gets.
  int concurrent;
  CK(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0));
  EQ(concurrent, !getenv("EXPECT_MIRRORS"));
  counters[2] = !concurrent;
  awaitHost<<<1, 1>>>(counters + 2, counters + 3);
  if (concurrent) {
    EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
    __atomic_store_n(counters + 2, 1, __ATOMIC_RELEASE);
  }
  CK(cudaDeviceSynchronize());
  EQ(counters[3], 1);

  toVariable<<<THREADS / 32, 32>>>();
  joinIn("a __managed__ variable", &variable, false);
  return verdict();
}
