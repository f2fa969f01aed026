// The host program is not ours to change, and its habits must not stop the driver. Each scene runs
// in a process of its own. Those that PoCL must link for start from an empty cache.
#include "../support/check.cuh"

#include <cassert>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

__global__ void divide(float *out, float a, float b) { *out = a / b; }

static void run_a_kernel() {
  float *out = upload(std::vector<float>(1));
  divide<<<1, 1>>>(out, 1, 0);
  const unsigned bits = download((unsigned *)out, 1)[0];
  expect("1 / 0", 0, bits, 0x7f800000);
}

static void use_cache(const char *folder) {
  setenv("POCL_CACHE_DIR", fs::absolute(folder).c_str(), 1);
}

template <class Scene> static int status_of(Scene scene) {
  int status = -1;
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    failures = 0;
    alarm(120);
    scene();
    exit(failures != 0);
  }
  waitpid(child, &status, 0);
  return status;
}

static volatile sig_atomic_t caught;
static void note(int) { caught = caught + 1; }

static void keeps_its_signals_and_its_random_numbers() {
  use_cache("first");
  struct sigaction before[SIGSYS + 1], after;
  signal(SIGUSR1, note);
  signal(SIGCHLD, SIG_IGN);
  for (int number = 1; number <= SIGSYS; number++)
    sigaction(number, nullptr, before + number);
  srandom(7);
  const long first = random();
  srandom(7);
  run_a_kernel();
  expect("random", 0, random(), first);
  for (int number = 1; number <= SIGSYS; number++)
    if (sigaction(number, nullptr, &after) == 0)
      expect("handler kept", number, after.sa_handler == before[number].sa_handler, true);
  raise(SIGUSR1);
  expect("caught", 0, caught, 1);
#ifdef __x86_64__
  signal(SIGFPE, [](int) { _exit(failures); });
  volatile int total = 7, count = 0;
  fail("7 / 0 is %d", total / count); // NOLINT(clang-analyzer-core.DivideZero)
#endif
}

// What PoCL left in its cache is cut short, so it has to build again.
static void has_traps_a_small_stack_and_no_path() {
  use_cache("first");
  if (fs::exists("first"))
    for (const auto &file : fs::recursive_directory_iterator("first"))
      if (file.is_regular_file())
        fs::resize_file(file, file.file_size() / 2);
  setenv("PATH", "/nonexistent", 1);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  const int traps = fegetexcept();
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  const auto work = [](void *) -> void * { return run_a_kernel(), nullptr; };
  expect("started", 0, pthread_create(&thread, &attributes, work, nullptr), 0);
  pthread_join(thread, nullptr);
  expect("traps", 0, fegetexcept(), traps);
}

static void has_no_home() {
  unsetenv("POCL_CACHE_DIR");
  unsetenv("XDG_CACHE_HOME");
  setenv("HOME", "/dev/null/home", 1);
  setenv("CUDASHIM_CACHE_DIR", fs::absolute("own").c_str(), 1);
  run_a_kernel();
}

// The child's exit reaches a handler that is older than the driver's.
static void forks() {
  static const pid_t parent = getpid();
  atexit([] { getpid() == parent || failures ? void() : _exit(7); });
  int count;
  CK(cudaGetDeviceCount(&count));
  const auto child = [] {
    void *memory;
    EQ(cudaMalloc(&memory, 4), cudaErrorInitializationError);
  };
  expect("child", 0, status_of(child), W_EXITCODE(7, 0));
  run_a_kernel();
}

__global__ void pick(int *out, int count) {
  int items[4096];
  for (int i = 0; i < count; i++)
    items[i] = i + threadIdx.x;
  const int own = items[count / 2]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
  out[threadIdx.x] = own + __shfl_xor_sync(~0U, own, 1);
}

static void has_limited_address_space() {
  const rlimit limit = {1UL << 40, 1UL << 40};
  setrlimit(RLIMIT_AS, &limit);
  int *out = upload(std::vector<int>(32));
  pick<<<1, 32>>>(out, 16);
  expect("pick", 0, download(out, 1)[0], 17);
}

__global__ void spin(volatile int *flag) {
  while (!*flag)
    continue;
}

static void leaves_while_a_kernel_spins() { spin<<<1, 1>>>(upload(std::vector<int>(1))); }

__global__ void take_turns(unsigned *turn, unsigned bad) {
  while (atomicAdd(turn, 0) != blockIdx.x)
    continue;
  assert(blockIdx.x != bad);
  atomicAdd(turn, 1);
}

// The blocks that wait for the one that fails are let go, and what is queued behind never runs.
static void fails_an_assert() {
  float *out;
  CK(cudaMallocHost(&out, sizeof *out));
  divide<<<1, 1>>>(out, 0, 1);
  take_turns<<<8, 1>>>(upload(std::vector<unsigned>(1)), 3);
  divide<<<1, 1>>>(out, 5, 1);
  EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  expect("behind the assert", 0, *out, 0);
}

#define PLAY(scene) expect(#scene, 0, status_of(scene), 0)

int main() {
  PLAY(keeps_its_signals_and_its_random_numbers);
  PLAY(has_traps_a_small_stack_and_no_path);
  PLAY(has_no_home);
  PLAY(forks);
  PLAY(has_limited_address_space);
  PLAY(leaves_while_a_kernel_spins);
  PLAY(fails_an_assert);
  return verdict();
}
