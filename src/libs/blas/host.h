/* The host's tuned BLAS and LAPACK, which is OpenBLAS. On a CPU device it does whatever it can read
 * in place, in stream order, so no kernel is built. */
#ifndef CUDASHIM_LIBS_BLAS_HOST_H
#define CUDASHIM_LIBS_BLAS_HOST_H

#include "task.h"

/* Whether the library is installed. */
bool cs_host_library(void);
/* Whether it should do the current device's work. */
bool cs_host_serves(void);

void *cs_host_symbol(const char *name);
/* These go round calls of the library. Its sums may overflow, LAPACK divides by zero on
 * purpose, and the program may have asked for traps. */
int cs_mask_traps(void);
void cs_restore_traps(int traps);
/* Calls a Fortran routine. `stem` is its name less the type's letter, or the real and the complex
 * one with a slash between. */
void cs_fortran(cudaDataType type, const char *stem, const void *const *arguments, size_t count);
#define CS_FORTRAN(type, stem, ...)                                                                \
  cs_fortran(type, stem, (const void *const[]){__VA_ARGS__},                                       \
             sizeof((const void *const[]){__VA_ARGS__}) / sizeof(void *))
#define CS_INT(value) (&(int){(int)(value)})

/* Runs `work` on the task, in the order of its stream. */
cublasStatus_t cs_on_host(const cs_task *task, void (*work)(const cs_task *));

/* host_blas.c. Each predicate says whether the operation after it can take a checked task. */
bool cs_host_reads(const cs_matrix *a, cudaDataType type, int batches);
bool cs_host_writes(const cs_matrix *c, cudaDataType type, int batches);
void cs_host_multiply(const cs_task *task);
/* For a triangle and a C that it reads. It leaves alpha out. */
void cs_host_solve(const cs_task *task);
bool cs_host_combines(const cs_task *task);
void cs_host_combine(const cs_task *whole);
void cs_host_exchange_rows(const cs_task *task);
/* For vectors that it reads. */
void cs_host_rotate(const cs_task *task);
void cs_host_reduce(const cs_task *task);

#endif
