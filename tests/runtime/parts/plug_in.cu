// A library that actor.cu loads and unloads.
static __device__ int calls = 10;

static __global__ void bump(int *out) { *out = ++calls; }

extern "C" void count(int *out) { bump<<<1, 1>>>(out); }
