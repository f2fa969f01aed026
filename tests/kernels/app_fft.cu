// Checks a batched shared-memory FFT and its inverse, written with cuComplex, against a host DFT.
#include "../support/check.cuh"

#include <complex>
#include <cuComplex.h>

const int LOG_N = 8, N = 1 << LOG_N, BATCH = 3;
enum class Direction { Forward, Inverse };

__global__ void makeTwiddles(cuDoubleComplex *table) {
  double s, c;
  sincospi(-2.0 * threadIdx.x / N, &s, &c);
  table[threadIdx.x] = make_cuDoubleComplex(c, s);
}

template <Direction D> __global__ void fft(cuComplex *signals, const cuDoubleComplex *twiddles) {
  __shared__ cuComplex work[N];
  cuComplex *signal = signals + blockIdx.x * N;
  for (unsigned i = threadIdx.x; i < N; i += blockDim.x)
    work[__brev(i) >> (32 - LOG_N)] = signal[i];
  __syncthreads();
  for (int span = 1; span < N; span *= 2) {
    int k = threadIdx.x % span, top = threadIdx.x / span * 2 * span + k;
    cuComplex w = cuComplexDoubleToFloat(twiddles[k * (N / 2 / span)]);
    cuComplex even = work[top];
    cuComplex odd = cuCmulf(D == Direction::Forward ? w : cuConjf(w), work[top + span]);
    work[top] = cuCaddf(even, odd);
    work[top + span] = cuCsubf(even, odd);
    __syncthreads();
  }
  for (unsigned i = threadIdx.x; i < N; i += blockDim.x)
    signal[i] = D == Direction::Forward ? work[i] : cuCdivf(work[i], make_cuComplex(N, 0));
}

__global__ void magnitude(const cuComplex *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = cuCabsf(in[i]);
}

int main() {
  std::vector<cuComplex> input(BATCH * N);
  for (int i = 0; i < BATCH * N; i++)
    input[i] = make_cuComplex(std::sin(0.3 * i) + i % 7 * 0.1, std::cos(0.002 * i * i));
  cuComplex *data = upload(input);
  cuDoubleComplex *twiddles = upload(std::vector<cuDoubleComplex>(N / 2));
  float *levels = upload(std::vector<float>(BATCH * N));
  makeTwiddles<<<1, N / 2>>>(twiddles);
  fft<Direction::Forward><<<BATCH, N / 2>>>(data, twiddles);
  magnitude<<<BATCH, N>>>(data, levels);
  auto spectrum = download(data, BATCH * N);
  auto level = download(levels, BATCH * N);
  fft<Direction::Inverse><<<BATCH, N / 2>>>(data, twiddles);
  auto back = download(data, BATCH * N);
  for (int i = 0; i < BATCH * N; i++) {
    std::complex<double> sum;
    for (int j = 0; j < N; j++) {
      cuComplex v = input[i / N * N + j];
      sum += std::complex<double>(v.x, v.y) * std::polar(1.0, -2 * M_PI * (i * j % N) / N);
    }
    expect("real part", i, cuCrealf(spectrum[i]), sum.real(), 5e-4);
    expect("imaginary part", i, cuCimagf(spectrum[i]), sum.imag(), 5e-4);
    expect("magnitude", i, level[i], std::abs(sum), 5e-4);
    expect("round trip error", i, cuCabsf(cuCsubf(back[i], input[i])), 0, 1e-5);
  }
  return verdict();
}
