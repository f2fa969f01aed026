// Runs a table of expressions on the device and compares their bits with the host's.
#ifndef TESTS_MATH_CASES_CUH
#define TESTS_MATH_CASES_CUH

#include "inputs.cuh"

// NaNs are all alike.
__host__ __device__ inline Bits bits_of(float x) { return x != x ? ~0u : reinterpret<unsigned>(x); }
__host__ __device__ inline Bits bits_of(double x) { return x != x ? ~0ull : reinterpret<Bits>(x); }
template <class T>
__host__ __device__ std::enable_if_t<std::is_integral<T>::value, Bits> bits_of(T x) {
  return Bits(x);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CASE_COUNT(device, host) +1
#define CASE_NAME(device, host) #device,
#define CASE_DEVICE(device, host) *out++ = bits_of(device);
#define CASE_HOST(device, host) *out++ = bits_of(host);

// TABLE(F) calls F(device expression, host expression) for each case. Base has the operands, and a
// constructor from three words.
#define CASES(Name, Base, TABLE)                                                                   \
  struct Name : Base {                                                                             \
    using Base::Base;                                                                              \
    static constexpr int COUNT = 0 TABLE(CASE_COUNT);                                              \
    __device__ void on_device(Bits *out) const { TABLE(CASE_DEVICE) }                              \
    void on_host(Bits *out) const { TABLE(CASE_HOST) }                                             \
    static const char *name(int i) {                                                               \
      static const char *const names[] = {TABLE(CASE_NAME)};                                       \
      return names[i];                                                                             \
    }                                                                                              \
  };
// NOLINTEND(bugprone-macro-parentheses)

template <class Cases> __global__ void evaluate(const ulonglong3 *in, Bits *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  Cases(in[i].x, in[i].y, in[i].z).on_device(out + size_t(i) * Cases::COUNT);
}

// `make` gives the three words for each input's index. Each case is reported once.
template <class Cases, class Make> void check(int count, Make make) {
  std::vector<ulonglong3> in(count / 64 * 64);
  for (size_t i = 0; i < in.size(); i++)
    in[i] = make(int(i));
  Bits *out = upload(std::vector<Bits>(in.size() * Cases::COUNT));
  evaluate<Cases><<<count / 64, 64>>>(upload(in), out);
  std::vector<Bits> got = download(out, in.size() * Cases::COUNT), want(Cases::COUNT);
  std::vector<bool> reported(Cases::COUNT);
  for (size_t i = 0; i < in.size(); i++) {
    Cases(in[i].x, in[i].y, in[i].z).on_host(want.data());
    for (int k = 0; k < Cases::COUNT; k++)
      if (got[i * Cases::COUNT + k] != want[k] && !reported[k]) {
        printf("%s of %llx, %llx, %llx: got %llx, want %llx\n", Cases::name(k), in[i].x, in[i].y,
               in[i].z, got[i * Cases::COUNT + k], want[k]);
        reported[k] = true;
        failures++;
      }
  }
}

#endif
