/* Where a batch of signals lies in memory, in C that is also OpenCL C. Every transform has four
 * axes, slowest first: the batch, and three dimensions of which the leading ones may be 1. */
#ifndef CUDASHIM_LIBS_FFT_LAYOUT_H
#define CUDASHIM_LIBS_FFT_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef long cs_long;
#else
#include <stdint.h>
typedef int64_t cs_long;
#endif

enum { CS_AXES = 4, CS_LAST = CS_AXES - 1 };

/* The radix of real_rows.cl. Its table has room for three times a row's points. A pass that makes
 * transforms of n points from those of d has its roots from place n on: that for point k of input q
 * is at q d + k. From twice the row's points on are the first roots of the real row's length. */
enum { CS_OWN_POINTS = 16 };

typedef struct {
  cs_long size[CS_AXES];
  cs_long step[CS_AXES]; /* in elements */
  cs_long parts;         /* of an element: 1 if real, 2 if complex */
} cs_layout;

#endif
