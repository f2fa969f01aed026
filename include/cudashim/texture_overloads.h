/* The C++ part of the texture API: channel formats by type, and the reference templates. */
#ifndef CUDASHIM_TEXTURE_OVERLOADS_H
#define CUDASHIM_TEXTURE_OVERLOADS_H

/* How a type is stored in a texel. `__Unit` is what cudaReadModeNormalizedFloat makes of it. */
template <class __T> struct __cudashim_texel {
  enum { __count = 0, __kind = cudaChannelFormatKindNone };
  typedef char __Channel;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names. */
#define __CUDASHIM_TEXEL(T, Channel, Unit, count, kind)                                            \
  template <> struct __cudashim_texel<T> {                                                         \
    enum { __count = count, __kind = kind };                                                       \
    typedef Channel __Channel;                                                                     \
    typedef Unit __Unit;                                                                           \
  };
/* NOLINTEND(bugprone-macro-parentheses) */
#define __CUDASHIM_TEXELS(name, Channel, kind)                                                     \
  __CUDASHIM_TEXEL(Channel, Channel, float, 1, cudaChannelFormatKind##kind)                        \
  __CUDASHIM_TEXEL(name##1, Channel, float1, 1, cudaChannelFormatKind##kind)                       \
  __CUDASHIM_TEXEL(name##2, Channel, float2, 2, cudaChannelFormatKind##kind)                       \
  __CUDASHIM_TEXEL(name##4, Channel, float4, 4, cudaChannelFormatKind##kind)
__CUDASHIM_TEXEL(char, char, float, 1,
                 (char)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__CUDASHIM_TEXELS(char, signed char, Signed)
__CUDASHIM_TEXELS(uchar, unsigned char, Unsigned)
__CUDASHIM_TEXELS(short, short, Signed)
__CUDASHIM_TEXELS(ushort, unsigned short, Unsigned)
__CUDASHIM_TEXELS(int, int, Signed)
__CUDASHIM_TEXELS(uint, unsigned, Unsigned)
__CUDASHIM_TEXELS(float, float, Float)
#undef __CUDASHIM_TEXELS
#undef __CUDASHIM_TEXEL

inline cudaChannelFormatDesc __cudashim_channels(int __count, int __bits, int __kind) {
  cudaChannelFormatDesc __format = {__count > 0 ? __bits : 0, __count > 1 ? __bits : 0,
                                    __count > 2 ? __bits : 0, __count > 3 ? __bits : 0,
                                    cudaChannelFormatKind(__kind)};
  return __format;
}

template <class __T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __cudashim_texel<__T> __Texel;
  return __cudashim_channels(__Texel::__count, 8 * sizeof(typename __Texel::__Channel),
                             __Texel::__kind);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __cudashim_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __cudashim_channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __cudashim_channels(4, 16, cudaChannelFormatKindFloat);
}

/* On the device, clang turns a variable of either type into an object's 8 bytes. CUDA 12 dropped
 * them, so a newer program may want the two names for itself. */
#if defined(__CUDA__) && !defined(CUDASHIM_NO_TEXTURE_REFERENCES)
#define __CUDASHIM_TEXTURE_REFERENCES
template <class __T, int __Type = cudaTextureType1D,
          cudaTextureReadMode __Mode = cudaReadModeElementType>
struct __CUDASHIM_ATTRIBUTE(device_builtin_texture_type) texture : textureReference {
  texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __address = cudaAddressModeClamp,
          cudaChannelFormatDesc __format = cudaCreateChannelDesc<__T>())
      : textureReference() {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    __readMode = __Mode;
  }
};

template <class __T, int __Type = cudaSurfaceType1D>
struct __CUDASHIM_ATTRIBUTE(device_builtin_surface_type) surface : surfaceReference {
  surface(cudaChannelFormatDesc __format = cudaCreateChannelDesc<__T>()) { channelDesc = __format; }
};
#endif

inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__reference,
                                   const void *__pointer, const cudaChannelFormatDesc &__format,
                                   size_t __size = 0xffffffffu) {
  return cudaBindTexture(__offset, &__reference, __pointer, &__format, __size);
}
inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__reference,
                                   const void *__pointer, size_t __size = 0xffffffffu) {
  return cudaBindTexture(__offset, &__reference, __pointer, &__reference.channelDesc, __size);
}
inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__reference,
                                     const void *__pointer, const cudaChannelFormatDesc &__format,
                                     size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__reference, __pointer, &__format, __width, __height,
                           __pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__reference,
                                     const void *__pointer, size_t __width, size_t __height,
                                     size_t __pitch) {
  return cudaBindTexture2D(__offset, __reference, __pointer, __reference.channelDesc, __width,
                           __height, __pitch);
}
inline cudaError_t cudaUnbindTexture(const textureReference &__reference) {
  return cudaUnbindTexture(&__reference);
}
inline cudaError_t cudaGetTextureAlignmentOffset(size_t *__offset,
                                                 const textureReference &__reference) {
  return cudaGetTextureAlignmentOffset(__offset, &__reference);
}

/* An array knows its own format. */
#define __CUDASHIM_BIND(name, Reference, Array)                                                    \
  inline cudaError_t name(const Reference &__reference, Array __array,                             \
                          const cudaChannelFormatDesc &__format) {                                 \
    return name(&__reference, __array, &__format);                                                 \
  }                                                                                                \
  inline cudaError_t name(const Reference &__reference, Array __array) {                           \
    return name(&__reference, __array, &__reference.channelDesc);                                  \
  }
__CUDASHIM_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__CUDASHIM_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__CUDASHIM_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __CUDASHIM_BIND

#endif
