#ifndef CUDASHIM_BLAS_TUNING_H
#define CUDASHIM_BLAS_TUNING_H

#include <clblast_c.h>

/* Call it before each product. It replaces a tuning that this CLBlast gets wrong. */
CLBlastStatusCode cs_clblast_mend_tuning(cl_command_queue queue, CLBlastPrecision precision);

#endif
