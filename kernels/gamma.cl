/* The gamma function and its logarithm. */
#ifndef CUDASHIM_GAMMA_CL
#define CUDASHIM_GAMMA_CL

#include <cudashim/series.cl>

CS_WIDENED(gamma, lgamma)
CS_WIDENED(gamma, tgamma)
CS_DOUBLE_BUILT_IN(gamma, lgamma)
CS_DOUBLE_BUILT_IN(gamma, tgamma)

#endif
