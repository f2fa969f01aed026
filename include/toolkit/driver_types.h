/* One of CUDA's names for a part of the C API. */
#include <cuda_runtime_shim.h>
#include <cudashim/qualifiers.h>
