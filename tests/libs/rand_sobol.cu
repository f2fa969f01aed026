// Checks that the Sobol generators give NVIDIA's points through both APIs. The scrambled ones have
// other values, so they are checked for what scrambling must keep.
#include "digest.cuh"

#include <algorithm>

constexpr int DIMENSIONS = 20000, THREADS = 32;

static void check_host_api(curandRngType_t type, bool on_host, Digest want) {
  Source source(type, on_host);
  Digest digest{};
  CK(curandSetQuasiRandomGeneratorDimensions(source.generator, 3));
  hash(digest, source.take(curandGenerateUniform, 30003));
  sum(digest, source.take(curandGenerateNormalDouble, 303, 1.0, 2.0));
  // The place is kept when the dimensions change.
  CK(curandSetQuasiRandomGeneratorDimensions(source.generator, 700));
  hash(digest, source.take(curandGenerateUniform, 1400));
  CK(curandSetQuasiRandomGeneratorDimensions(source.generator, 2));
  CK(curandSetGeneratorOffset(source.generator, 0xffffff01));
  if (type == CURAND_RNG_QUASI_SOBOL32) {
    hash(digest, source.take(curandGenerate, 1000));
    sum(digest, source.take(curandGenerateLogNormal, 100, 0.5f, 0.25f));
    hash(digest, source.take(curandGeneratePoisson, 100, 10.0));
  } else {
    hash(digest, source.take(curandGenerateLongLong, 1000));
    hash(digest, source.take(curandGenerateUniformDouble, 100));
  }
  compare(type == CURAND_RNG_QUASI_SOBOL32 ? "host API, 32" : "host API, 64", digest, want, 1e-3);
}

template <class Plain, class Scrambled, class Word>
__host__ __device__ Digest walk(Word *vectors, u64 t) {
  Plain plain;
  Scrambled scrambled;
  Digest digest{};
  vectors += t * 8 * sizeof(Word);
  curand_init(vectors, Word(t * t * t * 1000003 - 3), &plain);
  curand_init(vectors, Word(t * 0x123456789abcdef), Word(t), &scrambled);
  for (int i = 0; i < 2; i++) {
    draw_inverted(digest, &plain);
    draw_inverted(digest, &scrambled);
    skipahead(Word(t * 12345678901), &plain);
    skipahead(Word(t), &scrambled);
  }
  return digest;
}

template <class Plain, class Scrambled, class Word>
__global__ void walk_all(Word *vectors, Digest *out) {
  out[threadIdx.x] = walk<Plain, Scrambled>(vectors, threadIdx.x);
}

template <class Plain, class Scrambled, class Word>
static void check_device_api(Word *vectors, Digest want_table, Digest want) {
  const std::vector<Word> table(vectors, vectors + sizeof(Word) * 8 * DIMENSIONS);
  Digest digest{};
  hash(digest, table);
  compare("direction vectors", digest, want_table, 0);

  std::vector<Digest> digests(THREADS);
  for (int t = 0; t < THREADS; t++)
    digests[t] = walk<Plain, Scrambled>(vectors, t);
  // NVIDIA's has no normal values there.
  compare("device API in host code", joined(digests), want, INFINITY);
  Digest *out = upload(std::vector<Digest>(THREADS));
  walk_all<Plain, Scrambled><<<1, THREADS>>>(upload(table), out);
  compare("device API", joined(download(out, THREADS)), want, 1e-3);
}

