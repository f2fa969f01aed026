// A product whose sides are no multiple of a tile, with CLBlast tuned as it is for some GPUs: its
// second kernel, and tiles that are not square. Small whole numbers keep it exact.
#include "../support/check.cuh"

#include <clblast_c.h>
#include <cublas_v2.h>
#include <cudashim/opencl.h>

static void tune() {
  const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                         "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
  const size_t tiles[] = {1, 2, 1, 1, 8, 8, 32, 8, 8, 128, 0, 0, 0, 0, 1, 1}, never_direct = 1;
  const char *threshold = "XGEMM_MIN_INDIRECT_SIZE";
  cl_device_id device;
  CK(cudashimGetContext(nullptr, &device));
  EQ(CLBlastOverrideParameters(device, "Xgemm", CLBlastPrecisionSingle, 16, names, tiles), 0);
  EQ(CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionSingle, 1, &threshold,
                               &never_direct),
     0);
}

int main() {
  tune();
  const int m = 200, n = 264, k = 136;
  const float one = 1, zero = 0;
  std::vector<float> a(size_t(m) * k), b(size_t(k) * n), c(size_t(m) * n);
  for (int i = 0; i < m * k; i++)
    a[i] = float(i % 7 - 3);
  for (int i = 0; i < k * n; i++)
    b[i] = float(i % 5 - 2);
  float *out = upload(c);
  cublasHandle_t handle;
  EQ(cublasCreate(&handle), 0);
  EQ(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, upload(a), m, upload(b), k, &zero,
                 out, m),
     0);
  c = download(out, c.size());
  for (int i = 0; i < m * n; i++) {
    float want = 0;
    for (int l = 0; l < k; l++)
      want += a[l * m + i % m] * b[i / m * k + l];
    expect("product", i, c[i], want);
  }
  return verdict();
}
