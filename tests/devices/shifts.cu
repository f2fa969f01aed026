// Where a driver's queues must work in shifts, no two streams' kernels run at once, and a stream
// that a host function holds up delays no other. CUDA lets streams overlap, so nvcc's build fails.
#include "../support/check.cuh"

#include <atomic>
#include <thread>

enum { STREAMS = 4, ROUNDS = 12, STEPS = 20000 };

// Additions that are not atomic, so some are lost if two of these overlap.
__global__ void count(volatile int *counter) {
  for (int i = 0; i < STEPS; i++)
    *counter = *counter + 1;
}

static void hold(void *released) {
  while (!*static_cast<std::atomic<bool> *>(released))
    std::this_thread::yield();
}

int main() {
  int *counter = upload(std::vector<int>(1));
  cudaStream_t held, streams[STREAMS];
  CK(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  for (cudaStream_t &stream : streams)
    CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  std::atomic<bool> released{false};
  count<<<1, 1, 0, held>>>(counter);
  CK(cudaLaunchHostFunc(held, hold, &released));
  count<<<1, 1, 0, held>>>(counter);
  for (cudaStream_t stream : streams)
    count<<<1, 1, 0, stream>>>(counter);
  for (cudaStream_t stream : streams)
    CK(cudaStreamSynchronize(stream));
  expect("the held stream", 0, cudaStreamQuery(held), cudaErrorNotReady);

  std::vector<std::thread> threads;
  threads.reserve(STREAMS);
  for (cudaStream_t stream : streams)
    threads.emplace_back([=] {
      for (int round = 0; round < ROUNDS; round++)
        count<<<1, 1, 0, stream>>>(counter);
      CK(cudaGetLastError());
    });
  released = true;
  for (std::thread &thread : threads)
    thread.join();
  CK(cudaDeviceSynchronize());
  expect("additions", 0, download(counter, 1)[0], (2 + STREAMS * (1 + ROUNDS)) * STEPS);
  return verdict();
}
