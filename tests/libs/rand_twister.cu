// Checks that MTGP32 gives NVIDIA's sequences through the host API, and the same ones in kernels.
#include "digest.cuh"

#include <curand_mtgp32_host.h>

constexpr u64 SEED = 0x123456789ab;
constexpr int ROUND = 256, LEGACY_TWISTERS = 64;

// The calls end inside rounds, and go more than once round the twisters.
static void check_host_api(bool on_host) {
  Source source(CURAND_RNG_PSEUDO_MTGP32, on_host);
  Digest digest{};
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, SEED));
  for (size_t count : {1, 300, 250003, 49152})
    hash(digest, source.take(curandGenerate, count));
  sum(digest, source.take(curandGenerateNormal, 333, 1.f, 2.f));
  // The same seed does not start it again.
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, SEED));
  hash(digest, source.take(curandGenerateUniformDouble, 100));
  compare(on_host ? "on the host" : "on the device", digest, {3354601928u, -27.3693}, 1e-3);
  EQ(curandSetGeneratorOffset(source.generator, 1), CURAND_STATUS_TYPE_ERROR);
}

static std::vector<unsigned> first_words(u64 seed, size_t count) {
  Source source(CURAND_RNG_PSEUDO_MTGP32, true);
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, seed));
  return source.take(curandGenerate, count);
}

// On the device, a new seed waits until every twister has had its round.
static void check_new_seed(bool on_host, size_t taken) {
  constexpr size_t cycle = 192 * ROUND;
  const std::vector<unsigned> old = first_words(SEED, 2 * cycle), fresh = first_words(5, 2 * cycle);
  Source source(CURAND_RNG_PSEUDO_MTGP32, on_host);
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, SEED));
  source.take(curandGenerate, taken);
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, 5));
  const size_t wait = on_host ? 0 : (cycle - taken % cycle) % cycle;
  size_t i = 0;
  for (size_t count : {size_t(10), cycle, size_t(300)})
    for (unsigned word : source.take(curandGenerate, count))
      expect("after a new seed", i, word, i < wait ? old[taken + i] : fresh[i - wait]), i++;
}

enum { TWISTERS = 3, THREADS = 64, DRAWS = 20 };

// A block takes its twister's words in order, whatever its shape.
__global__ void draw(curandStateMtgp32 *states, double *out) {
  curandStateMtgp32 *state = states + blockIdx.x;
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  out += blockIdx.x * THREADS * DRAWS;
  for (int i = 0; i < DRAWS - 5; i++, out += THREADS)
    out[t] = curand(state);
  out[THREADS - 1 - t] = curand_mtgp32_specific(state, THREADS - 1 - t, THREADS);
  out[THREADS + t] = curand_normal(state);
  out[2 * THREADS + t] = curand_uniform(state);
  out[3 * THREADS + t] = curand_uniform_double(state);
  out[4 * THREADS + t] = curand_normal_double(state);
}

static void check_device_api() {
  auto *states = upload(std::vector<curandStateMtgp32>(TWISTERS));
  auto *sets = upload(std::vector<mtgp32_kernel_params>(1));
  CK(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, sets));
  CK(curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, sets, TWISTERS, SEED));
  constexpr int each = THREADS * DRAWS;
  double *out = upload(std::vector<double>(TWISTERS * each));
  draw<<<TWISTERS, dim3(16, THREADS / 16)>>>(states, out);
  const std::vector<double> got = download(out, TWISTERS * each);

  Source source(CURAND_RNG_PSEUDO_MTGP32, true);
  CK(curandSetPseudoRandomGeneratorSeed(source.generator, SEED));
  CK(curandSetGeneratorOrdering(source.generator, CURAND_ORDERING_PSEUDO_LEGACY));
  const std::vector<unsigned> words = source.take(curandGenerate, LEGACY_TWISTERS * each);
  for (int at = 0; at < TWISTERS * each; at++) {
    const int i = at % each, late = i / THREADS - (DRAWS - 5);
    const unsigned word = words[(i / ROUND * LEGACY_TWISTERS + at / each) * ROUND + i % ROUND];
    if (late <= 0)
      expect("word", at, got[at], word);
    else if (late == 1)
      expect("normal", at, erfc(-got[at] / sqrt(2.0)) / 2, word * 0x1p-32, 2e-7);
    else if (late == 2)
      expect("uniform", at, got[at], float(word) * 0x1p-32f + 0x1p-33f);
    else if (late == 3)
      expect("uniform double", at, got[at], (word + 1.0) * 0x1p-32);
    else
      expect("normal double", at, erfc(-got[at] / sqrt(2.0)) / 2, (word + 0.5) * 0x1p-32, 1e-14);
  }
}

int main() {
  check_host_api(true);
  check_host_api(false);
  for (size_t taken : {1000, 49152, 50001})
    for (bool on_host : {true, false})
      check_new_seed(on_host, taken);
  check_device_api();
  return verdict();
}
