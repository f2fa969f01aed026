/* A plan: the shape that the user described, and the transforms built for it so far. */
#ifndef CUDASHIM_LIBS_FFT_PLAN_H
#define CUDASHIM_LIBS_FFT_PLAN_H

#include "vkfft.h"

#include <cufftXt.h>

typedef struct {
  const void *kernel; /* null if there is no callback */
  void *routine, *info;
  size_t shared_bytes;
} cs_callback;

typedef struct {
  cufftType type; /* 0 until the plan is made */
  cs_long size[CS_AXES];
  cs_layout in, out;
  bool basic; /* no layout was given, so the real side is padded when the transform is in place */
  bool rows_too_long; /* for VkFFT's real transform */
  void *roots;        /* on the device, if real_rows.cl serves the plan */
  cudaStream_t stream;
  cs_callback load, store;
  cs_transform *transforms[2][2]; /* by inverse and in place */
} cs_plan;

typedef struct {
  void *data;
  cs_layout layout;
} cs_signals;

/* Null for a handle that was not created, or was destroyed. */
cs_plan *cs_plan_of(cufftHandle handle);

/* Rows of `length` elements that start `pitch` elements apart, with no other gaps. */
cs_layout cs_dense_layout(const cs_long *size, cs_long length, cs_long pitch, int parts);

static inline bool cs_is_wide(const cs_plan *plan) { return plan->type >= CUFFT_Z2Z; }

/* The shape of a launch whose x goes along a layout's rows, and y from row to row. */
dim3 cs_block_over(const cs_layout *layout);
dim3 cs_grid_over(const cs_layout *layout, dim3 block);

/* real_rows.c */
cufftResult cs_real_rows_prepare(cs_plan *plan);
/* Whether it can take these arrays as they lie. */
bool cs_real_rows_reach(const cs_plan *plan, cs_signals in, cs_signals out);
cufftResult cs_real_rows_run(const cs_plan *plan, cs_signals in, cs_signals out);

/* Calls the callback for each element of the layout, to fill or to store `dense`. */
cufftResult cs_call_back(const cs_callback *callback, const cs_layout *layout, void *data,
                         void *dense, cudaStream_t stream);

#endif
