// Runs each piece of PTX in cases/ on 512 inputs, and compares a digest of the results with the
// one that an NVIDIA H100 gives when nvcc builds this file. With --values it prints every result,
// to compare two builds or to get the digest of a new case.
//
// A case reads A, B, C (64 bits), their low parts a, b, c (32) and x, y, z (16), and the predicate
// p. It writes any of D, d, w and the predicate q. t and r are spare, and M points at a copy of A
// and B that the case may change.
#include "../support/check.cuh"

#include <cstdint>
#include <cstring>

enum Kind { INT, F32, F64, F16, BF16, KINDS };
constexpr int EDGES = 16, INPUTS = 512, BLOCK = 64;

struct Input {
  uint64_t a, b, c;
};
struct alignas(16) Output {
  uint64_t memory[2], value;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the text is part of a string literal.
#define CASE(input, result, digest, text)                                                          \
  asm volatile("{ .reg .b64 A, B, C, D, M; .reg .b32 a, b, c, d, t; .reg .b16 x, y, z, w;"         \
               ".reg .pred p, q, r; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3; mov.b64 M, %4;"   \
               "mov.b64 {a, _}, A; mov.b64 {b, _}, B; mov.b64 {c, _}, C; mov.b32 {x, _}, a;"       \
               "mov.b32 {y, _}, b; mov.b32 {z, _}, c; setp.lt.u32 p, b, c; mov.b64 D, 0;"          \
               "mov.b32 d, 0; mov.b16 w, 0; mov.pred q, 0;" text                                   \
               "cvt.u32.u16 t, w; xor.b32 d, d, t; @q not.b32 d, d; cvt.u64.u32 A, d;"             \
               "xor.b64 %0, D, A; }"                                                               \
               : "=l"(out->value)                                                                  \
               : "l"(in[input].a), "l"(in[input].b), "l"(in[input].c), "l"(out->memory)            \
               : "memory");                                                                        \
  out += INPUTS;
// NOLINTEND(bugprone-macro-parentheses)

__device__ void findPlace(const Input *&in, Output *&out) {
  const size_t index = blockIdx.x * BLOCK + threadIdx.y * blockDim.x + threadIdx.x;
  in += index * KINDS, out += index;
}

__global__ void integerKernel(const Input *in, Output *out) {
  findPlace(in, out);
#include "cases/integer.def"
}
__global__ void realKernel(const Input *in, Output *out) {
  findPlace(in, out);
#include "cases/real.def"
}
__global__ void memoryKernel(const Input *in, Output *out) {
  findPlace(in, out);
#include "cases/memory.def"
}
__global__ void warpKernel(const Input *in, Output *out) {
  findPlace(in, out);
#include "cases/warp.def"
}
#undef CASE

struct Case {
  Kind input, result;
  uint32_t digest;
  const char *text;
};

static uint64_t randomBits() {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state ^ state >> 29) * 0xbf58476d1ce4e5b9u ^ state >> 32;
}

struct Format {
  int bits, fraction;
  uint64_t sign() const { return uint64_t(1) << (bits - 1); }
  uint64_t least() const { return uint64_t(1) << fraction; }
  uint64_t infinity() const { return sign() - least(); }
};
static const Format formats[KINDS] = {{64, 0}, {32, 23}, {64, 52}, {16, 10}, {16, 7}};

