/* Turns the records that kernels write (see module_format.h) into text. */
#ifndef CUDASHIM_CORE_RECORDS_H
#define CUDASHIM_CORE_RECORDS_H

#include <stdbool.h>
#include <stdio.h>

/* printf's output goes to `out`, and the rest to `err`. False if a record is malformed. */
bool cs_records_print(const unsigned char *records, size_t size, FILE *out, FILE *err);

#endif
