// Checks cuFFT batched 1D C2C and 2D R2C/C2R, at even, odd and prime sizes, against a host DFT.
#include "../support/check.cuh"

#include <complex>
#include <cufft.h>

static std::complex<double> turn(double fraction) { return std::polar(1.0, -2 * M_PI * fraction); }

static void batched1d(int n, int batch) {
  std::vector<cufftComplex> signal(n * batch);
  for (int i = 0; i < n * batch; ++i)
    signal[i] = {float(std::sin(0.05 * i * i)), float(i % 5 * 0.25 - 0.3)};
  cufftComplex *in = upload(signal), *out = upload(signal);
  cufftHandle plan;
  CK(cufftPlan1d(&plan, n, CUFFT_C2C, batch));
  CK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
  auto spectrum = download(out, n * batch);
  CK(cufftExecC2C(plan, out, out, CUFFT_INVERSE)); // In place, and not normalised.
  auto back = download(out, n * batch);
  CK(cufftDestroy(plan));
  for (int i = 0; i < n * batch; ++i) {
    std::complex<double> sum;
    for (int j = 0, first = i / n * n; j < n; ++j)
      sum += std::complex<double>(signal[first + j].x, signal[first + j].y) * turn(1.0 * i * j / n);
    expect("C2C real", i, spectrum[i].x, sum.real(), 5e-4);
    expect("C2C imaginary", i, spectrum[i].y, sum.imag(), 5e-4);
    expect("inverse real", i, back[i].x / n, signal[i].x, 2e-5);
    expect("inverse imaginary", i, back[i].y / n, signal[i].y, 2e-5);
  }
}

static void real2d(int rows, int columns) {
  const int kept = columns / 2 + 1, n = rows * columns;
  std::vector<cufftReal> image(n);
  for (int i = 0; i < n; ++i)
    image[i] = std::cos(0.03 * i * i) + 0.2;
  cufftReal *in = upload(image), *out = upload(std::vector<cufftReal>(n));
  cufftComplex *middle = upload(std::vector<cufftComplex>(rows * kept));
  cufftHandle forward, inverse;
  CK(cufftPlan2d(&forward, rows, columns, CUFFT_R2C));
  CK(cufftPlan2d(&inverse, rows, columns, CUFFT_C2R));
  CK(cufftExecR2C(forward, in, middle));
  auto spectrum = download(middle, rows * kept); // Read first: C2R may overwrite its input.
  CK(cufftExecC2R(inverse, middle, out));
  auto back = download(out, n);
  CK(cufftDestroy(forward));
  CK(cufftDestroy(inverse));
  for (int i = 0; i < rows * kept; ++i) {
    std::complex<double> sum;
    const int frequency = i / kept;
    const double u = double(frequency) / rows, v = double(i % kept) / columns;
    for (int row = 0; row < rows; ++row)
      for (int column = 0; column < columns; ++column)
        sum += double(image[row * columns + column]) * turn(u * row + v * column);
    expect("R2C real", i, spectrum[i].x, sum.real(), 5e-4);
    expect("R2C imaginary", i, spectrum[i].y, sum.imag(), 5e-4);
  }
  for (int i = 0; i < n; ++i)
    expect("C2R", i, back[i] / n, image[i], 2e-5);
}

int main() {
  for (int n : {64, 60, 37})
    batched1d(n, 3);
  real2d(8, 16);
  real2d(6, 15);
  return verdict();
}
