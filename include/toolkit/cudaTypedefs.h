/* The types of the pointers that cuGetProcAddress gives: PFN_NAME_vRELEASE for each function, and
 * PFN_NAME for the one that its name means in cuda.h. */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include <cuda.h>

#define __CUDASHIM_CALL(name, suffix, release, ...)                                                \
  typedef __typeof__(name##suffix) *PFN_##name##_v##release;                                       \
  typedef __typeof__(name) *PFN_##name;
#define __CUDASHIM_TWINNED __CUDASHIM_CALL
#define __CUDASHIM_REFUSED __CUDASHIM_CALL
#include <cudashim/driver/calls.def>
#include <cudashim/driver/external.def>
#undef __CUDASHIM_CALL
#undef __CUDASHIM_REFUSED
#undef __CUDASHIM_TWINNED

#endif
