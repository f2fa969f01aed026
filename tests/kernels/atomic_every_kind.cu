// Checks every atomic on every type it takes, in global and in shared memory, and through a pointer
// that is either. Each result is one that no order of the threads changes.
#include "../support/check.cuh"

#include <algorithm>

using u64 = unsigned long long;
constexpr int T = 70;

template <class I> struct Integers {
  I add, least, most, all, any, odd, last, olds, swapped;
};
struct Cells {
  Integers<int> i;
  Integers<unsigned> u;
  Integers<u64> w;
  long long least, most;
  int sub;
  unsigned inc, dec;
  float sum, last, olds;
  double precise;
  unsigned short halves[2];
};

template <class I> __host__ __device__ I sample(int t) {
  return I((t + 1) * 0x9e3779b97f4a7c15ULL >> (sizeof(I) == 4 ? 32 : 0)) | 0x110;
}

template <class I> __device__ void hit(Integers<I> *c, int t) {
  I v = sample<I>(t);
  atomicAdd(&c->add, v);
  atomicMin(&c->least, v);
  atomicMax(&c->most, v);
  atomicAnd(&c->all, v);
  atomicOr(&c->any, I(v & 0xf0f));
  atomicXor(&c->odd, v);
  atomicAdd(&c->olds, atomicExch(&c->last, v));
  for (I seen = 0, found; (found = atomicCAS(&c->swapped, seen, I(seen + 3))) != seen;)
    seen = found;
}

__device__ void hit(Cells *c, int t) {
  hit(&c->i, t), hit(&c->u, t), hit(&c->w, t);
  atomicMin(&c->least, sample<long long>(t));
  atomicMax_system(&c->most, sample<long long>(t));
  atomicSub_block(&c->sub, t);
  atomicInc(&c->inc, 16), atomicDec(&c->dec, 16);
  atomicAdd(&c->sum, float(t) / 4);
  atomicAdd(&c->olds, atomicExch(&c->last, float(t)));
  atomicAdd(&c->precise, 0x1p40 + t);
  unsigned short *half = &c->halves[t % 2];
  for (unsigned short seen = 0, found;
       (found = atomicCAS(half, seen, (unsigned short)(seen + 2000 + t % 2))) != seen;)
    seen = found;
}

enum { GLOBAL, SHARED, EITHER };
template <int Where> __global__ void run(Cells *cells, bool shared) {
  __shared__ Cells copy;
  if (threadIdx.x == 0)
    copy = *cells;
  __syncthreads();
  hit(Where == GLOBAL || (Where == EITHER && !shared) ? cells : &copy, int(threadIdx.x));
  __syncthreads();
  if (threadIdx.x == 0 && shared)
    *cells = copy;
}

template <class I> void check(const char *name, const Integers<I> &got) {
  std::vector<I> values;
  u64 sum = 0, all = ~0ULL, any = 0, odd = 0;
  for (int t = 0; t < T; t++) {
    values.push_back(sample<I>(t));
    sum += values[t], all &= values[t], any |= values[t] & 0xf0f, odd ^= values[t];
  }
  expect(name, 0, got.add, I(sum));
  expect(name, 1, got.least, *std::min_element(values.begin(), values.end()));
  expect(name, 2, got.most, *std::max_element(values.begin(), values.end()));
  expect(name, 3, got.all, I(all));
  expect(name, 4, got.any, I(any));
  expect(name, 5, got.odd, I(odd));
  expect(name, 6, I(u64(got.olds) + u64(got.last)), I(sum));
  expect(name, 7, got.swapped, 3 * T);
}

template <int Where> void test(bool shared) {
  Cells start{};
  start.i.all = -1, start.u.all = start.u.least = ~0U, start.w.all = start.w.least = ~0ULL;
  Cells *cells = upload(std::vector<Cells>{start});
  run<Where><<<1, T>>>(cells, shared);
  Cells got = download(cells, 1)[0];
  check("int", got.i), check("unsigned", got.u), check("64 bits", got.w);
  long long least = 0, most = 0;
  for (int t = 0; t < T; t++)
    least = std::min(least, sample<long long>(t)), most = std::max(most, sample<long long>(t));
  const int ranks = T * (T - 1) / 2;
  expect("signed min", Where, got.least, least);
  expect("signed max", Where, got.most, most);
  expect("sub", Where, got.sub, -ranks);
  expect("inc", Where, got.inc, T % 17);
  expect("dec", Where, got.dec, 17 - T % 17);
  expect("float", Where, got.sum, ranks / 4.0);
  expect("float exchange", Where, got.olds + got.last, ranks);
  expect("double", Where, got.precise, 0x1p40 * T + ranks);
  for (int half = 0; half < 2; half++)
    expect("16 bits", Where, got.halves[half], (2000 + half) * (T / 2) % 65536);
}

int main() {
  test<GLOBAL>(false);
  test<SHARED>(true);
  test<EITHER>(false);
  test<EITHER>(true);
  return verdict();
}
