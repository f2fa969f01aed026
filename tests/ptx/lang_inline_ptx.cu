// Checks common inline PTX: lane registers, bfe, prmt, carry chains, mad, ld.global.nc and shfl.
#include "../support/check.cuh"

#include <cstdint>
#include <random>
#include <vector>

constexpr int N = 96;
struct Result {
  unsigned lane, below, atOrAbove, field, bytes, sum[3], low, high, loaded, scan;
  int signedField;
  uint64_t wide;
};
__device__ __forceinline__ unsigned scanStep(unsigned v, int distance) {
  asm volatile("{ .reg .u32 left; .reg .pred inside;\n"
               "shfl.sync.up.b32 left|inside, %0, %1, 0, 0xffffffff;\n"
               "@inside add.u32 %0, %0, left; }"
               : "+r"(v)
               : "r"(distance));
  return v;
}
__global__ void run(const uint4 *in, Result *out) {
  const unsigned t = threadIdx.x;
  const uint4 v = in[t];
  Result r;
  asm("mov.u32 %0, %%laneid;" : "=r"(r.lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r.below));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(r.atOrAbove));
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(r.field) : "r"(v.x), "r"(t % 32), "r"(t % 13));
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(r.signedField) : "r"(v.x), "r"(t % 24), "n"(7));
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r.bytes) : "r"(v.x), "r"(v.y), "r"(v.z & 0xffff));
  r.sum[0] = v.x, r.sum[1] = v.y;
  asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %4; addc.u32 %2, 0, 0;"
      : "+r"(r.sum[0]), "+r"(r.sum[1]), "=r"(r.sum[2])
      : "r"(v.z), "r"(v.w));
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(r.low) : "r"(v.x), "r"(v.y), "r"(v.z));
  asm("mad.hi.u32 %0, %1, %2, %3;" : "=r"(r.high) : "r"(v.x), "r"(v.y), "r"(v.z));
  asm("mov.b64 %0, {%1, %2};" : "=l"(r.wide) : "r"(v.x), "r"(v.y));
  asm("ld.global.nc.u32 %0, [%1+8];" : "=r"(r.loaded) : "l"(in + (N - 1 - t)));
  r.scan = v.w;
  for (int distance = 1; distance < 32; distance *= 2)
    r.scan = scanStep(r.scan, distance);
  out[t] = r;
}

int main() {
  std::mt19937 rng(9);
  std::vector<uint4> in(N);
  for (uint4 &v : in)
    v.x = rng(), v.y = rng(), v.z = rng(), v.w = rng();
  in[5] = make_uint4(~0u, ~0u, 1, 0); // The carry ripples through both words.
  Result *out = upload(std::vector<Result>(N));
  run<<<1, N>>>(upload(in), out);
  auto got = download(out, N);
  for (unsigned t = 0, scan = 0; t < N; ++t) {
    const uint4 v = in[t];
    const Result &r = got[t];
    uint64_t pair = uint64_t(v.y) << 32 | v.x, sum = pair + (uint64_t(v.w) << 32 | v.z);
    for (int b = 0; b < 4; ++b) {
      unsigned selector = v.z >> 4 * b & 15, byte = pair >> 8 * (selector & 7) & 255;
      expect("prmt", t, r.bytes >> 8 * b & 255, selector & 8 ? (byte >> 7) * 255 : byte);
    }
    expect("laneid", t, r.lane, t % 32);
    expect("lanemask_lt", t, r.below, (1u << t % 32) - 1);
    expect("lanemask_ge", t, r.atOrAbove, ~0u << t % 32);
    expect("bfe.u32", t, r.field, v.x >> t % 32 & ((1u << t % 13) - 1));
    expect("bfe.s32", t, r.signedField, int(v.x << (25 - t % 24)) >> 25);
    expect("add.cc", t, uint64_t(r.sum[1]) << 32 | r.sum[0], sum);
    expect("addc", t, r.sum[2], sum < pair);
    expect("mad.lo", t, r.low, v.x * v.y + v.z);
    expect("mad.hi", t, r.high, unsigned(uint64_t(v.x) * v.y >> 32) + v.z);
    expect("mov.b64", t, r.wide, pair);
    expect("ld.global.nc", t, r.loaded, in[N - 1 - t].z);
    expect("shfl.sync", t, r.scan, scan = (t % 32 ? scan : 0) + v.w);
  }
  return verdict();
}
