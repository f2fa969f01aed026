/* Texture and surface references. Programs set a texture's memory, format and modes in any order,
 * passing through states that make no sense, so it is bound only at the next launch. */
#include "driver.h"
#include "src/core/kernel/bindings.h"

#include <stdlib.h>
#include <utlist.h>

struct CUtexref_st {
  cs_symbol symbol;
  textureReference settings;
  cudaResourceDesc resource;
  CUarray_format format;
  int channels;
  unsigned flags;
  bool has_memory, is_changed;
  CUtexref next_changed;
};

struct CUsurfref_st {
  cs_symbol symbol;
  CUarray array;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUtexref _Atomic changed;

static cudaError_t bind(CUtexref it) {
  cudaResourceDesc resource = it->resource;
  if (resource.resType == cudaResourceTypeLinear)
    resource.res.linear.desc = cs_channels(it->format, it->channels);
  textureReference *seen = &it->symbol.host;
  *seen = it->settings;
  seen->normalized = (it->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  seen->sRGB = (it->flags & CU_TRSF_SRGB) != 0;
  seen->__readMode = cs_read_mode(it->flags, &resource);
  return cs_bind(seen, true, &resource);
}

cudaError_t cs_references_bind(void) {
  if (!changed)
    return cudaSuccess;
  cudaError_t error = cudaSuccess;
  pthread_mutex_lock(&lock);
  for (CUtexref it; !error && (it = changed); it->is_changed = false) {
    changed = it->next_changed;
    error = it->has_memory ? bind(it) : cudaSuccess;
  }
  pthread_mutex_unlock(&lock);
  return error;
}

void cs_references_drop(CUmodule module) {
  pthread_mutex_lock(&lock);
  CUtexref kept = NULL;
  for (CUtexref it; (it = changed);) {
    changed = it->next_changed;
    if (it->symbol.module != module)
      LL_PREPEND2(kept, it, next_changed);
  }
  changed = kept;
  pthread_mutex_unlock(&lock);
  cs_references_unregister(module);
}

static void set_defaults(CUtexref it) {
  it->format = CU_AD_FORMAT_FLOAT;
  it->channels = 1;
  for (int i = 0; i < 3; i++)
    it->settings.addressMode[i] = cudaAddressModeClamp;
}

static cudaError_t look_up(void *reference, CUmodule module, const char *name, bool texture) {
  cudaError_t error = cs_module_symbol(module, name, false, sizeof(struct CUtexref_st), reference);
  if (error)
    return error;
  CUtexref it = *(CUtexref *)reference;
  if (!it->symbol.is_reference) {
    cs_reference_register(module, &it->symbol.host, texture);
    if (texture)
      set_defaults(it);
  }
  it->symbol.is_reference = true;
  return cudaSuccess;
}

CUresult cuModuleGetTexRef(CUtexref *reference, CUmodule module, const char *name) {
  return CS_IN_CONTEXT(look_up((void *)reference, module, name, true));
}

CUresult cuModuleGetSurfRef(CUsurfref *reference, CUmodule module, const char *name) {
  return CS_IN_CONTEXT(look_up((void *)reference, module, name, false));
}

/* No kernel can read one of these, but it keeps its settings. */
static cudaError_t create(CUtexref *reference) {
  if (!reference)
    return cudaErrorInvalidValue;
  *reference = calloc(1, sizeof **reference);
  if (!*reference)
    return cudaErrorMemoryAllocation;
  set_defaults(*reference);
  return cudaSuccess;
}

CUresult cuTexRefCreate(CUtexref *reference) { return CS_IN_CONTEXT(create(reference)); }

CUresult cuTexRefDestroy(CUtexref reference) {
  return CS_DRIVER(reference && !reference->symbol.module ? (free(reference), cudaSuccess)
                                                          : cudaErrorInvalidValue);
}

static cudaError_t note_change(CUtexref it) {
  pthread_mutex_lock(&lock);
  if (!it->is_changed && it->symbol.module) {
    it->is_changed = true;
    it->next_changed = changed;
    changed = it;
  }
  pthread_mutex_unlock(&lock);
  return cudaSuccess;
}

/* The bodies of the functions that set and get a part of `reference`. */
#define SET(valid, ...)                                                                            \
  CS_DRIVER(reference && (valid) ? (__VA_ARGS__, note_change(reference)) : cudaErrorInvalidValue)
#define GET(valid, place, value)                                                                   \
  CS_DRIVER(reference && (valid) ? CS_GIVE(place, value) : cudaErrorInvalidValue)
#define SET_MEMORY(valid, kind, ...)                                                               \
  SET(valid, reference->has_memory = true,                                                         \
      reference->resource = (cudaResourceDesc){cudaResourceType##kind, __VA_ARGS__})

CUresult cuTexRefSetArray(CUtexref reference, CUarray array, unsigned flags) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  return cuArray3DGetDescriptor_v2(&shape, array)
             ?: cuTexRefSetFormat(reference, shape.Format, (int)shape.NumChannels)
             ?: SET_MEMORY(flags <= CU_TRSA_OVERRIDE_FORMAT, Array,
                           .res.array.array = (cudaArray_t)array);
}

CUresult cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray mipmap, unsigned flags) {
  return SET_MEMORY(mipmap && flags <= CU_TRSA_OVERRIDE_FORMAT, MipmappedArray,
                    .res.mipmap.mipmap = (cudaMipmappedArray_t)mipmap);
}

/* A fetch needs no more alignment than its texel's, so the offset is always 0. */
CUresult cuTexRefSetAddress_v2(size_t *offset, CUtexref reference, CUdeviceptr pointer,
                               size_t size) {
  if (offset)
    *offset = 0;
  if (!pointer || !size)
    return SET(true, reference->has_memory = false);
  return SET_MEMORY(true, Linear, .res.linear = {(void *)pointer, .sizeInBytes = size});
}

CUresult cuTexRefSetAddress2D_v3(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *shape,
                                 CUdeviceptr pointer, size_t pitch) {
  return SET_MEMORY(shape, Pitch2D,
                    .res.pitch2D = {(void *)pointer, cs_channels(shape->Format, shape->NumChannels),
                                    shape->Width, shape->Height, pitch});
}

CUresult cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels) {
  return SET(cs_channels(format, channels).x, reference->format = format,
             reference->channels = channels);
}

CUresult cuTexRefSetAddressMode(CUtexref reference, int dimension, CUaddress_mode mode) {
  return SET((unsigned)dimension < 3 && mode <= CU_TR_ADDRESS_MODE_BORDER,
             reference->settings.addressMode[dimension] = (cudaTextureAddressMode)mode);
}

CUresult cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode mode) {
  return SET(mode <= CU_TR_FILTER_MODE_LINEAR,
             reference->settings.filterMode = (cudaTextureFilterMode)mode);
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref reference, CUfilter_mode mode) {
  return SET(mode <= CU_TR_FILTER_MODE_LINEAR,
             reference->settings.mipmapFilterMode = (cudaTextureFilterMode)mode);
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref reference, float bias) {
  return SET(true, reference->settings.mipmapLevelBias = bias);
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref reference, float least, float most) {
  return SET(true, reference->settings.minMipmapLevelClamp = least,
             reference->settings.maxMipmapLevelClamp = most);
}

