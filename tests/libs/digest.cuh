// Digests of random values, to be compared with those of the same program built with nvcc.
#ifndef TESTS_LIBS_DIGEST_CUH
#define TESTS_LIBS_DIGEST_CUH

#include "../support/check.cuh"

// With this, NVIDIA's device API too works in host code.
#define QUALIFIERS static inline __host__ __device__

#include <cstring>
#include <curand.h>
#include <curand_kernel.h>

using u64 = unsigned long long;

// Exact values are hashed. Those that pass through a logarithm or a sine are summed instead.
struct Digest {
  unsigned hash;
  double sum;
  __host__ __device__ void exact(double value) {
    u64 bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ unsigned(bits) ^ unsigned(bits >> 32)) * 16777619u + 1;
  }
};

inline void compare(const char *name, Digest got, Digest want, double tolerance) {
  if (got.hash != want.hash || !(std::fabs(got.sum - want.sum) <= tolerance))
    fail("%s: got {%uu, %.4f}, want {%uu, %.4f}", name, got.hash, got.sum, want.hash, want.sum);
}

// A host-API generator on the host or the device, whose output is read back.
struct Source {
  curandGenerator_t generator;
  bool on_host;
  Source(curandRngType_t type, bool host) : on_host(host) {
    CK((host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type));
  }
  ~Source() { CK(curandDestroyGenerator(generator)); }

  template <class Value, class... Parameters>
  std::vector<Value> take(curandStatus_t (*fill)(curandGenerator_t, Value *, size_t, Parameters...),
                          size_t count, Parameters... parameters) {
    std::vector<Value> values(count + 1, 77);
    Value *out = on_host ? values.data() : upload(values);
    CK(fill(generator, out, count, parameters...));
    if (!on_host)
      values = download(out, count + 1);
    expect("the value past the end", count, values.back(), 77);
    values.pop_back();
    return values;
  }
};

template <class Value> void hash(Digest &digest, const std::vector<Value> &values) {
  for (Value value : values) {
    digest.exact(double(value));
    if (std::is_same<Value, u64>::value)
      digest.exact(unsigned(value));
  }
}

// The weights make the order matter.
template <class Value> void sum(Digest &digest, const std::vector<Value> &values) {
  for (size_t i = 0; i < values.size(); i++)
    digest.sum += values[i] * (double(i % 7) - 3);
}

// Each distribution that inverts one word, for the device API.
template <class State> __host__ __device__ void draw_inverted(Digest &digest, State *state) {
  const u64 word = curand(state);
  digest.exact(double(word)), digest.exact(unsigned(word));
  digest.exact(curand_uniform(state));
  digest.exact(curand_uniform_double(state));
  digest.sum += curand_normal(state);
  digest.sum += 2 * curand_normal_double(state);
  digest.sum += curand_log_normal(state, 0.5f, 0.25f);
  digest.sum += 2 * curand_log_normal_double(state, 0.25, 0.5);
}

inline Digest joined(const std::vector<Digest> &digests) {
  Digest all{};
  for (const Digest &digest : digests)
    all.exact(digest.hash), all.sum += digest.sum;
  return all;
}

#endif
