// Runs the kernels of lanes.c on the device and on the host. Their global arrays each fill a page
// between two that are not mapped, so a lane that strays, even to read, ends the program.
#ifndef TESTS_RANDOM_LANES_CUH
#define TESTS_RANDOM_LANES_CUH

#include "../../support/check.cuh"
#include "meeting.cuh"

#include <cstring>
#include <sys/mman.h>

constexpr u32 PAGE = 4096, MOST_THREADS = 128, BLOCKS = 2, SUMS = 37;

struct Memory {
  const u8 *in;
  u8 *out; // this block's pages
  u32 *sums, *board, *sharedSums;
  u32 threads;
};

template <class T> BOTH std::make_unsigned_t<T> wrapping(T value) { return value; }

template <class T> BOTH void fold(u32 &sum, T value) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (u32 word : words)
    sum = (sum ^ sum >> 13) * 40503u + word;
}

template <class T, class Index> BOTH void readFromStart(u32 &sum, const Memory &me, Index i) {
  if (u64(i) < PAGE / sizeof(T))
    fold(sum, reinterpret_cast<const T *>(me.in)[i]);
}

template <class T, class Index> BOTH void readToEnd(u32 &sum, const Memory &me, Index i) {
  constexpr u32 last = 21;
  if (u64(i) < last)
    fold(sum, (reinterpret_cast<const T *>(me.in + PAGE) - last)[i]);
}

// Each size and stride has a page, at whose end the last thread writes.
template <class T, u32 stride, class Index>
BOTH void writeOwn(u32 &sum, const Memory &me, u32 rank, Index choice) {
  u32 words[4] = {sum, ~sum, sum >> 3, rank};
  T value;
  __builtin_memcpy(&value, words, sizeof value);
  T *end = reinterpret_cast<T *>(me.out + (2 * (sizeof(T) - 1) + stride) * PAGE * 2 - PAGE);
  (end - me.threads * stride)[rank * stride + u32(choice) % stride] = value;
}

template <class T, class Index> BOTH void readOwn(u32 &sum, const T (&array)[6], Index i) {
  fold(sum, array[u32(i) % 6]);
}
template <class T, class Index> BOTH void writeOwn(u32 &sum, T (&array)[6], Index i) {
  array[u32(i) % 6] = T(sum);
}

template <class Index> BOTH void addGlobal(u32 &sum, const Memory &me, Index i) {
  if (u64(i) < SUMS)
    addTo(me.sums + i, sum);
}
template <class Index> BOTH void addShared(u32 &sum, const Memory &me, Index i) {
  if (u64(i) < SUMS)
    addTo(me.sharedSums + i, sum);
}

template <class Index> BOTH void readBoard(u32 &sum, const Memory &me, Index i) {
  if (u64(i) < me.threads)
    fold(sum, me.board[i]);
}
BOTH void post(u32 &sum, const Memory &me, u32 rank) {
  barrier();
  me.board[rank] = sum;
  barrier();
}

struct Shared {
  u32 board[MOST_THREADS], sums[SUMS];
};
struct Results {
  u32 threads[BLOCKS][MOST_THREADS], sums[SUMS];
};
// A page, and one that is not mapped, for each size and stride of what a block writes.
constexpr u32 OUT_PAGES = 2 * 2 * 16;

template <class Kernel>
BOTH void runThread(Shared &shared, const u8 *in, u8 *out, Results *results, uint3 at, dim3 shape,
                    u32 block, u32 n) {
  const u32 rank = (at.z * shape.y + at.y) * shape.x + at.x, threads = shape.x * shape.y * shape.z;
  shared.board[rank] = rank * 77;
  for (u32 i = rank; i < SUMS; i += threads)
    shared.sums[i] = 0;
  barrier();
  const Memory me{in,     out + block * OUT_PAGES * PAGE, results->sums, shared.board, shared.sums,
                  threads};
  results->threads[block][rank] =
      Kernel::body(me, at.x, at.y, at.z, rank, block * shape.x + at.x, block, shape.x, n);
  // A thread that has returned must end, if the others may still meet.
  if (Kernel::meets)
    return;
  barrier();
  for (u32 i = rank; i < SUMS; i += threads)
    addTo(results->sums + i, shared.sums[i] * 3);
}

