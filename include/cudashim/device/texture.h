/* The texture functions. Each has three forms: one returns a T from an object, one stores it, and
 * one takes a reference, whose type gives the result's. */
#ifndef CUDASHIM_DEVICE_TEXTURE_H
#define CUDASHIM_DEVICE_TEXTURE_H
#pragma clang system_header

#include <cudashim/device/sampling.h>
#include <cudashim/device/surface.h>

template <class __T, cudaTextureReadMode> struct __cudashim_read {
  typedef __T __type;
};
template <class __T> struct __cudashim_read<__T, cudaReadModeNormalizedFloat> {
  typedef typename __cudashim_texel<__T>::__Unit __type;
};

/* The four channels that a gather gives. */
template <class __Channel> struct __cudashim_four;
#define __CUDASHIM_FOUR(Channel, Four)                                                             \
  template <> struct __cudashim_four<Channel> {                                                    \
    typedef Four __type;                                                                           \
  };
__CUDASHIM_FOUR(char, char4)
__CUDASHIM_FOUR(signed char, char4)
__CUDASHIM_FOUR(unsigned char, uchar4)
__CUDASHIM_FOUR(short, short4)
__CUDASHIM_FOUR(unsigned short, ushort4)
__CUDASHIM_FOUR(int, int4)
__CUDASHIM_FOUR(unsigned, uint4)
__CUDASHIM_FOUR(float, float4)

#ifdef __CUDASHIM_TEXTURE_REFERENCES
#define __CUDASHIM_BY_REFERENCE(name, type, parameters, arguments)                                 \
  template <class __T, cudaTextureReadMode __Mode,                                                 \
            class __Result = typename __cudashim_read<__T, __Mode>::__type>                        \
  __CUDASHIM_DEVICE __Result name(const texture<__T, cudaTextureType##type, __Mode> &__reference,  \
                                  __CUDASHIM_LIST parameters) {                                    \
    return name<__Result>(__cudashim_object(__reference), __CUDASHIM_LIST arguments);              \
  }
#else
#define __CUDASHIM_BY_REFERENCE(name, type, parameters, arguments)
#endif

/* `value` is an expression of the parameters and of __t, the descriptor. */
#define __CUDASHIM_TEXTURE(name, type, parameters, arguments, value)                               \
  template <class __T>                                                                             \
  __CUDASHIM_DEVICE __T name(cudaTextureObject_t __object, __CUDASHIM_LIST parameters) {           \
    __cudashim_sampler<__T> __t = {__cudashim_descriptor(__object)};                               \
    return value;                                                                                  \
  }                                                                                                \
  template <class __T>                                                                             \
  __CUDASHIM_DEVICE void name(__T *__result, cudaTextureObject_t __object,                         \
                              __CUDASHIM_LIST parameters) {                                        \
    *__result = name<__T>(__object, __CUDASHIM_LIST arguments);                                    \
  }                                                                                                \
  __CUDASHIM_BY_REFERENCE(name, type, parameters, arguments)

/* A shape's three functions: plain, at a level of detail, and by gradients. `place` makes a
 * __cudashim_place of the parameters, which has `axes` coordinates to filter. */
#define __CUDASHIM_TEXTURE_SHAPE(type, axes, Gradient, parameters, arguments, place, level)        \
  __CUDASHIM_TEXTURE(tex##type, type, parameters, arguments, __t.template __sample<axes>(place))   \
  __CUDASHIM_TEXTURE(tex##type##Lod, type, (__CUDASHIM_LIST parameters, float __level),            \
                     (__CUDASHIM_LIST arguments, __level),                                         \
                     __t.template __sample_level<axes>(place, __level))                            \
  __CUDASHIM_TEXTURE(                                                                              \
      tex##type##Grad, type, (__CUDASHIM_LIST parameters, Gradient __dx, Gradient __dy),           \
      (__CUDASHIM_LIST arguments, __dx, __dy), __t.template __sample_level<axes>(place, level))

__CUDASHIM_TEXTURE(tex1Dfetch, 1D, (int __x), (__x), __t.__fetch(__x))
/* To the GPU, a 1D texture is a 2D one read at y = 0, and a border on that axis shows. */
__CUDASHIM_TEXTURE_SHAPE(1D, 2, float, (float __x), (__x), (__cudashim_place{{__x, 0, 0}, 0}),
                         __t.__level(float4{__dx, 0, 0, 0}, float4{__dy, 0, 0, 0}))
__CUDASHIM_TEXTURE_SHAPE(2D, 2, float2, (float __x, float __y), (__x, __y),
                         (__cudashim_place{{__x, __y, 0}, 0}),
                         __t.__level(float4{__dx.x, __dx.y, 0, 0}, float4{__dy.x, __dy.y, 0, 0}))
__CUDASHIM_TEXTURE_SHAPE(3D, 3, float4, (float __x, float __y, float __z), (__x, __y, __z),
                         (__cudashim_place{{__x, __y, __z}, 0}), __t.__level(__dx, __dy))
__CUDASHIM_TEXTURE_SHAPE(1DLayered, 1, float, (float __x, int __layer), (__x, __layer),
                         (__cudashim_place{{__x, 0, 0}, __t.__layer(__layer, 1)}),
                         __t.__level(float4{__dx, 0, 0, 0}, float4{__dy, 0, 0, 0}))
__CUDASHIM_TEXTURE_SHAPE(2DLayered, 2, float2, (float __x, float __y, int __layer),
                         (__x, __y, __layer),
                         (__cudashim_place{{__x, __y, 0}, __t.__layer(__layer, 1)}),
                         __t.__level(float4{__dx.x, __dx.y, 0, 0}, float4{__dy.x, __dy.y, 0, 0}))
__CUDASHIM_TEXTURE_SHAPE(Cubemap, 2, float4, (float __x, float __y, float __z), (__x, __y, __z),
                         __cudashim_on_cube(__x, __y, __z, 0),
                         __t.__cube_level(__x, __y, __z, __dx, __dy))
__CUDASHIM_TEXTURE_SHAPE(CubemapLayered, 2, float4, (float __x, float __y, float __z, int __layer),
                         (__x, __y, __z, __layer),
                         __cudashim_on_cube(__x, __y, __z, __t.__layer(__layer, 6)),
                         __t.__cube_level(__x, __y, __z, __dx, __dy))

template <class __T>
__CUDASHIM_DEVICE __T tex2Dgather(cudaTextureObject_t __object, float __x, float __y,
                                  int __channel = 0) {
  return __cudashim_sampler<__T>{__cudashim_descriptor(__object)}.__gather(__x, __y, __channel);
}
template <class __T>
__CUDASHIM_DEVICE void tex2Dgather(__T *__result, cudaTextureObject_t __object, float __x,
                                   float __y, int __channel = 0) {
  *__result = tex2Dgather<__T>(__object, __x, __y, __channel);
}
#ifdef __CUDASHIM_TEXTURE_REFERENCES
template <
    class __T, cudaTextureReadMode __Mode,
    class __Read = typename __cudashim_read<__T, __Mode>::__type,
    class __Result = typename __cudashim_four<typename __cudashim_texel<__Read>::__Channel>::__type>
__CUDASHIM_DEVICE __Result tex2Dgather(const texture<__T, cudaTextureType2D, __Mode> &__reference,
                                       float __x, float __y, int __channel = 0) {
  return tex2Dgather<__Result>(__cudashim_object(__reference), __x, __y, __channel);
}
#endif

#endif
