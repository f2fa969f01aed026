// Checks that three-element vectors are tightly packed in arrays, structs and arguments, and that
// stores spare their neighbours.
#include "../support/check.cuh"

#include <cstddef>

constexpr int N = 10;

struct Body {
  float3 at;
  float mass;
  uchar3 tint;
  unsigned char alpha;
  float2 spin;
  float4 extra;
};

__global__ void shift(float3 *pts, Body *bodies, float3 by, float gain, int *layout) {
  int t = int(threadIdx.x);
  float3 p = pts[t];
  if (t % 2)
    pts[t] = make_float3(p.z + by.x, p.x + by.y, p.y * gain + by.z);
  bodies[t].at = p;
  bodies[t].tint = make_uchar3(t, t + 1, t + 2);
  if (t == 0)
    layout[0] = sizeof(float3), layout[1] = alignof(float3), layout[2] = sizeof(Body),
    layout[3] = sizeof(double3);
}

int main() {
  float flat[3 * N];
  Body b[N] = {}, *bodies;
  float3 *pts;
  int layout[7], *dl;
  for (int i = 0; i < 3 * N; i++)
    flat[i] = float(i);
  for (Body &x : b)
    x.mass = 7.5f, x.alpha = 201;
  CK(cudaMalloc(&pts, sizeof flat));
  CK(cudaMalloc(&bodies, sizeof b));
  CK(cudaMalloc(&dl, 4 * sizeof(int)));
  CK(cudaMemcpy(pts, flat, sizeof flat, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(bodies, b, sizeof b, cudaMemcpyHostToDevice));
  shift<<<1, N>>>(pts, bodies, make_float3(100, 200, 300), 2.0f, dl);
  CK(cudaGetLastError());
  CK(cudaMemcpy(flat, pts, sizeof flat, cudaMemcpyDeviceToHost));
  CK(cudaMemcpy(b, bodies, sizeof b, cudaMemcpyDeviceToHost));
  CK(cudaMemcpy(layout, dl, 4 * sizeof(int), cudaMemcpyDeviceToHost));
  layout[4] = offsetof(Body, mass), layout[5] = offsetof(Body, spin),
  layout[6] = offsetof(Body, extra);
  const int sizes[7] = {12, 4, 48, 24, 12, 24, 32};
  for (int k = 0; k < 7; k++)
    if (layout[k] != sizes[k])
      fail("layout %d: got %d want %d", k, layout[k], sizes[k]);
  for (int t = 0; t < N; t++) {
    float x = 3.0f * float(t), moved[3] = {x + 102, x + 200, 2 * x + 302};
    for (int k = 0; k < 3; k++)
      if (float want = t % 2 ? moved[k] : x + float(k); flat[3 * t + k] != want)
        fail("point %d.%d: got %g want %g", t, k, flat[3 * t + k], want);
    if (b[t].at.x != x || b[t].at.z != x + 2 || b[t].mass != 7.5f || b[t].tint.z != t + 2 ||
        b[t].alpha != 201)
      fail("body %d: x %g z %g mass %g tint %d alpha %d", t, b[t].at.x, b[t].at.z, b[t].mass,
           b[t].tint.z, b[t].alpha);
  }
  return verdict();
}
