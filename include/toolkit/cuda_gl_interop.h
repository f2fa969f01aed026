/* Programs with an OpenGL path compile; its functions return cudaErrorNotSupported. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>
#include <cuda_runtime_api.h>

#endif
