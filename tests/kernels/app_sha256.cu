// Checks SHA-256 of unaligned byte strings of every length up to 191, using __constant__ tables.
#include "../support/check.cuh"

#include <cstdint>
#include <cstring>

#define ROR(x, n) ((x) >> (n) | (x) << (32 - (n)))
struct Tables {
  uint32_t start[8], round[64];
};
__constant__ Tables c_tables;

__host__ __device__ static void compress(const Tables *t, uint32_t h[8], const uint8_t *block) {
  uint32_t w[64], v[8];
  for (int i = 0; i < 16; i++, block += 4)
    w[i] = (uint32_t)block[0] << 24 | block[1] << 16 | block[2] << 8 | block[3];
  for (int i = 16; i < 64; i++) {
    uint32_t a = w[i - 15], b = w[i - 2];
    w[i] = w[i - 16] + (ROR(a, 7) ^ ROR(a, 18) ^ a >> 3) + w[i - 7] +
           (ROR(b, 17) ^ ROR(b, 19) ^ b >> 10);
  }
  memcpy(v, h, sizeof v);
  for (int i = 0; i < 64; i++) {
    uint32_t a = v[0], e = v[4], choice = (e & v[5]) ^ (~e & v[6]);
    uint32_t majority = (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]);
    uint32_t sum = v[7] + (ROR(e, 6) ^ ROR(e, 11) ^ ROR(e, 25)) + choice + t->round[i] + w[i];
    v[7] = v[6], v[6] = v[5], v[5] = e, v[4] = v[3] + sum, v[3] = v[2], v[2] = v[1], v[1] = a;
    v[0] = sum + (ROR(a, 2) ^ ROR(a, 13) ^ ROR(a, 22)) + majority;
  }
  for (int i = 0; i < 8; i++)
    h[i] += v[i];
}

__host__ __device__ static void sha256(const Tables *t, const uint8_t *msg, int len, uint8_t *out) {
  uint32_t h[8], rest = len % 64, padded = rest < 56 ? 64 : 128;
  uint8_t tail[128] = {0};
  memcpy(h, t->start, sizeof h);
  for (int at = 0; at + 64 <= len; at += 64)
    compress(t, h, msg + at);
  memcpy(tail, msg + len - rest, rest);
  tail[rest] = 0x80;
  for (int i = 0; i < 8; i++)
    tail[padded - 1 - i] = (uint64_t)len * 8 >> (8 * i);
  for (uint32_t at = 0; at < padded; at += 64)
    compress(t, h, tail + at);
  for (int i = 0; i < 32; i++)
    out[i] = h[i / 4] >> (24 - i % 4 * 8);
}

// PoCL compiles the loops of a kernel differently once it has a barrier.
template <bool Barrier> __global__ void hash_all(const uint8_t *text, uint8_t *digests) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Barrier)
    __syncthreads();
  sha256(&c_tables, text + i, i, digests + 32 * i);
}

int main(void) {
  Tables t;
  for (int p = 2, d = 2, n = 0; n < 64; p++, d = 2) {
    while (p % d)
      d++;
    if (d == p && n < 8)
      t.start[n] = (uint32_t)(uint64_t)ldexp(sqrt((double)p), 32);
    if (d == p)
      t.round[n++] = (uint32_t)(uint64_t)ldexp(cbrt((double)p), 32);
  }
  CK(cudaMemcpyToSymbol(c_tables, &t, sizeof t));
  std::vector<uint8_t> text(384);
  for (int i = 0; i < 384; i++)
    text[i] = i * 167 + i / 7;
  memcpy(&text[3], "abc", 3);
  for (auto *kernel : {hash_all<false>, hash_all<true>}) {
    uint8_t *digests = upload(std::vector<uint8_t>(192 * 32)), want[32];
    kernel<<<3, 64>>>(upload(text), digests);
    std::vector<uint8_t> got = download(digests, 192 * 32);
    if (memcmp(&got[3 * 32], "\xba\x78\x16\xbf\x8f\x01\xcf\xea", 8) != 0)
      fail("the digest of abc is not the published one");
    for (int i = 0; i < 192; i++) {
      sha256(&t, &text[i], i, want);
      if (memcmp(&got[32 * i], want, 32) != 0)
        fail("digest of length %d differs", i);
    }
  }
  return verdict();
}
