// Does what its argument names in a kernel, and prints the status of two synchronisations after it.
#include <cstdio>
#include <cstring>

__device__ int descend(const int *step, int depth) {
  return depth ? descend(step, depth - *step) ^ (descend(step, 0) + depth * *step) : *step;
}
__device__ int twice(int x) { return 2 * x; }
__device__ int (*functions[2])(int) = {twice, nullptr};

__global__ void trap(const int *one) {
  if (*one)
    __trap();
}
__global__ void call(int *one) { *one = functions[*one](3); }
__global__ void recurse(int *one, int depth) { *one = descend(one, depth); }
__global__ void follow(int **pointer) { **pointer = 1; }
__global__ void print(const int *one) {
  __shared__ char unterminated[2];
  unterminated[0] = 'a', unterminated[*one] = 'b';
  int count = printf("[%.2s] [%*d] [%-5.2f] [%s] [%hd] [%zx] 100%%\n", unterminated, 4 + *one, 42,
                     3.5F, *one ? nullptr : "", short(-*one), size_t(255));
  printf("%d\n", count);
}

int main(int, char **argv) {
  const int ones[] = {1, 1};
  int *one;
  cudaMalloc(&one, sizeof ones);
  cudaMemcpy(one, ones, sizeof ones, cudaMemcpyHostToDevice);
  auto asked = [&](const char *name) { return strcmp(argv[1], name) == 0; };
  if (asked("raised"))
    cudaDeviceSetLimit(cudaLimitStackSize, 32768);
  if (asked("trap"))
    trap<<<1, 1>>>(one);
  if (asked("call"))
    call<<<1, 1>>>(one);
  if (asked("overflow") || asked("raised"))
    recurse<<<1, 1>>>(one, 1000);
  if (asked("wild"))
    follow<<<1, 1>>>(reinterpret_cast<int **>(one));
  if (asked("print"))
    print<<<1, 1>>>(one);
  int first = cudaDeviceSynchronize();
  cudaGetLastError();
  printf("%d %d\n", first, int(cudaDeviceSynchronize()));
}
