// Threads read several members of structs at scattered places. A CPU joins such loads, and must
// not move one past a store to its word.
#include "../support/check.cuh"

#include <cstdint>

constexpr int N = 77, THREADS = 96;

struct Block {
  uint16_t scale, halves[8];
};
struct Pixel {
  uint8_t red, green, blue;
};
struct Body {
  int8_t sign;
  uint8_t kind;
  int16_t charge;
  float x, y, z, mass;
};
struct All {
  Block blocks[N];
  Body bodies[N];
  Pixel pixels[N];
};

__host__ __device__ inline long long read_members(const All *all, int at, int part) {
  const uint16_t *halves = all->blocks[at].halves + 4 * part;
  const Pixel &pixel = all->pixels[at];
  const Body &body = all->bodies[at];
  long long sum = halves[2] * 5LL + halves[0] - halves[3] * 3LL + all->blocks[at].scale;
  sum = sum * 7 + halves[1];
  sum = sum * 3 + (pixel.blue << 16 | pixel.red << 8 | pixel.green);
  return sum * body.sign + body.charge * 11LL + body.kind +
         (long long)(body.z * 4 + body.x - body.mass * 2 + body.y * 8);
}

__global__ void gather(long long *out, const All *all, const int *places) {
  int t = threadIdx.x;
  long long sum = t < N && t % 5 != 3 ? read_members(all, places[t], t % 2) : 0;
  out[t] = sum + __shfl_xor_sync(~0u, t, 1);
}

// The two pointers are the same, which the compiler cannot tell.
__global__ void store_between(long long *out, const Pixel *from, Pixel *to, const int *places) {
  int t = threadIdx.x, sum = 0;
  if (t < N) {
    int at = places[t];
    sum = from[at].red;
    to[at].green = uint8_t(t);
    sum += from[at].green << 8 | from[at].blue << 16;
  }
  out[t] = sum + __shfl_xor_sync(~0u, t, 1);
}

int main() {
  std::vector<All> all(1);
  std::vector<int> places(N);
  for (int i = 0; i < N; i++) {
    places[i] = i * 30 % N;
    all[0].blocks[i].scale = uint16_t(60000 + i);
    for (int k = 0; k < 8; k++)
      all[0].blocks[i].halves[k] = uint16_t(i * 811 + k * 9001);
    all[0].pixels[i] = {uint8_t(i * 3), uint8_t(255 - i), uint8_t(i * 7 + 128)};
    float x = float(i);
    all[0].bodies[i] = {
        int8_t(i % 2 ? -2 : 3), uint8_t(200 - i), int16_t(-300 * i), x, 2 - x, 3 * x, 9 + x};
  }
  All *data = upload(all);
  int *where = upload(places);
  long long *out = upload(std::vector<long long>(THREADS));

  gather<<<1, THREADS>>>(out, data, where);
  auto got = download(out, THREADS);
  for (int t = 0; t < THREADS; t++)
    expect("members", t, got[t],
           (t < N && t % 5 != 3 ? read_members(all.data(), places[t], t % 2) : 0) + (t ^ 1));

  store_between<<<1, THREADS>>>(out, data->pixels, data->pixels, where);
  got = download(out, THREADS);
  for (int t = 0; t < N; t++) {
    Pixel pixel = all[0].pixels[places[t]];
    expect("store between", t, got[t], pixel.red + (t << 8 | pixel.blue << 16) + (t ^ 1));
  }
  return verdict();
}
