/* Where a module's variables lie in its one allocation, and what they start as. */
#ifndef CUDASHIM_TRANSLATOR_VARIABLES_H
#define CUDASHIM_TRANSLATOR_VARIABLES_H

#include "ir.h"

typedef struct {
  LLVMValueRef global;
  uint64_t offset, size;
  bool read_only; /* to kernels */
  bool spaced;    /* CS_VARIABLE_SPACED */
} Variable;

typedef struct {
  List all; /* Variables; the __constant__ ones come first */
  Map by_global;
  Map function_numbers;
  Text image;
  Text relocations; /* uint64_t */
  uint64_t bytes, constant_bytes;
} Variables;

Variables lay_out_variables(LLVMModuleRef module);

/* The number that stands for a function's address. */
uint64_t function_number(const Variables *variables, LLVMValueRef function);

/* The bits of an integer or floating-point constant, 64 at a time from the lowest. */
uint64_t constant_word(LLVMValueRef constant, unsigned word);

#endif