CUresult cuTexRefSetFlags(CUtexref reference, unsigned flags) {
  return SET(true, reference->flags = flags);
}

static bool reads(CUtexref it, cudaResourceType kind) {
  return it->has_memory && it->resource.resType == kind;
}

CUresult cuTexRefGetArray(CUarray *array, CUtexref reference) {
  return GET(reads(reference, cudaResourceTypeArray), array,
             (CUarray)reference->resource.res.array.array);
}

CUresult cuTexRefGetAddress_v2(CUdeviceptr *pointer, CUtexref reference) {
  return GET(reads(reference, cudaResourceTypeLinear) || reads(reference, cudaResourceTypePitch2D),
             pointer, (CUdeviceptr)reference->resource.res.linear.devPtr);
}

CUresult cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref reference) {
  return (format ? GET(true, format, reference->format) : CUDA_SUCCESS)
             ?: (channels ? GET(true, channels, reference->channels) : CUDA_SUCCESS);
}

CUresult cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref reference, int dimension) {
  return GET((unsigned)dimension < 3, mode,
             (CUaddress_mode)reference->settings.addressMode[dimension]);
}

CUresult cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref reference) {
  return GET(true, mode, (CUfilter_mode)reference->settings.filterMode);
}

CUresult cuTexRefGetFlags(unsigned *flags, CUtexref reference) {
  return GET(true, flags, reference->flags);
}

CUresult cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned flags) {
  cudaResourceDesc resource = {cudaResourceTypeArray, .res.array.array = (cudaArray_t)array};
  return CS_IN_CONTEXT(!reference || flags
                           ? cudaErrorInvalidValue
                           : cs_bind(&reference->symbol.host, false, &resource)
                                 ?: (reference->array = array, cudaSuccess));
}

CUresult cuSurfRefGetArray(CUarray *array, CUsurfref reference) {
  return GET(reference->array, array, reference->array);
}
