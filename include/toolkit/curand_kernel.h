/* cuRAND's device API: XORWOW, MRG32k3a and Philox. It needs no library. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>

#ifdef __cplusplus
#include <cudashim/random/distributions.h>
#endif

#endif
