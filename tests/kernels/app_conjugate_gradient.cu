// Checks a double-precision conjugate gradient solver that keeps its scalars in device memory.
#include "../support/check.cuh"

typedef double real;
static const int NX = 23, NY = 17, N = NX * NY, THREADS = 64, BLOCKS = (N + THREADS - 1) / THREADS;

__host__ __device__ inline real stencil(const real *u, int x, int y) {
  const real *c = u + y * NX + x;
  return (4.25 + 0.01 * x) * c[0] - (x > 0 ? c[-1] : 0) - (x < NX - 1 ? c[1] : 0) -
         (y > 0 ? c[-NX] : 0) - (y < NY - 1 ? c[NX] : 0);
}

__global__ void apply(const real *__restrict__ p, real *__restrict__ q) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < NX && y < NY)
    q[y * NX + x] = stencil(p, x, y);
}

__global__ void dot(const real *a, const real *b, real *result) {
  __shared__ real part[THREADS];
  real sum = 0.0;
  for (int i = threadIdx.x; i < N; i += THREADS)
    sum = fma(a[i], b[i], sum);
  part[threadIdx.x] = sum;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    *result = part[0];
}

__global__ void step(real *x, real *r, const real *p, const real *q, const real *rr,
                     const real *pq) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  real alpha = *rr / *pq;
  if (i < N) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
  }
}

__global__ void redirect(real *p, const real *r, const real *rr_new, const real *rr_old) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N)
    p[i] = r[i] + *rr_new / *rr_old * p[i];
}

int main() {
  std::vector<real> exact(N), b(N), zero(N);
  for (int i = 0; i < N; i++)
    exact[i] = sin(0.37 * i) + 0.001 * i;
  for (int i = 0; i < N; i++)
    b[i] = stencil(exact.data(), i % NX, i / NX);
  real *x = upload(zero), *q = upload(zero), *r = upload(b), *p = upload(b), *s = upload(zero);
  real residual = 1;
  dot<<<1, THREADS>>>(r, r, s);
  for (int it = 0; it < 120 && residual > 1e-12; it++) {
    real *rr_old = s + it % 2, *rr_new = s + (it + 1) % 2, *pq = s + 2;
    apply<<<dim3(3, 3), dim3(8, 8)>>>(p, q);
    dot<<<1, THREADS>>>(p, q, pq);
    step<<<BLOCKS, THREADS>>>(x, r, p, q, rr_old, pq);
    dot<<<1, THREADS>>>(r, r, rr_new);
    redirect<<<BLOCKS, THREADS>>>(p, r, rr_new, rr_old);
    residual = sqrt(download(rr_new, 1)[0]);
  }
  expect("residual", 0, residual, 0, 1e-12);
  std::vector<real> got = download(x, N);
  for (int i = 0; i < N; i++)
    expect("x", i, got[i], exact[i], 1e-10);
  return verdict();
}
