// Plays the scene that its argument names, for tests that look at a whole process's output.
#include "../../support/check.cuh"

#include <cassert>
#include <dlfcn.h>
#include <poll.h>
#include <string>
#include <unistd.h>

__global__ void say(int number) {
  assert(number >= 0);
  printf("device %d\n", number);
}

__global__ void halve(double *p) { *p = *p / 2 + 0.1; }
__global__ void widen(unsigned long long *p) { atomicAdd(p, 1); }
__global__ void publish(int *p) {
  p[0] = 1;
  __threadfence();
  p[1] = 1;
}
__global__ void grab(size_t size, bool *got) { *got = malloc(size) != nullptr; }

__global__ void answer(volatile int *word) {
  while (!*word)
    continue;
  atomicAdd_system((int *)word, 1);
}

// This one is destroyed after the driver's own static objects. As CUDA may, the runtime may refuse.
static struct Early {
  ~Early() {
    if (!getenv("ACT_LATE"))
      return;
    double *value = nullptr;
    cudaMalloc(&value, sizeof *value);
    halve<<<1, 1>>>(value);
    cudaFree(value);
    cudaError_t error = cudaGetLastError();
    EQ(error == cudaSuccess || error == cudaErrorCudartUnloading, true);
  }
} early;
static struct Global {
  bool *memory = nullptr;
  Global() {
    if (!getenv("ACT_IN_STATICS"))
      return;
    memory = (bool *)upload(std::vector<char>(1));
    say<<<1, 1>>>(1);
  }
  ~Global() {
    if (!memory)
      return;
    grab<<<1, 1>>>(8, memory);
    say<<<1, 1>>>(3);
    EQ(download((char *)memory, 1)[0], 1);
    CK(cudaFree(memory));
  }
} global;

static void order() {
  cudaStream_t stream;
  cudaEvent_t event;
  CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CK(cudaEventCreate(&event));
  say<<<1, 1, 0, stream>>>(1);
  CK(cudaEventRecord(event, stream));
  CK(cudaEventSynchronize(event));
  puts("host");
  say<<<1, 1, 0, stream>>>(2);
  CK(cudaLaunchHostFunc(stream, [](void *) { puts("function"); }, nullptr));
  say<<<1, 1, 0, stream>>>(3); // Nothing waits for this one.
}

static void sticky() {
  cudaStream_t stream;
  void *pointer;
  static cudaError_t told;
  CK(cudaStreamCreate(&stream));
  say<<<1, 1, 0, stream>>>(-1);
  CK(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t status, void *) { told = status; }, nullptr, 0));
  EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  EQ(told, cudaErrorAssert);
  EQ(cudaGetLastError(), cudaErrorAssert);
  EQ(cudaGetLastError(), cudaSuccess);
  EQ(cudaMalloc(&pointer, 4), cudaErrorAssert);
  EQ(cudaStreamQuery(stream), cudaErrorAssert);
  CK(cudaDeviceReset());
  say<<<1, 1>>>(4);
  CK(cudaDeviceSynchronize());
}

static void limits() {
  CK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 20 << 20));
  CK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096));
  char *got = upload(std::vector<char>(2));
  grab<<<1, 1>>>(12 << 20, (bool *)got);
  grab<<<1, 1>>>(12 << 20, (bool *)got + 1);
  EQ(download(got, 2) == (std::vector<char>{1, 0}), true);
  EQ(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 40 << 20), cudaErrorInvalidValue);
  say<<<1000, 1>>>(5);
  CK(cudaDeviceSynchronize());
  say<<<1, 1>>>(6);
}

static void features() {
  double *value = upload(std::vector<double>(1));
  halve<<<1, 1>>>(value);
  widen<<<1, 1>>>((unsigned long long *)value);
  expect("value", 0, download(value, 1)[0], std::nextafter(0.1, 1));
  publish<<<1, 1>>>((int *)value);
  EQ(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
  say<<<1, 1>>>(7);
}

static void dialogue() {
  int *word;
  CK(cudaMallocManaged(&word, sizeof *word));
  *word = 0;
  answer<<<1, 1>>>(word);
  __atomic_store_n(word, 1, __ATOMIC_RELEASE);
  CK(cudaDeviceSynchronize());
  EQ(*word, 2);
}

__managed__ int variable;
__global__ void await_one(volatile int *word) {
  while (*word != 1)
    continue;
}

// Keeps writing until the runtime speaks, and passes on what it says.
static void monologue(bool through_variable) {
  int *word = &variable, ends[2];
  if (!through_variable)
    CK(cudaMallocManaged(&word, sizeof *word));
  *word = 0;
  EQ(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) != -1, true);
  await_one<<<1, 1>>>(word);
  pollfd said = {ends[0], POLLIN, 0};
  for (int tenths = 1; tenths < 1200 && poll(&said, 1, 100) == 0; tenths++)
    __atomic_store_n(word, 2 * tenths, __ATOMIC_RELEASE);
  char line[1024];
  // The line may come in several writes.
  FILE *messages = said.revents ? fdopen(ends[0], "r") : nullptr;
  _exit(!messages || !fgets(line, sizeof line, messages) || fputs(line, stdout) < 0 ||
        fflush(stdout) != 0);
}

// The library shares this process's runtime, and starts afresh each time it is loaded.
static void plug_in(const char *path) {
  int *value = upload(std::vector<int>(1));
  for (int round = 0; round < 3; round++) {
    void *library = dlopen(path, RTLD_NOW);
    auto count = library ? (void (*)(int *))dlsym(library, "count") : nullptr;
    if (!count)
      return fail("%s", dlerror());
    count(value);
    count(value);
    AT(round, download(value, 1)[0], 12);
    CK(dlclose(library));
  }
}

int main(int count, char **arguments) {
  std::string scene = count > 1 ? arguments[1] : "";
  if (scene == "order")
    order();
  else if (scene == "sticky")
    sticky();
  else if (scene == "limits")
    limits();
  else if (scene == "features")
    features();
  else if (scene == "dialogue")
    dialogue();
  else if (scene == "monologue" || scene == "monologue-variable")
    monologue(scene != "monologue");
  else if (scene == "plug-in")
    plug_in(arguments[2]);
  else
    say<<<1, 1>>>(2);
  return failures;
}
