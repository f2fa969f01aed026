/* The C functions. cuda::barrier, in libcu++, has replaced the class that was here. */
#include <cuda_awbarrier_primitives.h>
