// Checks virtual calls, device new and malloc, recursion of every shape, bit-fields, unions and
// packed structs, and the clock.
#include "../support/check.cuh"

constexpr int T = 40;

struct Term {
  __device__ virtual int value(int x) const = 0;
  __device__ virtual ~Term() {}
};
struct Linear : Term {
  int slope;
  __device__ explicit Linear(int s) : slope(s) {}
  __device__ int value(int x) const override { return slope * x; }
};
struct Counted {
  int *deaths;
  __device__ virtual ~Counted() { atomicAdd(deaths, 1); }
};
struct Sum : Counted, Term {
  Term *left, *right;
  __device__ Sum(Term *l, Term *r, int *d) : left(l), right(r) { deaths = d; }
  __device__ int value(int x) const override { return left->value(x) + right->value(x + 1); }
  __device__ ~Sum() override { delete left, delete right; }
};

__global__ void plant(Term **terms, int *deaths) {
  Term *term = new Linear(1);
  for (int i = 0; i < int(threadIdx.x % 4); i++)
    term = new Sum(term, new Linear(i + 2), deaths);
  terms[threadIdx.x] = term;
}
__global__ void evaluate(Term **terms, int *out) {
  Term *term = terms[T - 1 - threadIdx.x];
  out[T - 1 - threadIdx.x] = term->value(10);
  delete term;
}

static void virtual_calls() {
  Term **terms = upload(std::vector<Term *>(T));
  int *out = upload(std::vector<int>(T + 1));
  plant<<<1, T>>>(terms, out + T);
  evaluate<<<1, T>>>(terms, out);
  auto got = download(out, T + 1);
  const int want[] = {10, 32, 65, 109};
  for (int t = 0; t < T; t++)
    expect("virtual", t, got[t], want[t % 4]);
  expect("destructors", 0, got[T], T / 4 * 6);
}

// Far more passes through the heap than it holds, so freed blocks must be used again.
__global__ void churn(int *out) {
  int t = int(threadIdx.x), good = 0;
  for (int round = 0; round < 30; round++) {
    size_t size = 1 + (t * 131 + round * 977) % (round % 2 ? 700 : 60000);
    auto *block = static_cast<unsigned char *>(malloc(size));
    if (block)
      memset(block, t, size);
    __syncthreads();
    good += block && size_t(block) % 16 == 0 && block[0] == t && block[size - 1] == t;
    free(block);
  }
  free(nullptr);
  out[t] = good + 100 * (malloc(size_t(1) << 40) == nullptr);
}

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
struct Pair {
  double scale;
  int parts[3];
};
__host__ __device__ Pair pong(Pair p, int *trail, int depth);
__host__ __device__ Pair ping(Pair p, int *trail, int depth) {
  int own[3] = {depth, *trail, 7};
  p.parts[depth % 3] += own[p.parts[0] % 3];
  Pair deeper = depth ? pong(p, &own[depth % 3], depth - 1) : p;
  deeper.scale += p.scale * own[depth % 3] + p.parts[1];
  return deeper;
}
__host__ __device__ Pair pong(Pair p, int *trail, int depth) {
  *trail += 2, p.scale /= 2;
  Pair result = ping(p, trail, depth);
  result.parts[2] += *trail + p.parts[2];
  return result;
}
__host__ __device__ double recurse(int t) {
  int trail = t;
  Pair p = ping({3, {t, 1, 2}}, &trail, t % 5);
  return fibonacci(t % 12) + p.scale * 64 + p.parts[2] * 4096;
}

// Every thread goes equally deep, with barriers on the way down and up.
__device__ int rotate_down(int *ring, int depth) {
  int next = ring[(threadIdx.x + 1) % T];
  __syncthreads();
  ring[threadIdx.x] = next;
  __syncthreads();
  int below = depth ? rotate_down(ring, depth - 1) : 0;
  __syncthreads();
  return below * 3 + next;
}

__global__ void recursion(double *out, int depth) {
  __shared__ int ring[T];
  ring[threadIdx.x] = int(threadIdx.x);
  __syncthreads();
  out[T + threadIdx.x] = rotate_down(ring, depth);
  out[threadIdx.x] = recurse(int(threadIdx.x));
}

struct __attribute__((packed)) Packed {
  char tag;
  double real;
  short small;
  int fields : 5;
  unsigned long long more : 43;
  union {
    float number;
    unsigned char bytes[4];
  } view;
};
__host__ __device__ void stir(Packed &p, int t) {
  p.real = p.real * 2 + p.fields;
  p.fields = t - 20;
  p.more = p.more * 0x123456789ULL + p.small;
  p.view.number = float(t);
  p.small = short(p.view.bytes[2 + t % 2] - p.fields);
}
__global__ void stir_all(Packed *all, int *elapsed) {
  long long start = clock64();
  stir(all[threadIdx.x], int(threadIdx.x));
  while (clock64() - start < 1000) {
  }
  elapsed[threadIdx.x] = clock64() - start >= 1000;
}

int main() {
  CK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  virtual_calls();
  int *flags = upload(std::vector<int>(T));
  churn<<<1, T>>>(flags);
  auto churned = download(flags, T);

  double *out = upload(std::vector<double>(2 * T));
  recursion<<<1, T>>>(out, 2);
  auto got = download(out, 2 * T);

  std::vector<Packed> packed(T);
  for (int t = 0; t < T; t++)
    packed[t] = {char(t), t / 8.0, short(-t), t % 9 - 4, 77777ULL * t, {}};
  Packed *device = upload(packed);
  stir_all<<<1, T>>>(device, flags);
  auto stirred = download(device, T);
  auto elapsed = download(flags, T);

  for (int t = 0; t < T; t++) {
    expect("heap", t, churned[t], 130);
    expect("recursion", t, got[t], recurse(t));
    expect("barriers", t, got[T + t], (t + 1) % T + 3 * ((t + 2) % T) + 9 * ((t + 3) % T));
    stir(packed[t], t);
    expect("packed", t, memcmp((char *)&stirred[t], (char *)&packed[t], sizeof(Packed)), 0);
    expect("clock", t, elapsed[t], 1);
  }
  return verdict();
}
