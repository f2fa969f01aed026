// Code that races on paper, and is right on a GPU because a warp's lanes run in step and a block's
// warps start together.
#include "../../support/check.cuh"

#include <numeric>

__global__ void exchange(int *v, int mask) {
  __shared__ int s[32];
  int t = threadIdx.x;
  s[t] = v[t];
  v[t] = s[t ^ mask];
}

__global__ void rotate(int *v, int times) {
  __shared__ int s[32];
  s[threadIdx.x] = v[threadIdx.x];
  for (int i = 0; i < times; i++) {
    s[threadIdx.x] = s[(threadIdx.x + 1) % 32];
    asm volatile("" ::: "memory");
  }
  v[threadIdx.x] = s[threadIdx.x];
}

// Enough work that the kernel would otherwise take a few lanes at a time.
__host__ __device__ unsigned stir(unsigned x) {
#pragma unroll
  for (unsigned i = 0; i < 256; i++)
    x = (x ^ x >> 7) * 2654435761U + i;
  return x;
}

__global__ void exchange_in_global(unsigned *v, int mask) {
  v[threadIdx.x] = stir(v[threadIdx.x]);
  v[32 + threadIdx.x] = v[threadIdx.x ^ mask];
}

// It is launched with eight rows, of which each does the whole job.
__global__ void add_row(int *sums, const int *v, int n) {
  for (int j = 0; j < n; j++)
    sums[threadIdx.x] += v[j];
}

__global__ void count_rows(int *count) { atomicAdd(count + threadIdx.x, 1); }

// Members of small structs, in a last warp that is partly idle.
__global__ void brighten(uchar3 *pixels, const double2 *gains, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    pixels[i].y = (unsigned char)(fmod(pixels[i].x + pixels[i].z * gains[i].y, 200.5) * 0.5);
}

// A constant is stored whole into an array that is then read by bytes.
__global__ void spell(int *v) {
  alignas(16) unsigned char text[32];
  memcpy(text, "fifteen letters", 16);
  for (int i = 0; i < 16; i++)
    text[16 + (v[i] + threadIdx.x) % 16] = text[i];
  v[32 + threadIdx.x] = text[16 + v[0] % 16];
}

// Every warp sums the parts, and no barrier keeps the next trip from overwriting them.
__global__ void sum_often(int *sums, int times) {
  __shared__ int parts[32];
  for (int i = 1; i <= times; i++) {
    int sum = i;
    for (int step = 16; step; step /= 2)
      sum += __shfl_xor_sync(~0U, sum, step);
    parts[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = parts[threadIdx.x % 32];
    for (int step = 16; step; step /= 2)
      sum += __shfl_xor_sync(~0U, sum, step);
    sums[threadIdx.x] += sum;
  }
}

template <class T> __global__ void turn_pairs(T *v) {
  T pair = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = {pair.y, pair.x * 2};
}

__global__ void turn_fours(int4 *v) {
  int4 four = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = {four.y, four.z, four.w, four.x * 2};
}

template <class T, class Packed> void check_turned(void (*kernel)(Packed *)) {
  const int each = sizeof(Packed) / sizeof(T), threads = 64;
  std::vector<T> words(size_t(each) * threads);
  std::iota(words.begin(), words.end(), 0);
  T *v = upload(words);
  kernel<<<1, threads>>>((Packed *)v);
  words = download(v, words.size());
  for (int i = 0; i < each * threads; i++)
    expect("turned", i, words[i], i % each < each - 1 ? i + 1 : 2 * (i + 1 - each));
}

int main() {
  int *totals = upload(std::vector<int>(1024));
  sum_often<<<1, 1024>>>(totals, 3);
  for (int total : download(totals, 1024))
    EQ(total, 6 * 1024);
  check_turned<float>(turn_pairs<float2>);
  check_turned<double>(turn_pairs<double2>);
  check_turned<int>(turn_fours);

  std::vector<int> values(32);
  std::iota(values.begin(), values.end(), 100);
  int *swapped = upload(values), *rotated = upload(values), *sums = upload(values);
  int *counts = upload(values);
  exchange<<<1, 32>>>(swapped, 5);
  rotate<<<1, 32>>>(rotated, 3);
  add_row<<<1, dim3(32, 8)>>>(sums, upload(values), 4);
  count_rows<<<1, dim3(32, 8)>>>(counts);
  const auto got = download(swapped, 32), turned = download(rotated, 32);
  const auto added = download(sums, 32), counted = download(counts, 32);
  for (int i = 0; i < 32; i++) {
    expect("exchange", i, got[i], 100 + (i ^ 5));
    expect("rotate", i, turned[i], 100 + (i + 3) % 32);
    expect("add_row", i, added[i], 100 + i + 406);
    expect("count_rows", i, counted[i], 108 + i);
  }

  values.resize(64);
  int *stirred = upload(values);
  exchange_in_global<<<1, 32>>>((unsigned *)stirred, 31);
  const auto exchanged = download(stirred, 64);
  for (int i = 0; i < 32; i++)
    expect("exchange_in_global", i, exchanged[32 + i], int(stir(100 + (i ^ 31))));

  int *letters = upload(values);
  spell<<<1, 32>>>(letters);
  const auto spelt = download(letters, 64);
  for (int i = 0; i < 32; i++)
    expect("spell", i, spelt[32 + i], "fifteen letters"[(32 - i) % 16]);

  const int n = 77;
  std::vector<uchar3> pixels(n);
  std::vector<double2> gains(n);
  for (int i = 0; i < n; i++)
    pixels[i] = make_uchar3(i, 0, 3 * i), gains[i] = {0, i * 0.25};
  uchar3 *image = upload(pixels);
  brighten<<<2, 64>>>(image, upload(gains), n);
  const auto bright = download(image, n);
  for (int i = 0; i < n; i++)
    expect("brighten", i, bright[i].y, int(fmod(i + 3 * i * gains[i].y, 200.5) * 0.5));
  return verdict();
}
