/* Operations that NVIDIA's hardware has an instruction for, and that every other device does in a
 * helper. Each is a call that takes 32-bit words and gives a struct of them, so the optimiser sees
 * one instruction and the choice waits until the kernel is built. */
#ifndef CUDASHIM_TRANSLATOR_NATIVE_H
#define CUDASHIM_TRANSLATOR_NATIVE_H

#include "ir.h"

#define NATIVE_PREFIX "__cs_native."
/* Stands where a shared address would, and holds on to a pointer of any space. */
#define MATRIX_ROW "__cs_matrix_row"

typedef struct {
  const char *condition;   /* a macro of native.cl: whether a build has the instruction */
  const char *instruction; /* PTX. %0 is the first result, and the operands follow the results */
  const char *topic;       /* the helper is cs_TOPIC_name; empty if there is nothing to do */
  const char *name;
  const char *constants; /* its last arguments, each after a comma */
  unsigned posted;       /* how many of the first operands it reads from the warp's other lanes */
} Native;

/* With `touches_memory`, it may read and write any. */
LLVMValueRef build_native(LLVMBuilderRef builder, Native operation, bool touches_memory,
                          unsigned results, LLVMValueRef *operands, unsigned count);
/* "{%first, ...}" for `count` of the results and operands. */
const char *native_registers(unsigned first, unsigned count);
/* The instruction that loads `count` 8 by 8 matrices from shared memory, but for its helper. */
Native native_matrix_load(unsigned count, bool transposed);

bool is_native(LLVMValueRef call);
Native native_of(LLVMValueRef call);
unsigned native_results(LLVMValueRef call);

#endif
