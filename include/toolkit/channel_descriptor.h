/* One of CUDA's names for a part of the runtime. */
#include <cuda_runtime.h>
