// Checks how asm statements meet the code round them: state that outlives a statement, operands of
// each kind, shared addresses, and the instructions whose results are not exact.
#include "../support/check.cuh"

#include <cstdint>
#include <cstring>

constexpr int THREADS = 64, LIMBS = 5;

// The carry crosses statements and the iterations of a loop.
__global__ void addLong(const unsigned *a, unsigned *sum) {
  asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum[0]) : "r"(a[0]), "r"(1));
#pragma unroll
  for (int i = 1; i < LIMBS; ++i)
    asm volatile("addc.cc.u32 %0, %1, 0;" : "=r"(sum[i]) : "r"(a[i]));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(sum[LIMBS]));
}

static void checkCarries() {
  unsigned *sum = upload(std::vector<unsigned>(LIMBS + 1));
  for (int full = 0; full <= LIMBS; ++full) {
    std::vector<unsigned> a(LIMBS);
    std::fill_n(a.begin(), full, ~0u);
    addLong<<<1, 1>>>(upload(a), sum);
    auto got = download(sum, LIMBS + 1);
    for (int i = 0; i <= LIMBS; ++i)
      expect("long sum", full * 10 + i, got[i], i == full);
  }
}

__device__ __forceinline__ unsigned steps(unsigned n) {
  unsigned count = 0;
  asm("{ .reg .pred more;\n"
      "again: // each copy of this function has a label of its own\n"
      "add.u32 %0, %0, 1; shr.u32 %1, %1, 1; setp.ne.u32 more, %1, 0; @more bra again; }"
      : "+r"(count), "+r"(n));
  return count;
}

template <int Index> __device__ __forceinline__ unsigned loadAt(const unsigned *base) {
  unsigned value;
  asm("ld.u32 %0, [%1 + %2 * 4];" : "=r"(value) : "l"(base), "n"(Index));
  return value;
}

struct Seen {
  unsigned kept, scoped, loops, before, own, shared, offset, copied[4], space, warp;
  int after;
};

__global__ void mixed(const unsigned *in, Seen *out) {
  alignas(16) __shared__ unsigned tile[THREADS * 4];
  const unsigned t = threadIdx.x;
  Seen &seen = out[t];

  asm volatile(".reg .u32 kept;");
  asm volatile("mov.u32 kept, %0;" ::"r"(t));
  for (unsigned i = 0; i < t % 4; ++i)
    asm volatile("add.u32 kept, kept, 100;");
  asm volatile("{ .reg .u32 kept; .reg .pred odd;");
  asm volatile("mov.u32 kept, 7; setp.ne.u32 odd, %0, 0;" ::"r"(t % 2));
  asm volatile("selp.u32 %0, kept, 0, odd; }" : "=r"(seen.scoped));
  asm volatile("mov.u32 %0, kept;" : "=r"(seen.kept));

  unsigned loops = steps(t);
  for (unsigned i = 0; i < t % 3; ++i)
    loops += steps(in[i] << 8);
  asm volatile("" : "+r"(loops)::"memory");
  seen.loops = loops;
  seen.before = loadAt<-1>(in + t + 1);

  unsigned own[3] = {t, t + 1, t + 2};
  asm volatile("ld.u32 %0, [%1];" : "=r"(seen.own) : "l"(own + t % 3) : "memory");

  unsigned address;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(address) : "l"(tile));
  seen.offset = unsigned(__cvta_generic_to_shared(tile + t)) - address;
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address + 4 * t), "r"(3 * t) : "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  asm volatile("red.shared.add.u32 [%0], 2;" ::"r"(address + 4 * (t / 2)) : "memory");
  __syncthreads();
  asm volatile("{ .reg .u64 a; cvt.u64.u32 a, %1; cvta.shared.u64 a, a; ld.u32 %0, [a]; }"
               : "=r"(seen.shared)
               : "r"(address + 4 * (t ^ 1))
               : "memory");
  __syncthreads();

  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address + 16 * t), "l"(in + 4),
               "r"(t % 5 * 4)
               : "memory");
  asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
  for (int i = 0; i < 4; ++i)
    seen.copied[i] = tile[4 * t + i];

  asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(seen.space)
      : "l"(t % 2 ? tile : in));
  asm("{ .reg .u32 id, n; .reg .pred p; mov.u32 id, %%warpid; mov.u32 n, %%nwarpid;"
      "setp.lt.u32 p, id, n; mov.u32 id, %%smid; mov.u32 n, %%nsmid; setp.lt.and.u32 p, id, n, p;"
      "selp.u32 %0, 1, 0, p; }"
      : "=r"(seen.warp));
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %0, 40; @p exit; }" ::"r"(t) : "memory");
  seen.after = 1;
}

static unsigned bitLength(unsigned n) { return n > 1 ? 1 + bitLength(n / 2) : 1; }

