/* Texture and surface objects, and the older references. */
#ifndef CUDASHIM_RUNTIME_TEXTURES_H
#define CUDASHIM_RUNTIME_TEXTURES_H

#include "arrays.h"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0C
#define cudaSurfaceType1DLayered 0xF1
#define cudaSurfaceType2DLayered 0xF2
#define cudaSurfaceTypeCubemapLayered 0xFC

typedef enum cudaTextureAddressMode {
  cudaAddressModeWrap = 0,
  cudaAddressModeClamp = 1,
  cudaAddressModeMirror = 2,
  cudaAddressModeBorder = 3
} cudaTextureAddressMode;

typedef enum cudaTextureFilterMode {
  cudaFilterModePoint = 0,
  cudaFilterModeLinear = 1
} cudaTextureFilterMode;

typedef enum cudaTextureReadMode {
  cudaReadModeElementType = 0,
  cudaReadModeNormalizedFloat = 1
} cudaTextureReadMode;

typedef enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero = 0,
  cudaBoundaryModeClamp = 1,
  cudaBoundaryModeTrap = 2
} cudaSurfaceBoundaryMode;

typedef enum cudaSurfaceFormatMode {
  cudaFormatModeForced = 0,
  cudaFormatModeAuto = 1
} cudaSurfaceFormatMode;

typedef enum cudaResourceType {
  cudaResourceTypeArray = 0,
  cudaResourceTypeMipmappedArray = 1,
  cudaResourceTypeLinear = 2,
  cudaResourceTypePitch2D = 3
} cudaResourceType;

typedef enum cudaResourceViewFormat {
  cudaResViewFormatNone = 0,
  cudaResViewFormatUnsignedChar1,
  cudaResViewFormatUnsignedChar2,
  cudaResViewFormatUnsignedChar4,
  cudaResViewFormatSignedChar1,
  cudaResViewFormatSignedChar2,
  cudaResViewFormatSignedChar4,
  cudaResViewFormatUnsignedShort1,
  cudaResViewFormatUnsignedShort2,
  cudaResViewFormatUnsignedShort4,
  cudaResViewFormatSignedShort1,
  cudaResViewFormatSignedShort2,
  cudaResViewFormatSignedShort4,
  cudaResViewFormatUnsignedInt1,
  cudaResViewFormatUnsignedInt2,
  cudaResViewFormatUnsignedInt4,
  cudaResViewFormatSignedInt1,
  cudaResViewFormatSignedInt2,
  cudaResViewFormatSignedInt4,
  cudaResViewFormatHalf1,
  cudaResViewFormatHalf2,
  cudaResViewFormatHalf4,
  cudaResViewFormatFloat1,
  cudaResViewFormatFloat2,
  cudaResViewFormatFloat4,
  cudaResViewFormatUnsignedBlockCompressed1,
  cudaResViewFormatUnsignedBlockCompressed2,
  cudaResViewFormatUnsignedBlockCompressed3,
  cudaResViewFormatUnsignedBlockCompressed4,
  cudaResViewFormatSignedBlockCompressed4,
  cudaResViewFormatUnsignedBlockCompressed5,
  cudaResViewFormatSignedBlockCompressed5,
  cudaResViewFormatUnsignedBlockCompressed6H,
  cudaResViewFormatSignedBlockCompressed6H,
  cudaResViewFormatUnsignedBlockCompressed7
} cudaResourceViewFormat;

typedef struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
    struct {
      int reserved[32];
    } reserved;
  } res;
  unsigned int flags;
} cudaResourceDesc;

typedef struct cudaResourceViewDesc {
  cudaResourceViewFormat format;
  size_t width, height, depth;
  unsigned int firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
  unsigned int reserved[16];
} cudaResourceViewDesc;

typedef struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned int maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
} cudaTextureDesc;

__CUDASHIM_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                                   const cudaResourceDesc *resource,
                                                   const cudaTextureDesc *sampling,
                                                   const cudaResourceViewDesc *view);
__CUDASHIM_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
__CUDASHIM_API cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                                            cudaTextureObject_t texture);
__CUDASHIM_API cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling,
                                                           cudaTextureObject_t texture);
__CUDASHIM_API cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                                cudaTextureObject_t texture);
__CUDASHIM_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *texels,
                                                                const cudaChannelFormatDesc *format,
                                                                int device);

__CUDASHIM_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                                   const cudaResourceDesc *resource);
__CUDASHIM_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
__CUDASHIM_API cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                                            cudaSurfaceObject_t surface);

/* The host's side of a `texture<...>` variable. Changes to a bound one reach the next launch. */
typedef struct __attribute__((aligned(8))) textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
  cudaTextureReadMode __readMode;
  int __cudaReserved[13];
} textureReference;

typedef struct __attribute__((aligned(8))) surfaceReference {
  cudaChannelFormatDesc channelDesc;
} surfaceReference;

__CUDASHIM_API cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference,
                                           const void *pointer, const cudaChannelFormatDesc *format,
                                           size_t size __CUDASHIM_DEFAULT(0xffffffffu));
__CUDASHIM_API cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference,
                                             const void *pointer,
                                             const cudaChannelFormatDesc *format, size_t width,
                                             size_t height, size_t pitch);
__CUDASHIM_API cudaError_t cudaBindTextureToArray(const textureReference *reference,
                                                  cudaArray_const_t array,
                                                  const cudaChannelFormatDesc *format);
__CUDASHIM_API cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference,
                                                           cudaMipmappedArray_const_t mipmap,
                                                           const cudaChannelFormatDesc *format);
__CUDASHIM_API cudaError_t cudaUnbindTexture(const textureReference *reference);
__CUDASHIM_API cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                                         const textureReference *reference);
__CUDASHIM_API cudaError_t cudaGetTextureReference(const textureReference **reference,
                                                   const void *symbol);
__CUDASHIM_API cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference,
                                                  cudaArray_const_t array,
                                                  const cudaChannelFormatDesc *format);
__CUDASHIM_API cudaError_t cudaGetSurfaceReference(const surfaceReference **reference,
                                                   const void *symbol);

#ifdef __cplusplus
extern "C++" {
#include <cudashim/texture_overloads.h>
}
#endif

#endif
