/* A plan: the shape that the user described, and the transforms built for it so far. */
#ifndef CUDASHIM_LIBS_FFT_PLAN_H
#define CUDASHIM_LIBS_FFT_PLAN_H

#include "vkfft.h"

typedef struct {
  cufftType type; /* 0 until the plan is made */
  cs_long size[CS_AXES];
  cs_layout in, out;
  bool basic; /* no layout was given, so the real side is padded when the transform is in place */
  bool rows_too_long; /* for VkFFT's real transform */
  cudaStream_t stream;
  cs_transform *transforms[2][2]; /* by inverse and in place */
} cs_plan;

/* Null for a handle that was not created, or was destroyed. */
cs_plan *cs_plan_of(cufftHandle handle);

/* Rows of `length` elements that start `pitch` elements apart, with no other gaps. */
cs_layout cs_dense_layout(const cs_long *size, cs_long length, cs_long pitch, int parts);

#endif
