/* cuRAND's device API. It needs no library. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>

#ifdef __cplusplus
#include <cudashim/random/distributions.h>
#include <cudashim/random/inversion.h>
#endif

#endif