static void checkMixed() {
  std::vector<unsigned> in(THREADS + 1);
  for (unsigned i = 0; i < in.size(); ++i)
    in[i] = 5 * i + 1;
  Seen *out = upload(std::vector<Seen>(THREADS));
  mixed<<<1, THREADS>>>(upload(in), out);
  auto got = download(out, THREADS);
  for (unsigned t = 0; t < THREADS; ++t) {
    unsigned loops = bitLength(t);
    for (unsigned i = 0; i < t % 3; ++i)
      loops += bitLength(in[i] << 8);
    expect("register across statements", t, got[t].kept, t + t % 4 * 100);
    expect("scope across statements", t, got[t].scoped, t % 2 * 7);
    expect("labels", t, got[t].loops, loops);
    expect("constant in an address", t, got[t].before, in[t]);
    expect("private memory", t, got[t].own, t + t % 3);
    expect("shared offset", t, got[t].offset, 4 * t);
    expect("shared memory", t, got[t].shared, 3 * (t ^ 1) + (t < THREADS / 2 ? 4 : 0));
    for (unsigned i = 0; i < 4; ++i)
      expect("cp.async", t, got[t].copied[i], i < t % 5 ? in[4 + i] : 0);
    expect("isspacep", t, got[t].space, t % 2);
    expect("hardware numbers", t, got[t].warp, 1);
    expect("exit", t, got[t].after, t < 40);
  }
}

#define APPROXIMATE(EACH)                                                                          \
  EACH("ex2.approx.f32 %0, %1;", std::exp2(x))                                                     \
  EACH("ex2.approx.ftz.f32 %0, %1;", std::exp2(x))                                                 \
  EACH("lg2.approx.f32 %0, %1;", std::log2(x))                                                     \
  EACH("sin.approx.f32 %0, %1;", std::sin(x))                                                      \
  EACH("cos.approx.ftz.f32 %0, %1;", std::cos(x))                                                  \
  EACH("tanh.approx.f32 %0, %1;", std::tanh(x))                                                    \
  EACH("rcp.approx.ftz.f32 %0, %1;", 1 / x)                                                        \
  EACH("sqrt.approx.f32 %0, %1;", std::sqrt(x))                                                    \
  EACH("rsqrt.approx.f32 %0, %1;", 1 / std::sqrt(x))                                               \
  EACH("div.approx.f32 %0, 3.0, %1;", 3 / x)                                                       \
  EACH("div.full.f32 %0, 3.0, %1;", 3 / x)                                                         \
  EACH("{ .reg .f64 d; cvt.f64.f32 d, %1; rsqrt.approx.f64 d, d; cvt.rn.f32.f64 %0, d; }",         \
       1 / std::sqrt(x))                                                                           \
  EACH("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; ex2.approx.f16 h, h; cvt.f32.f16 %0, h; }",           \
       std::exp2(x))                                                                               \
  EACH("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; tanh.approx.f16 h, h; cvt.f32.f16 %0, h; }",          \
       std::tanh(x))
// NOLINTNEXTLINE(bugprone-macro-parentheses): asm takes a bare literal.
#define COMPUTE(text, formula) asm(text : "=f"(*out++) : "f"(x));
#define COMPARE(text, formula)                                                                     \
  expect(text, t, *next++, formula, strstr(text, "f16") || strstr(text, "tanh") ? 4e-3 : 1e-5);
constexpr int ROOM = 16;

__global__ void approximate(float *out) {
  const float x = 0.25f + float(threadIdx.x) / 32;
  out += threadIdx.x * ROOM;
  APPROXIMATE(COMPUTE)
}

static void checkApproximate() {
  float *out = upload(std::vector<float>(THREADS * ROOM));
  approximate<<<1, THREADS>>>(out);
  auto got = download(out, THREADS * ROOM);
  for (int t = 0; t < THREADS; ++t) {
    const double x = 0.25 + t / 32.0;
    const float *next = &got[t * ROOM];
    APPROXIMATE(COMPARE)
  }
}

// The first thread waits for the last, which a device that runs them in turn must notice.
__global__ void handOver(unsigned *mail) {
  unsigned flag = 0;
  if (threadIdx.x == THREADS - 1) {
    mail[1] = 42;
    asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(mail) : "memory");
  } else if (threadIdx.x == 0) {
    uint64_t start, end;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(start));
    while (!flag) // NOLINT(bugprone-infinite-loop): the asm sets it.
      asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(flag) : "l"(mail) : "memory");
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(end));
    mail[2] = mail[1] + (end >= start);
  }
}

__global__ void stop() { asm volatile("trap;"); }

int main() {
  checkCarries();
  checkMixed();
  checkApproximate();
  unsigned *mail = upload(std::vector<unsigned>(3));
  handOver<<<1, THREADS>>>(mail);
  expect("acquire and release", 0, download(mail, 3)[2], 43);
  stop<<<1, 1>>>();
  expect("trap", 0, cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  return verdict();
}
