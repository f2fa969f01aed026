/* Making plane rotations (Lawson, Hanson, Kincaid and Krogh, "Basic linear algebra subprograms for
 * Fortran usage", 1979). They work on a few scalars, so the host computes them in either pointer
 * mode. */
#include "level1.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* Reads and writes stop at the first failure, which stays here. */
typedef struct {
  cublasHandle_t handle;
  cublasStatus_t status;
} access;

static void move(access *io, void *to, const void *from, size_t size) {
  if (io->status)
    return;
  if (!io->handle)
    io->status = CUBLAS_STATUS_NOT_INITIALIZED;
  else if (!to || !from)
    io->status = CUBLAS_STATUS_INVALID_VALUE;
  else if (io->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    io->status = cs_transfer(io->handle, to, from, size);
  else
    memcpy(to, from, size);
}

static double complex get(access *io, const void *from, cudaDataType type) {
  double bytes[2] = {0, 0};
  move(io, bytes, from, cs_type_size(type));
  const cs_scalar value = cs_host_scalar(bytes, type);
  return value.re + I * value.im;
}

static void put(access *io, void *to, cudaDataType type, double complex value) {
  const float complex single = (float complex)value;
  move(io, to, cs_real_part(type) == CUDA_R_32F ? (const void *)&single : (const void *)&value,
       cs_type_size(type));
}

cublasStatus_t cs_rotg(cublasHandle_t handle, cudaDataType type, cudaDataType real, void *a,
                       void *b, void *c, void *s) {
  access io = {handle, CUBLAS_STATUS_SUCCESS};
  const double complex x = get(&io, a, type), y = get(&io, b, type);
  const double length = hypot(cabs(x), cabs(y));
  /* The result takes the phase of a, unless that is 0; for real values, the sign of the larger. */
  const bool first = cs_is_complex(type) ? x != 0 : cabs(x) > cabs(y);
  const double complex lead = first ? x : y, r = length == 0 ? 0 : lead / cabs(lead) * length;
  const double cosine = length == 0 ? 1 : creal(x / r);
  const double complex sine = length == 0 ? 0 : conj(y / r);
  put(&io, a, type, r);
  put(&io, c, real, cosine);
  put(&io, s, type, sine);
  if (!cs_is_complex(type))
    put(&io, b, type, first || length == 0 ? sine : cosine != 0 ? 1 / cosine : 1);
  return io.status;
}

typedef struct {
  double flag, h[2][2], d[2], x;
} modified;

/* Keeps a weight between 2^-24 and 2^24, moving the rest into its row of the matrix. */
static void rescale(modified *g, int row) {
  while (isfinite(g->d[row]) && g->d[row] != 0 &&
         (fabs(g->d[row]) <= 0x1p-24 || fabs(g->d[row]) >= 0x1p24)) {
    const double factor = fabs(g->d[row]) < 1 ? 0x1p-12 : 0x1p12;
    g->flag = -1;
    g->d[row] /= factor * factor;
    g->h[row][0] *= factor, g->h[row][1] *= factor;
    if (row == 0)
      g->x *= factor;
  }
}

static modified modified_rotation(double d1, double d2, double x, double y) {
  const modified impossible = {.flag = -1};
  if (d1 < 0)
    return impossible;
  if (d2 * y == 0)
    return (modified){.flag = -2, .d = {d1, d2}, .x = x};
  modified g;
  if (fabs(d1 * x * x) > fabs(d2 * y * y)) {
    const double h21 = -y / x, h12 = d2 * y / (d1 * x), u = 1 - h12 * h21;
    if (u <= 0)
      return impossible;
    g = (modified){0, {{1, h12}, {h21, 1}}, {d1 / u, d2 / u}, x * u};
  } else {
    if (d2 < 0)
      return impossible;
    const double h11 = d1 * x / (d2 * y), h22 = x / y, u = 1 + h11 * h22;
    g = (modified){1, {{h11, 1}, {-1, h22}}, {d2 / u, d1 / u}, y * u};
  }
  rescale(&g, 0);
  rescale(&g, 1);
  return g;
}

cublasStatus_t cs_rotmg(cublasHandle_t handle, cudaDataType type, void *d1, void *d2, void *x1,
                        const void *y1, void *parameters) {
  access io = {handle, CUBLAS_STATUS_SUCCESS};
  const modified g = modified_rotation(creal(get(&io, d1, type)), creal(get(&io, d2, type)),
                                       creal(get(&io, x1, type)), creal(get(&io, y1, type)));
  put(&io, parameters, type, g.flag);
  /* The entries that the flag implies are left alone. */
  for (int i = 0; i < 4 && !io.status; i++)
    if (g.flag == -1 || g.flag == (i % 2 == i / 2))
      put(&io, (char *)parameters + (i + 1) * cs_type_size(type), type, g.h[i % 2][i / 2]);
  put(&io, d1, type, g.d[0]);
  put(&io, d2, type, g.d[1]);
  put(&io, x1, type, g.x);
  return io.status;
}
