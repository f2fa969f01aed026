/* The .cl files of this folder as C data. The build generates the table. */
#ifndef CUDASHIM_KERNELS_HELPERS_H
#define CUDASHIM_KERNELS_HELPERS_H

typedef struct {
  const char *name; /* "memory.cl" */
  const char *text;
} cs_helper_file;

/* Ends with a null name. */
extern const cs_helper_file cs_helper_files[];

#endif