static uint64_t edgeValue(Kind kind, int index) {
  static const int64_t integers[EDGES] = {0,         1,         7,         31,       32,     33,
                                          64,        -1,        -2,        0x7fff,   0x8000, 0x1ff,
                                          INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
  const Format f = formats[kind];
  const uint64_t least = f.least(), one = (f.infinity() - least) / 2;
  const uint64_t reals[EDGES / 2] = {0,
                                     least / 2 + 1,
                                     least,
                                     one - least,
                                     one + least + least / 4,
                                     f.infinity() - 1,
                                     f.infinity(),
                                     f.infinity() + least / 2};
  return kind == INT ? integers[index] : reals[index / 2] | (index % 2 ? f.sign() : 0);
}

// Integers of every size, and reals of which most are near enough to 1 to round in every way.
static uint64_t randomValue(Kind kind) {
  const uint64_t bits = randomBits(), choice = randomBits() >> 8;
  if (kind == INT)
    return choice % 2 ? bits : bits >> (choice / 2 % 64);
  const Format f = formats[kind];
  if (choice % 4 == 0)
    return bits >> (64 - f.bits);
  const uint64_t one = (f.infinity() - f.least()) / 2, spread = kind == F16 ? 12 : 48;
  const uint64_t exponent = one + (choice / 4 % spread - spread / 4) * f.least();
  return exponent | (bits & (f.sign() | (f.least() - 1)));
}

static std::vector<Input> makeInputs() {
  std::vector<Input> inputs;
  for (int i = 0; i < INPUTS; ++i)
    for (int k = 0; k < KINDS; ++k) {
      const Kind kind = Kind(k);
      const bool edge = i < EDGES * EDGES;
      uint64_t v[3] = {edge ? edgeValue(kind, i / EDGES) : randomValue(kind),
                       edge ? edgeValue(kind, i % EDGES) : randomValue(kind),
                       i % 3 ? randomValue(kind) : edgeValue(kind, i % 17 % EDGES)};
      for (uint64_t &value : v)
        value |= formats[kind].bits == 16 ? randomValue(kind) << 16 : 0;
      inputs.push_back({v[0], v[1], v[2]});
    }
  return inputs;
}

// A NaN's sign and payload differ between devices.
static uint64_t withPlainNaNs(uint64_t value, Kind kind) {
  const Format f = formats[kind];
  for (int at = 0; at < 64 && kind != INT; at += f.bits)
    if ((value >> at & (f.sign() - 1)) > f.infinity())
      value |= (2 * f.sign() - 1) << at;
  return value;
}

static bool printValues;

static void check(void (*kernel)(const Input *, Output *), const std::vector<Case> &cases) {
  static const std::vector<Input> inputs = makeInputs();
  std::vector<Output> outputs;
  for (const Case &c : cases)
    for (int i = 0; i < INPUTS; ++i)
      outputs.push_back({{inputs[i * KINDS + c.input].a, inputs[i * KINDS + c.input].b}, 0});
  Output *device = upload(outputs);
  kernel<<<INPUTS / BLOCK, dim3(BLOCK / 4, 4), 48>>>(upload(inputs), device);
  outputs = download(device, outputs.size());

  const Output *out = outputs.data();
  for (const Case &c : cases) {
    uint64_t digest = 0;
    for (int i = 0; i < INPUTS; ++i, ++out) {
      const Input &in = inputs[i * KINDS + c.input];
      const uint64_t changes = (out->memory[0] ^ in.a) + 3 * (out->memory[1] ^ in.b);
      const uint64_t value = withPlainNaNs(out->value, c.result) + 5 * changes;
      digest = (digest ^ digest >> 32 ^ value) * 0x9e3779b97f4a7c15u + 1;
      if (printValues)
        printf("%lx %lx %lx: %lx\n", in.a, in.b, in.c, value);
    }
    if (printValues)
      printf("digest %08x %s\n", uint32_t(digest >> 32), c.text);
    else if (digest >> 32 != c.digest)
      fail("%s: digest %08x, want %08x", c.text, uint32_t(digest >> 32), c.digest);
  }
}

#define CASE(input, result, digest, text) {input, result, digest, text},

int main(int argc, char **argv) {
  printValues = argc > 1 && strcmp(argv[1], "--values") == 0;
  check(integerKernel, {
#include "cases/integer.def"
                       });
  check(realKernel, {
#include "cases/real.def"
                    });
  check(memoryKernel, {
#include "cases/memory.def"
                      });
  check(warpKernel, {
#include "cases/warp.def"
                    });
  return printValues ? 0 : verdict();
}
