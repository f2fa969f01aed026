// Checks cuFFT's load and store callbacks against a direct transform on the host. Each load makes
// its value from its offset, and each store adds to its place, so both must come once for each
// element.
#include "../support/check.cuh"

#include <complex>
#include <cufftXt.h>

using Number = std::complex<double>;

__host__ __device__ static double sample(size_t offset) { return double(offset * 7 % 13) - 6; }

enum { SCRATCH = 128 }; // how far after the results the output starts

// The data is bytes, which the library must not take for a signal.
template <class Real> __device__ Real load_real(void *data, size_t offset, void *info, void *) {
  return Real(static_cast<signed char *>(data)[offset] * *static_cast<float *>(info));
}

template <class Complex> __device__ Complex load(void *data, size_t offset, void *info, void *) {
  return {load_real<decltype(Complex::x)>(data, offset, info, nullptr), 1};
}

// The results go to `info`, because cuFFT may use the output as a work area.
template <class Real>
__device__ void store_real(void *, size_t offset, Real x, void *info, void *) {
  static_cast<double2 *>(info)[offset].x += x;
}

template <class Complex>
__device__ void store(void *data, size_t offset, Complex z, void *info, void *shared) {
  static_cast<double2 *>(info)[offset].x += shared ? z.x : NAN;
  static_cast<double2 *>(info)[offset].y +=
      static_cast<double2 *>(info) + SCRATCH == data ? z.y : NAN;
}

__device__ cufftCallbackLoadC load_c = load<cufftComplex>;
__device__ cufftCallbackLoadZ load_z = load<cufftDoubleComplex>;
__device__ cufftCallbackLoadR load_r = load_real<float>;
__device__ cufftCallbackLoadD load_d = load_real<double>;
__device__ cufftCallbackStoreC store_c = store<cufftComplex>;
__device__ cufftCallbackStoreZ store_z = store<cufftDoubleComplex>;
__device__ cufftCallbackStoreR store_r = store_real<float>;
__device__ cufftCallbackStoreD store_d = store_real<double>;

template <class Symbol> static void *routine_in(const Symbol &symbol) {
  void *routine;
  CK(cudaMemcpyFromSymbol(&routine, symbol, sizeof routine));
  return routine;
}

// Batches that overlap on the way in, and have gaps on the way out.
enum { BATCH = 2, ROWS = 3, LENGTH = 8, IN_PITCH = 9, IN_DISTANCE = 5, OUT_STRIDE = 2 };
enum { OUT_DISTANCE = ROWS * LENGTH * OUT_STRIDE + 1, ELEMENTS = BATCH * OUT_DISTANCE };

static Number transformed(int batch, int row, int column, bool from_real) {
  Number sum = 0;
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < LENGTH; x++)
      sum += Number(sample(batch * IN_DISTANCE + y * IN_PITCH + x) / 2, !from_real) *
             std::polar(1.0, -2 * M_PI * (double(row * y) / ROWS + double(column * x) / LENGTH));
  return sum;
}

static signed char *samples() {
  std::vector<signed char> bytes(IN_DISTANCE + ROWS * IN_PITCH);
  for (size_t i = 0; i < bytes.size(); i++)
    bytes[i] = (signed char)sample(i);
  return upload(bytes);
}

static void check_forward(cufftType type, void *loader, cufftXtCallbackType load_type, void *storer,
                          cufftXtCallbackType store_type) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z;
  int n[] = {ROWS, LENGTH}, in_shape[] = {ROWS, IN_PITCH};
  cufftHandle plan;
  CK(cufftPlanMany(&plan, 2, n, in_shape, 1, IN_DISTANCE, n, OUT_STRIDE, OUT_DISTANCE, type,
                   BATCH));
  void *factor = upload(std::vector<float>{0.5f});
  CK(cufftXtSetCallback(plan, &loader, load_type, &factor));
  double2 *out = upload(std::vector<double2>(SCRATCH + ELEMENTS));
  CK(cufftXtSetCallback(plan, &storer, store_type, (void **)&out));
  CK(cufftXtSetCallbackSharedSize(plan, store_type, 64));
  CK(cufftXtExec(plan, samples(), out + SCRATCH, CUFFT_FORWARD));

  std::vector<Number> want(ELEMENTS);
  for (int batch = 0; batch < BATCH; batch++)
    for (int row = 0; row < ROWS; row++)
      for (int column = 0; column < (from_real ? LENGTH / 2 + 1 : LENGTH); column++)
        want[batch * OUT_DISTANCE + (row * LENGTH + column) * OUT_STRIDE] =
            transformed(batch, row, column, from_real);
  const std::vector<double2> got = download(out, ELEMENTS);
  for (int i = 0; i < ELEMENTS; i++)
    expect("spectrum", i, abs(Number(got[i].x, got[i].y) - want[i]), 0,
           type >= CUFFT_Z2Z ? 1e-12 : 1e-4);
  CK(cufftDestroy(plan));
}

// The spectrum's first bin alone makes a constant signal.
template <class Real>
static void check_real_store(cufftType type, void *storer, cufftXtCallbackType store_type) {
  cufftHandle plan;
  double2 *out = upload(std::vector<double2>(SCRATCH + LENGTH));
  CK(cufftPlan1d(&plan, LENGTH, type, 1));
  CK(cufftXtSetCallback(plan, &storer, store_type, (void **)&out));
  std::vector<Real> spectrum(LENGTH + 2);
  spectrum[0] = 3;
  CK(cufftXtExec(plan, upload(spectrum), out + SCRATCH, CUFFT_INVERSE));
  const std::vector<double2> got = download(out, LENGTH + 1);
  for (int i = 0; i <= LENGTH; i++)
    expect("stored signal", i, got[i].x, i < LENGTH ? 3 : 0, 1e-6);

  CK(cufftXtClearCallback(plan, store_type));
  Real *plain = upload(spectrum);
  CK(cufftXtExec(plan, plain, plain, CUFFT_INVERSE));
  expect("signal with the callback cleared", 0, download(plain, LENGTH)[LENGTH - 1], 3, 1e-6);
  EQ(cufftXtSetCallback(plan, &storer, CUFFT_CB_UNDEFINED, nullptr), CUFFT_INVALID_TYPE);
  EQ(cufftXtSetCallback(plan, &storer, CUFFT_CB_ST_COMPLEX, nullptr), CUFFT_INVALID_TYPE);
  CK(cufftDestroy(plan));
  EQ(cufftXtSetCallback(plan, &storer, store_type, nullptr), CUFFT_INVALID_PLAN);
}

int main() {
  void *complex = routine_in(store_c), *wide = routine_in(store_z);
  check_forward(CUFFT_C2C, routine_in(load_c), CUFFT_CB_LD_COMPLEX, complex, CUFFT_CB_ST_COMPLEX);
  check_forward(CUFFT_R2C, routine_in(load_r), CUFFT_CB_LD_REAL, complex, CUFFT_CB_ST_COMPLEX);
  check_forward(CUFFT_Z2Z, routine_in(load_z), CUFFT_CB_LD_COMPLEX_DOUBLE, wide,
                CUFFT_CB_ST_COMPLEX_DOUBLE);
  check_forward(CUFFT_D2Z, routine_in(load_d), CUFFT_CB_LD_REAL_DOUBLE, wide,
                CUFFT_CB_ST_COMPLEX_DOUBLE);
  check_real_store<float>(CUFFT_C2R, routine_in(store_r), CUFFT_CB_ST_REAL);
  check_real_store<double>(CUFFT_Z2D, routine_in(store_d), CUFFT_CB_ST_REAL_DOUBLE);
  return verdict();
}
