// `cudashim selftest`. The cases run in a child process, so that a driver that crashes or hangs
// costs one of them, and the next child goes on after it.
#include "cases.cuh"

#include <csignal>
#include <cstdio>
#include <random>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr unsigned PATIENCE_SECONDS = 60, MOST_SHOWN = 25;

struct Progress {
  size_t next, passed, failed;
  bool described;
};
static Progress *progress;

static void fail(const Case &test, const char *how) {
  if (progress->failed++ < MOST_SHOWN)
    printf("FAIL %s: %s\n", test.name, how);
}

static bool describe() {
  cudaDeviceProp device;
  cudaError_t error = cudaGetDeviceProperties(&device, 0);
  if (!error)
    printf("cudashim %s on %s\n", cudashimGetVersion(), device.name);
  const char *name = "", *value;
  for (unsigned i = 0; !error && name; i++)
    if (error = cudashimDeviceDescribe(0, i, &name, &value); !error && name)
      printf("  %s: %s\n", name, value);
  if (error)
    printf("The device cannot be opened: %s\n", cudaGetErrorString(error));
  return !error;
}

// Every other case has its words in pinned memory.
static cudaError_t run(const Case &test, const std::vector<Word> &inputs, std::vector<Word> &out) {
  const size_t input_bytes = inputs.size() * sizeof(Word), bytes = MOST_THREADS * sizeof(Word);
  Word *in = nullptr, *cells = nullptr, *results = nullptr;
  void *arguments[] = {&in, &cells, &results};
  const cudaError_t errors[] = {
      cudaMalloc(&in, input_bytes),
      cudaMalloc(&cells, bytes),
      progress->next % 2 ? cudaMallocHost(&results, bytes) : cudaMalloc(&results, bytes),
      cudaMemcpy(in, inputs.data(), input_bytes, cudaMemcpyDefault),
      cudaMemset(cells, 0, bytes),
      cudaMemset(results, 0x55, bytes),
      cudaLaunchKernel((const void *)test.kernel, BLOCKS, test.block, arguments, 0, nullptr),
      cudaMemcpy(out.data(), results, bytes, cudaMemcpyDefault),
      cudaFree(in),
      cudaFree(cells),
      progress->next % 2 ? cudaFreeHost(results) : cudaFree(results)};
  for (cudaError_t error : errors)
    if (error)
      return error;
  return cudaSuccess;
}

// Returns false after an error, which may stick.
static bool check(const Case &test, const std::vector<Word> &inputs) {
  std::vector<Word> out(MOST_THREADS);
  if (cudaError_t error = run(test, inputs, out)) {
    fail(test, cudaGetErrorName(error));
    return false;
  }
  const unsigned size = test.block.x * test.block.y * test.block.z;
  for (unsigned place = 0; place < BLOCKS * size; place++) {
    const Word want = test.want({inputs.data(), nullptr, place / size, place % size, size});
    if (out[place] - want + test.ulps > 2 * test.ulps) {
      char how[96];
      snprintf(how, sizeof how, "thread %u has %#llx, not %#llx", place, out[place], want);
      fail(test, how);
      return true;
    }
  }
  progress->passed++;
  return true;
}

static void work() {
  alarm(PATIENCE_SECONDS);
  progress->described = progress->described || describe();
  if (!progress->described)
    return;
  std::vector<Word> inputs(size_t(3) * MOST_THREADS);
  std::mt19937_64 random(1);
  for (Word &input : inputs)
    input = random();
  for (bool sound = true; sound && progress->next < cases.size(); progress->next++) {
    alarm(PATIENCE_SECONDS);
    sound = check(cases[progress->next], inputs);
  }
}

int main(int count, char **words) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  setenv("CUDASHIM_CACHE_SIZE", "0", 1);
  for (size_t i = cases.size(); count > 1 && i--;)
    if (!strstr(cases[i].name, words[1]))
      cases.erase(cases.begin() + long(i));
  if (cases.empty())
    return fprintf(stderr, "cudashim: error: no kernel's name holds %s\n", words[1]), 2;
  progress = (Progress *)mmap(nullptr, sizeof *progress, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  signal(SIGCHLD, SIG_DFL);
  do {
    const pid_t child = progress == MAP_FAILED ? -1 : fork();
    int status;
    if (child == 0)
      work(), _exit(0);
    if (child < 0 || waitpid(child, &status, 0) < 0)
      return perror("cudashim"), 2;
    if (!progress->described)
      return puts("No kernel was run. `cudashim doctor` looks for the cause."), 2;
    if (status && progress->next < cases.size())
      fail(cases[progress->next++], !WIFSIGNALED(status)          ? "the driver ended the process"
                                    : WTERMSIG(status) == SIGALRM ? "it did not end"
                                                                  : strsignal(WTERMSIG(status)));
  } while (progress->next < cases.size());
  printf("%zu passed, %zu failed\n", progress->passed, progress->failed);
  return progress->failed != 0;
}
