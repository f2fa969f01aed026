/* CLBlast before 1.6.3 overruns memory with its second product kernel (GEMMK=1) if the tiles are
 * not square, and is tuned so for several GPUs. Its C API does not tell the tuning, but the scratch
 * memory that it asks for does. */
#include "tuning.h"

#include <cudashim/opencl.h>
#include <pthread.h>
#include <stdbool.h>

#define VERSION                                                                                    \
  (CLBLAST_VERSION_MAJOR * 10000 + CLBLAST_VERSION_MINOR * 100 + CLBLAST_VERSION_PATCH)

/* A multiple of every tile, and too large for the kernel of small products. */
enum { SIDE = 4096, MOST_CHECKED = 128 };

static size_t scratch(cl_command_queue queue, CLBlastPrecision precision, CLBlastTranspose b,
                      size_t m, size_t n) {
  size_t bytes = 0;
  (precision == CLBlastPrecisionSingle   ? CLBlastSGemmTempBufferSize
   : precision == CLBlastPrecisionDouble ? CLBlastDGemmTempBufferSize
   : precision == CLBlastPrecisionComplexSingle
       ? CLBlastCGemmTempBufferSize
       : CLBlastZGemmTempBufferSize)(CLBlastLayoutColMajor, CLBlastTransposeNo, b, m, n, SIDE, 0, m,
                                     0, SIDE, 0, m, &queue, &bytes);
  return bytes;
}

/* The first kernel reads A and a transposed B as they lie. One more row or column costs a tile. */
static CLBlastStatusCode mend(cl_command_queue queue, cl_device_id device,
                              CLBlastPrecision precision) {
  static const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                                "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
  static const size_t square[] = {0, 1, 16, 2, 16, 16, 64, 8, 8, 64, 1, 1, 0, 0, 4, 4};
  if (!scratch(queue, precision, CLBlastTransposeYes, SIDE, SIDE) ||
      scratch(queue, precision, CLBlastTransposeNo, SIDE + 1, SIDE) ==
          scratch(queue, precision, CLBlastTransposeNo, SIDE, SIDE + 1))
    return CLBlastSuccess;
  return CLBlastOverrideParameters(device, "Xgemm", precision, sizeof square / sizeof *square,
                                   names, square);
}

CLBlastStatusCode cs_clblast_mend_tuning(cl_command_queue queue, CLBlastPrecision precision) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static struct {
    cl_device_id device;
    CLBlastPrecision precision;
  } checked[MOST_CHECKED];
  static int count;
  cl_device_id device;
  if (VERSION >= 10603)
    return CLBlastSuccess;
  if (cudashimGetContext(NULL, &device))
    return CLBlastUnexpectedError;
  pthread_mutex_lock(&lock);
  bool known = false;
  for (int i = 0; i < count; i++)
    known |= checked[i].device == device && checked[i].precision == precision;
  CLBlastStatusCode status = known ? CLBlastSuccess : mend(queue, device, precision);
  if (!known && !status && count < MOST_CHECKED) {
    checked[count].device = device;
    checked[count++].precision = precision;
  }
  pthread_mutex_unlock(&lock);
  return status;
}
