// Checks that cuRAND's device and host APIs give NVIDIA's sequences, and that Poisson values have
// their distribution. The digests are those of the same program built with nvcc.
#include "digest.cuh"

constexpr int THREADS = 8;

template <class State> __global__ void draw(Digest *out) {
  const u64 t = threadIdx.x;
  State state;
  Digest digest{};
  curand_init(t * 0x123456789abcdef, t * t * t * 1000003, t << 7 * t, &state);
  for (int i = 0; i < 3; i++) {
    digest.exact(curand(&state));
    digest.exact(curand_uniform(&state));
    digest.exact(curand_uniform_double(&state));
    digest.sum += curand_normal(&state);
    digest.sum += curand_log_normal_double(&state, 0.25 * i, 0.5);
    digest.exact(curand_poisson(&state, 7.5));
    skipahead(12345678901 * t, &state);
  }
  skipahead_sequence(t, &state);
  digest.exact(curand(&state));
  out[t] = digest;
}

template <class State> void device_api(const char *name, Digest want) {
  Digest *out = upload(std::vector<Digest>(THREADS)), all{};
  draw<State><<<1, THREADS>>>(out);
  for (const Digest &digest : download(out, THREADS))
    all.exact(digest.hash), all.sum += digest.sum;
  compare(name, all, want, 1e-3);
}

template <class Value, class Generate>
std::vector<Value> generated(bool on_host, size_t count, Generate generate) {
  std::vector<Value> values(count + 1, 9);
  Value *out = on_host ? values.data() : upload(values);
  CK(generate(out, count));
  if (!on_host)
    values = download(out, count + 1);
  EQ(values.back(), 9);
  values.pop_back();
  return values;
}

// The counts wrap round the generators' lanes, and stop part of the way through Philox's blocks.
static void host_api(const char *name, curandRngType_t type, bool on_host, Digest want) {
  curandGenerator_t g;
  Digest digest{};
  CK((on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&g, type));
  CK(curandSetGeneratorOffset(g, 1234567891011));
  for (u64 seed : {0ull, 0x123456789abull}) {
    CK(curandSetPseudoRandomGeneratorSeed(g, seed));
    for (double v : generated<unsigned>(on_host, 270001,
                                        [&](auto *p, size_t n) { return curandGenerate(g, p, n); }))
      digest.exact(v);
    for (double v : generated<float>(
             on_host, 10, [&](auto *p, size_t n) { return curandGenerateNormal(g, p, n, 1, 2); }))
      digest.sum += v;
    for (double v : generated<double>(on_host, 5001, [&](auto *p, size_t n) {
           return curandGenerateUniformDouble(g, p, n);
         }))
      digest.exact(v);
    for (double v : generated<double>(on_host, 6, [&](auto *p, size_t n) {
           return curandGenerateLogNormalDouble(g, p, n, 1, 0.5);
         }))
      digest.sum += v;
    for (double v : generated<float>(
             on_host, 7, [&](auto *p, size_t n) { return curandGenerateUniform(g, p, n); }))
      digest.exact(v);
  }
  CK(curandDestroyGenerator(g));
  compare(name, digest, want, 1e-3);
}

constexpr int SAMPLES = 1 << 16;

__global__ void poisson(unsigned *out, double mean, curandDiscreteDistribution_t table) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, threadIdx.x, 0, &state);
  for (unsigned i = threadIdx.x; i < SAMPLES; i += blockDim.x)
    out[i] = table ? curand_discrete(&state, table) : curand_poisson(&state, mean);
}

// Kolmogorov's test, at a level that a right generator fails once in a million runs.
static void expect_poisson(const char *name, const std::vector<unsigned> &values, double mean) {
  std::vector<int> counts(size_t(2 * mean) + 50);
  for (unsigned value : values)
    counts[value < counts.size() ? value : 0]++;
  double gap = 0, worst = 0, k = 0;
  for (int count : counts) {
    gap += double(count) / SAMPLES - std::exp(k * std::log(mean) - mean - std::lgamma(k + 1));
    worst = std::fmax(worst, std::fabs(gap)), k++;
  }
  expect(name, mean, worst, 0, 2.7 / std::sqrt(SAMPLES));
}

static void poissons() {
  curandGenerator_t g;
  curandDiscreteDistribution_t table;
  unsigned *out = upload(std::vector<unsigned>(SAMPLES));
  CK(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
  for (double mean : {0.3, 30.0, 70.0, 5000.0}) {
    CK(curandGeneratePoisson(g, out, SAMPLES, mean));
    expect_poisson("host API", download(out, SAMPLES), mean);
    poisson<<<1, 64>>>(out, mean, nullptr);
    expect_poisson("device API", download(out, SAMPLES), mean);
    CK(curandCreatePoissonDistribution(mean, &table));
    poisson<<<1, 64>>>(out, mean, table);
    expect_poisson("table", download(out, SAMPLES), mean);
    CK(curandDestroyDistribution(table));
  }
  EQ(curandGeneratePoisson(g, out, 4, -1), CURAND_STATUS_OUT_OF_RANGE);
  EQ(curandGenerateNormal(g, reinterpret_cast<float *>(out), 3, 0, 1),
     CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  EQ(curandGenerate(nullptr, out, 4), CURAND_STATUS_NOT_INITIALIZED);
#ifdef __CUDASHIM__
  EQ(curandGenerate(g, out, SAMPLES + 1), CURAND_STATUS_LAUNCH_FAILURE);
  curandGenerator_t missing;
  EQ(curandCreateGenerator(&missing, CURAND_RNG_PSEUDO_MT19937), CURAND_STATUS_TYPE_ERROR);
#endif
  CK(curandDestroyGenerator(g));
}

// Each jump must be the one before it, taken twice. This proves XORWOW's whole table.
static void jumps() {
#ifdef __CUDASHIM__
  for (int power = 0; power < 131; power++) {
    unsigned once[5] = {1, 2, 3, 4, 5}, twice[5] = {1, 2, 3, 4, 5};
    cudashim_xorshift_jump(once, power);
    for (int i = 0; i < 2 && power > 0; i++)
      cudashim_xorshift_jump(twice, power - 1);
    if (power == 0)
      cudashim_xorshift(twice);
    AT(power, memcmp(once, twice, sizeof once), 0);
  }
#endif
}

int main() {
  device_api<curandState>("XORWOW", {405668491u, 28.9512});
  device_api<curandStateMRG32k3a>("MRG32k3a", {625555007u, 22.5047});
  device_api<curandStatePhilox4_32_10_t>("Philox", {3997447343u, 40.0813});
  for (bool on_host : {true, false}) {
    host_api("XORWOW generator", CURAND_RNG_PSEUDO_XORWOW, on_host, {3234176827u, 57.2544});
    host_api("MRG32k3a generator", CURAND_RNG_PSEUDO_MRG32K3A, on_host, {502872493u, 50.5730});
    host_api("Philox generator", CURAND_RNG_PSEUDO_PHILOX4_32_10, on_host, {4103408884u, 44.2994});
  }
  poissons();
  jumps();
  return verdict();
}
