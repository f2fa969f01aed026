/* The live arrays, mipmapped arrays, textures and surfaces, so that a stale or stray handle is an
 * error. Each has a small record, which is copied in and out. */
#ifndef CUDASHIM_CORE_HANDLES_H
#define CUDASHIM_CORE_HANDLES_H

#include "src/core/base/log.h"

typedef enum {
  CS_HANDLE_ARRAY,
  CS_HANDLE_LEVEL, /* an array that belongs to a mipmapped array */
  CS_HANDLE_MIPMAP,
  CS_HANDLE_TEXTURE,
  CS_HANDLE_SURFACE,
  CS_HANDLE_KINDS
} cs_handle_kind;

/* The handle belongs to the current device. */
cudaError_t cs_handle_add(cs_handle_kind kind, const void *handle, const void *record, size_t size);
/* Each returns whether the handle was live, and copies its record out. */
bool cs_handle_read(cs_handle_kind kind, const void *handle, void *record);
bool cs_handle_remove(cs_handle_kind kind, const void *handle, void *record);
void cs_handles_forget(int device);

/* Other handles are addresses of records that start with a mark. Is it safe to look for one? */
bool cs_handle_is_readable(const void *handle);

#endif