template <class Kernel> __global__ void run(const u8 *in, u8 *out, Results *results, u32 n) {
  __shared__ Shared shared;
  runThread<Kernel>(shared, in, out, results, threadIdx, blockDim, blockIdx.x, n);
}

// Every other page is not mapped. A device that cannot reach host memory gets a plain copy.
struct Fenced {
  u8 *host, *device;
  size_t pages;

  explicit Fenced(size_t count) : pages(count) {
    int reaches = 0;
    CK(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, 0));
    host = static_cast<u8 *>(
               mmap(nullptr, (pages + 1) * PAGE, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
           PAGE;
    for (size_t page = 0; page < pages; page += 2)
      mprotect(host + page * PAGE, PAGE, PROT_READ | PROT_WRITE);
    device = host;
    if (!reaches)
      CK(cudaMalloc(&device, pages * PAGE));
  }
  void copy(cudaMemcpyKind kind) const {
    for (size_t at = 0; device != host && at < pages * PAGE; at += 2 * PAGE)
      CK(kind == cudaMemcpyHostToDevice ? cudaMemcpy(device + at, host + at, PAGE, kind)
                                        : cudaMemcpy(host + at, device + at, PAGE, kind));
  }
  // Returns what the pages held.
  std::vector<u8> clear() const {
    std::vector<u8> all;
    for (size_t at = 0; at < pages * PAGE; at += 2 * PAGE) {
      all.insert(all.end(), host + at, host + at + PAGE);
      memset(host + at, 0, PAGE);
    }
    return all;
  }
};

template <class Kernel> void compareShape(u64 seed, dim3 shape) {
  static Fenced in(2), out(BLOCKS * OUT_PAGES);
  const u32 n = 1 + u32(seed * 7 % 45);
  for (u32 i = 0; i < PAGE; ++i)
    in.host[i] = u8(i * i * 31 + (i >> 3));
  in.copy(cudaMemcpyHostToDevice);
  out.copy(cudaMemcpyHostToDevice);
  Results *results = upload(std::vector<Results>(1)), want{};
  run<Kernel><<<BLOCKS, shape>>>(in.device, out.device, results, n);
  const Results got = download(results, 1)[0];
  CK(cudaFree(results));
  out.copy(cudaMemcpyDeviceToHost);
  const std::vector<u8> written = out.clear();

  for (u32 block = 0; block < BLOCKS; ++block) {
    Shared shared{};
    HostBlock().run(shape.x * shape.y * shape.z, [&](u32 t) {
      const uint3 at = {t % shape.x, t / shape.x % shape.y, t / shape.x / shape.y};
      runThread<Kernel>(shared, in.host, out.host, &want, at, shape, block, n);
    });
  }
  if (out.clear() != written || memcmp(&got, &want, sizeof want) != 0)
    fail("seed %llu differs in a block of %u by %u by %u", static_cast<unsigned long long>(seed),
         shape.x, shape.y, shape.z);
}

// A few kernels see so many shapes that they get a build for any.
template <class Kernel> void compare(u64 seed) {
  printf("seed %llu\n", static_cast<unsigned long long>(seed));
  fflush(stdout);
  const dim3 shape(Kernel::shape[0], Kernel::shape[1], Kernel::shape[2]);
  for (u32 more = 0; more < (seed % 16 ? 0 : 3); ++more)
    compareShape<Kernel>(seed, dim3(9 + 12 * more, 1 + more % 2));
  compareShape<Kernel>(seed, shape);
}

#endif
