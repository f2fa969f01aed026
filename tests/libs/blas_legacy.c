/* Checks the legacy interface from C: letters for options, results by value, and the kept status.
 */
#include "../support/expect.h"

#include <cublas.h>

int main(void) {
  const float a[4] = {1, 2, 3, -4};
  float got[4], *da, *dc;
  CK(cublasInit());
  CK(cublasAlloc(4, sizeof(float), (void **)&da));
  CK(cublasAlloc(4, sizeof(float), (void **)&dc));
  CK(cublasSetVector(4, sizeof(float), a, 1, da, 1));
  cublasSgemm('t', 'N', 2, 2, 2, 2, da, 2, da, 2, 0, dc, 2);
  cublasStrmm('L', 'u', 'N', 'U', 2, 2, 1, da, 2, dc, 2);
  CK(cublasGetVector(4, sizeof(float), dc, 1, got, 1));
  const float want[4] = {10 - 30, -10, -10 + 150, 50};
  for (int i = 0; i < 4; i++)
    AT(i, got[i], want[i]);
  EQ(cublasSdot(4, da, 1, da, 1), 30);
  EQ(cublasIsamax(4, da, 1), 4);
  CK(cublasGetError());
  cublasSgemm('x', 'N', 2, 2, 2, 2, da, 2, da, 2, 0, dc, 2);
  EQ(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
  CK(cublasGetError());
  CK(cublasFree(da));
  CK(cublasFree(dc));
  CK(cublasShutdown());
  puts("PASS");
  return 0;
}
