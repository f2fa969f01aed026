/* What the host tells the sparse kernels beyond cs_job, in C that is also OpenCL C. */
#ifndef CUDASHIM_LIBS_SPARSE_JOB_H
#define CUDASHIM_LIBS_SPARSE_JOB_H

enum { CS_ARRAYS = 6 };

/* An array of indices. A kernel takes `base` from what it reads, and holds the rest within 0 and
 * `limit`, so that a bad index stays inside the operands. */
typedef struct {
  int count, base, limit;
  int compressed; /* it holds where each line starts, and not each entry's line */
} cs_array;

typedef struct {
  cs_array arrays[CS_ARRAYS];
  int first, second; /* as each kernel says */
} cs_sparse_job;

enum { CS_COUNTING, CS_FILLING };           /* modes of the kernels that make a pattern */
enum { CS_GATHER, CS_SCATTER };             /* of `move_values` */
enum { CS_ADD, CS_ROTATE };                 /* of `update_vector` */
enum { CS_SUBSTITUTE, CS_LU, CS_CHOLESKY }; /* steps of `by_levels` */

enum { CS_SCAN_RUN = 32, CS_STAGED_TILE = 2048 };

#endif
