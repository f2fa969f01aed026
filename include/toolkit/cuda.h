/* In CUDA this declares the driver API, which cudashim lacks. Most programs include it out of habit
 * or for the version, and call only the runtime, which every .cu file has. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12040

#endif