// The first two dimensions put one of 1024 points in each cell of any such grid.
static void check_scrambled() {
  curandDirectionVectors32_t *vectors;
  curandDirectionVectors64_t *wide_vectors;
  unsigned *constants;
  u64 *wide_constants;
  CK(curandGetDirectionVectors32(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  CK(curandGetDirectionVectors64(&wide_vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  CK(curandGetScrambleConstants32(&constants));
  CK(curandGetScrambleConstants64(&wide_constants));
  Source narrow(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, true);
  Source wide(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, true);
  CK(curandSetQuasiRandomGeneratorDimensions(narrow.generator, 2));
  CK(curandSetQuasiRandomGeneratorDimensions(wide.generator, 2));
  const std::vector<unsigned> words = narrow.take(curandGenerate, 2048);
  const std::vector<u64> wide_words = wide.take(curandGenerateLongLong, 2048);
  for (int bits = 0; bits <= 10; bits++) {
    std::vector<int> cells(1024);
    for (int i = 0; i < 1024; i++)
      cells[u64(words[i]) >> (32 - bits) << (10 - bits) | u64(words[1024 + i]) >> (22 + bits)]++;
    expect("cells with one point", bits, std::count(cells.begin(), cells.end(), 1), 1024);
  }
  expect("the digits are mixed", 0, (words[0] ^ words[1]) != 1u << 31 && words[0] != 0, true);

  curandStateScrambledSobol32 state;
  curandStateScrambledSobol64 wide_state;
  curand_init(vectors[1], constants[1], 0, &state);
  curand_init(wide_vectors[1], wide_constants[1], 0, &wide_state);
  for (int i = 1024; i < 2048; i++) {
    expect("the two APIs, scrambled", i, curand(&state), words[i]);
    expect("the two APIs, scrambled, 64", i, curand(&wide_state), wide_words[i]);
  }
}

// One point gives one value, so that a whole net has the distribution's mean.
static void check_poisson(unsigned *vectors) {
  for (double lambda : {0.5, 20.0, 300.0}) {
    curandStateSobol32 state;
    curand_init(vectors, 4096, &state);
    double total = 0;
    for (int i = 0; i < 4096; i++)
      total += curand_poisson(&state, lambda);
    expect("Poisson's mean", lambda, total / 4096, lambda, 0.03);
    EQ(state.i, 8192);
  }
}

static void check_refusals() {
  Source narrow(CURAND_RNG_QUASI_DEFAULT, true), wide(CURAND_RNG_QUASI_SOBOL64, true);
  curandGenerator_t generator = narrow.generator;
  unsigned words[3];
  u64 wide_words[3];
  curandDirectionVectors32_t *vectors;
  EQ(curandSetQuasiRandomGeneratorDimensions(generator, 0), CURAND_STATUS_OUT_OF_RANGE);
  EQ(curandSetQuasiRandomGeneratorDimensions(generator, DIMENSIONS + 1),
     CURAND_STATUS_OUT_OF_RANGE);
  CK(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  EQ(curandGenerate(generator, words, 3), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  EQ(curandGenerateLongLong(generator, wide_words, 2), CURAND_STATUS_TYPE_ERROR);
  EQ(curandGenerate(wide.generator, words, 2), CURAND_STATUS_TYPE_ERROR);
  EQ(curandSetPseudoRandomGeneratorSeed(generator, 1), CURAND_STATUS_TYPE_ERROR);
  EQ(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_BEST),
     CURAND_STATUS_OUT_OF_RANGE);
  CK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
  EQ(curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6),
     CURAND_STATUS_OUT_OF_RANGE);
}

int main() {
  for (bool on_host : {true, false}) {
    check_host_api(CURAND_RNG_QUASI_SOBOL32, on_host, {1374731037u, -24.8186});
    check_host_api(CURAND_RNG_QUASI_SOBOL64, on_host, {4231081459u, -20.5461});
  }
  curandDirectionVectors32_t *vectors;
  curandDirectionVectors64_t *wide_vectors;
  CK(curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  CK(curandGetDirectionVectors64(&wide_vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  check_device_api<curandStateSobol32, curandStateScrambledSobol32>(*vectors, {701366371u, 0},
                                                                    {3564489400u, 632.0195});
  check_device_api<curandStateSobol64, curandStateScrambledSobol64>(*wide_vectors, {3469478238u, 0},
                                                                    {3895005664u, 590.9608});
  check_scrambled();
  check_poisson(vectors[5]);
  check_refusals();
  return verdict();
}
