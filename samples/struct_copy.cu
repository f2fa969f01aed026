// Copies structs inside a kernel, from global to shared to private memory and back. OpenCL C has no
// memcpy, and its float3 is 16 bytes where CUDA's is 12; the translator takes care of both.
#include "sample.h"

#include <cstring>

constexpr int COUNT = 64;

struct Particle {
  float3 position;
  char name[13];
  short charge;
};

__global__ void reverse_and_shift(Particle *particles, float3 shift) {
  __shared__ Particle staged[COUNT];
  staged[threadIdx.x] = particles[threadIdx.x];
  __syncthreads();
  Particle mine;
  memcpy(&mine, &staged[COUNT - 1 - threadIdx.x], sizeof mine);
  mine.position.x += shift.x, mine.position.y += shift.y, mine.position.z += shift.z;
  particles[threadIdx.x] = mine;
}

int main() {
  Particle before[COUNT], after[COUNT], *device;
  for (int i = 0; i < COUNT; i++) {
    before[i] = {make_float3(float(i), 0, float(-i)), "", short(i - 9)};
    snprintf(before[i].name, sizeof before[i].name, "particle %d", i);
  }
  CHECK(cudaMalloc(&device, sizeof before));
  CHECK(cudaMemcpy(device, before, sizeof before, cudaMemcpyHostToDevice));
  reverse_and_shift<<<1, COUNT>>>(device, make_float3(1, 2, 3));
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(after, device, sizeof after, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));

  printf("The first is now \"%s\"\n", after[0].name);
  int wrong = 0;
  for (int i = 0; i < COUNT; i++) {
    const Particle &got = after[i], &source = before[COUNT - 1 - i];
    wrong += strcmp(got.name, source.name) != 0 || got.charge != source.charge ||
             got.position.x != source.position.x + 1 || got.position.y != source.position.y + 2 ||
             got.position.z != source.position.z + 3;
  }
  return verdict(wrong);
}
