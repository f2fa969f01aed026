/* cuSOLVER's sparse factorisations, step by step. */
#ifndef CUSOLVERSP_LOWLEVEL_PREVIEW_H_
#define CUSOLVERSP_LOWLEVEL_PREVIEW_H_

#include <cusolverSp.h>

typedef struct csrluInfoHost *csrluInfoHost_t;
typedef struct csrqrInfoHost *csrqrInfoHost_t;
typedef struct csrcholInfoHost *csrcholInfoHost_t;
typedef struct csrcholInfo *csrcholInfo_t;

#define _ROUTINE(name, parameters, work) __CUDASHIM_SOLVER name parameters;
#define _PLAIN 0
#define _PREVIEW 1
#define __CUDASHIM_BLAS_LIST "sparse_solver.def"
#include <cudashim/blas/types.def>
#undef _ROUTINE
#undef _PLAIN
#undef _PREVIEW

#endif
