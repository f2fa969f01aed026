// Checks what C++ leaves undefined or open, and CUDA programs still meet: long shifts, division by
// zero, conversions out of range, fused and rounded arithmetic, reads from absent lanes, and a bool
// that is neither 0 nor 1.
#include "../support/check.cuh"

#include <climits>
#include <random>

struct Inputs {
  int zero, minus_one, least;
  unsigned count;
  float huge, nan, near_one;
  double wide_nan;
};

__global__ void edges(long long *out, Inputs in) {
  const long long results[] = {
      1U << in.count,
      0x80000000U >> (in.count + 1),
      in.least >> (in.count + 8),
      (long long)(1ULL << 2 * in.count),
      in.count / unsigned(in.zero),
      in.least % in.minus_one,
      in.least / in.minus_one,
      int(in.huge),
      int(-in.huge),
      unsigned(-in.huge),
      (long long)in.huge,
      int(in.nan),
      (long long)in.nan,
      int(in.wide_nan),
      (long long)((in.near_one * in.near_one - 1) * 0x1p30F),
      __shfl_down_sync(3, 5 + int(threadIdx.x), 4),
  };
  for (int i = 0; threadIdx.x == 0 && i < 16; i++)
    out[i] = results[i];
}

__global__ void rounded(const float2 *in, float2 *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = make_float2(in[i].x / in[i].y, sqrtf(fabsf(in[i].x)));
}

__global__ void bits_of_truth(long long *values) {
  long long &value = values[threadIdx.x];
  value += __float_as_int(float(value > 4));
}

struct Readings {
  int choice, opposite, number;
  float real;
};

__global__ void read_flags(const bool *flags, Readings *out) {
  const unsigned i = threadIdx.x;
  out[i] = {flags[i] ? 1 : 0, !flags[i], flags[i], float(flags[i])};
}

static void flags_of_any_byte() {
  const std::vector<signed char> bytes{0, 1, 2, 3, -1, -128};
  Readings *out = upload(std::vector<Readings>(bytes.size()));
  read_flags<<<1, bytes.size()>>>(reinterpret_cast<bool *>(upload(bytes)), out);
  const auto got = download(out, bytes.size());
  for (size_t i = 0; i < bytes.size(); i++) {
    expect("a flag's choice", i, got[i].choice, bytes[i] != 0);
    expect("its opposite", i, got[i].opposite, bytes[i] == 0);
    expect("its number", i, got[i].number, bytes[i]);
    expect("its float", i, got[i].real, bytes[i]);
  }
}

int main() {
  flags_of_any_byte();
  long long *values = upload(std::vector<long long>{4, 5});
  bits_of_truth<<<1, 2>>>(values);
  expect("bits of false", 0, download(values, 2)[0], 4);
  expect("bits of true", 1, download(values, 2)[1], 0x3f800005);

  long long *out = upload(std::vector<long long>(16));
  edges<<<1, 2>>>(out, {0, -1, INT_MIN, 32, 1e30F, NAN, 1 + 0x1p-13F, NAN});
  // OpenCL leaves it to the driver whether a product and a sum are fused.
  const int last_bits = getenv("EXPECT_UNFUSED") ? 0 : 16;
  const long long want[] = {0,         0,       -1,        0,       UINT_MAX,
                            0,         INT_MIN, INT_MAX,   INT_MIN, 0,
                            LLONG_MAX, 0,       LLONG_MIN, INT_MIN, (1 << 18) + last_bits,
                            0};
  auto got = download(out, 16);
  for (int i = 0; i < 16; i++)
    expect("edge", i, got[i], want[i]);

  std::mt19937 random(1);
  std::vector<float2> pairs(1 << 16);
  for (float2 &pair : pairs) {
    unsigned bits[] = {unsigned(random() % 0x7f800000), unsigned(random() % 0x7f7fffff + 1)};
    memcpy(&pair, bits, sizeof pair);
  }
  float2 *results = upload(pairs);
  rounded<<<pairs.size() / 256, 256>>>(upload(pairs), results);
  auto floats = download(results, pairs.size());
  for (size_t i = 0; i < pairs.size(); i++) {
    expect("divide", i, floats[i].x, pairs[i].x / pairs[i].y);
    expect("root", i, floats[i].y, std::sqrt(pairs[i].x));
  }
  return verdict();
}
