/* One of CUDA's names for a part of the C API. */
#include <cudashim/qualifiers.h>
#include <cuda_runtime_shim.h>
