/* Asynchronous copies. The C++ interface is libcu++'s <cuda/pipeline>. */
#include <cuda_pipeline_primitives.h>
