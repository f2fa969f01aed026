// Runs a random kernel on the device and on the host, and compares what each thread ends with.
#ifndef TESTS_RANDOM_HARNESS_CUH
#define TESTS_RANDOM_HARNESS_CUH

#include "../../support/check.cuh"
#include "meeting.cuh"

#include <string>

// By default a block ends within its third warp. With rows of 32, sub-groups can serve as warps.
#ifndef RANDOM_WIDTH
#define RANDOM_WIDTH 24
#endif
constexpr unsigned WIDTH = RANDOM_WIDTH, HEIGHT = 3, THREADS = WIDTH * HEIGHT, BLOCKS = 2;

union Mix {
  uint8_t u8[16];
  uint16_t u16[8];
  uint32_t u32[4];
  uint64_t u64[2];
};

template <class Self> struct Visitor {
  template <class T, class Record> BOTH void all(T (&array)[7], Mix &mix, Record (&records)[2]) {
    Self &self = static_cast<Self &>(*this);
    for (T &element : array)
      element = self(element);
    for (u64 &word : mix.u64)
      word = self(word);
    visit(records[0]);
    visit(records[1]);
  }
  template <class Record> BOTH void visit(Record &record) {
    record.each([this](auto field) { return static_cast<Self &>(*this)(field); });
  }
};

// Gives initial values of all sizes.
struct Source : Visitor<Source> {
  u64 state;
  BOTH explicit Source(u32 seed) : state(seed) {}
  template <class T> BOTH T operator()(T) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    const i64 number = i64(state) >> (state >> 20 & 60);
    if constexpr (std::is_floating_point_v<T>)
      return T(i32(number)) / 64;
    else
      return T(u128(number) * (state >> 40 & 1 ? state : 1));
  }
};

struct Digest : Visitor<Digest> {
  u64 value = 0;
  template <class T> BOTH T operator()(T item) {
    Wrapping<T> raw = 0;
    __builtin_memcpy(&raw, &item, sizeof item);
    value = (value ^ value >> 29) * 0x9e3779b97f4a7c15u + u64(raw) + 3 * u64(u128(raw) >> 64);
    return item;
  }
};

template <class Record> struct Shared {
  Record records[THREADS];
  u32 words[THREADS], board[THREADS], sum;
};

template <class Record> struct Global {
  Record record;
  u32 word, *pointer;
  u64 result;
};

// Every thread may read the board and the table. The other memory is its own.
template <class Record> struct Thread {
  u32 seed, block, thread, zero;
  u32 *board, *sum;
  const u32 *table;
  u32 *sharedWord, *globalWord, **globalPointer;
  Record *sharedRecord, *globalRecord;
  u64 *result;
};

template <class Record> BOTH void publish(const Thread<Record> &me, u32 value) {
  barrier();
  me.board[me.thread] = value;
  barrier();
}

template <class Record> BOTH u32 total(const Thread<Record> &me, u32 value) {
  barrier();
  addTo(me.sum, value);
  barrier();
  return *me.sum;
}

template <class Record> BOTH void finish(const Thread<Record> &me, Digest &digest) {
  digest(*me.sharedWord), digest(*me.globalWord);
  digest.visit(*me.sharedRecord), digest.visit(*me.globalRecord);
  *me.result = digest.value;
}

template <class Kernel, class Record>
BOTH void runThread(u32 seed, u32 block, u32 t, Shared<Record> &shared, Global<Record> *all,
                    const u32 *table) {
  Global<Record> &own = all[block * THREADS + t];
  Source source(seed + t);
  source.visit(own.record), source.visit(shared.records[t]);
  own.word = source(0u), shared.words[t] = source(0u), shared.board[t] = source(0u);
  if (Kernel::spaces)
    own.pointer = &own.word;
  if (t == 0)
    shared.sum = 0;
  barrier();
  Kernel::body({seed + block, block, t, table[0], shared.board, &shared.sum, table,
                &shared.words[t], &own.word, &own.pointer, &shared.records[t], &own.record,
                &own.result});
}

template <class Kernel, class Record>
__global__ void run(u32 seed, Global<Record> *all, const u32 *table) {
  __shared__ Shared<Record> shared;
  runThread<Kernel>(seed, blockIdx.x, threadIdx.y * WIDTH + threadIdx.x, shared, all, table);
}

template <class Kernel> void compare(u64 seed) {
  using Record = typename Kernel::Record;
  // A crash then shows which kernel it was.
  printf("seed %llu\n", static_cast<unsigned long long>(seed));
  fflush(stdout);
  std::vector<u32> table(THREADS);
  for (u32 i = 0; i < THREADS; ++i)
    table[i] = i * i * i * 40503;
  std::vector<Global<Record>> want(BLOCKS * THREADS);
  Global<Record> *all = upload(want);
  u32 *deviceTable = upload(table);
  run<Kernel><<<BLOCKS, dim3(WIDTH, HEIGHT)>>>(u32(seed), all, deviceTable);
  const auto got = download(all, want.size());
  CK(cudaFree(all));
  CK(cudaFree(deviceTable));

  for (u32 block = 0; block < BLOCKS; ++block) {
    Shared<Record> shared{};
    HostBlock().run(THREADS, [&](u32 t) {
      runThread<Kernel>(u32(seed), block, t, shared, want.data(), table.data());
    });
  }
  std::string wrong;
  for (size_t i = 0; i < want.size(); ++i)
    if (got[i].result != want[i].result)
      wrong += " " + std::to_string(i);
  if (!wrong.empty())
    fail("seed %llu: these threads differ:%s", static_cast<unsigned long long>(seed),
         wrong.c_str());
}

#endif
